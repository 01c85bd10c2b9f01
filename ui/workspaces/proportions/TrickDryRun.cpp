#include "ui/workspaces/proportions/TrickDryRun.h"

#include "core/operations/source/TrickOperations.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {
namespace {

QString formatDryRunTitle(const Asset& qc) {
    return TrickDryRun::tr("Comparing %1 with its reference").arg(formatFileName(qc.path));
}

}  // namespace

TrickDryRun::TrickDryRun(EditorContext& context) : m_context(context) {
    context.connectRefresh(this, &TrickDryRun::syncWithSelection);
}

bool TrickDryRun::areFilesUnchanged(source::TrickState state) const {
    // Ignore the snippet file if the QC already contains the trick; a ported QC has no snippet file.
    const std::vector<WrittenFile>& files = result().writtenFiles;
    return !files.empty() && std::ranges::all_of(files, [state](const WrittenFile& file) {
        return file.change == FileChange::Unchanged ||
               (state == source::TrickState::Current && file.path.extension() == ".txt");
    });
}

void TrickDryRun::restartDryRun() {
    m_plan.recompute(formatDryRunTitle(*m_plan.key()->asset));
    emit changed();
}

Result<source::TrickPlan> TrickDryRun::computePlan(operations::Context& context, const CacheKey& key) {
    return operations::generateTrick(context, {.assetId = key.id, .isDryRun = true});
}

void TrickDryRun::syncWithSelection() {
    const AssetId id = m_context.selection.model();
    const auto asset = m_context.document.findAsset(id);
    const bool isQc = asset && asset->model->format == FileFormat::Qc;
    bool hasChanged = m_plan.key() && (!isQc || asset->path != m_plan.key()->asset->path);
    if (hasChanged) {
        m_plan.reset();
    }
    if (isQc) {
        const ProjectModel& settings = *m_context.document.project().find(id);
        hasChanged = m_plan.setKey(formatDryRunTitle(*asset), {id, asset, settings.reference, settings.tuning});
    }
    if (hasChanged) {
        emit changed();
    }
}

}  // namespace rigtailor::ui::workspaces
