#include "ui/session/ModelDiagnostics.h"

#include "core/base/FileScope.h"
#include "core/operations/ModelOperations.h"
#include "core/operations/source/CheckOperations.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui {

ModelDiagnostics::ModelDiagnostics(Document& document) : m_document(document) {
    connect(&document, &Document::changed, this, &ModelDiagnostics::checkNewAssets);
}

Diagnostics ModelDiagnostics::getDiagnostics(AssetId model) const {
    Diagnostics all;
    const auto asset = m_document.findAsset(model);
    if (const Diagnostic* failure = m_document.findReadError(model)) {
        all.push_back(*failure);
    }
    if (asset) {
        all.append_range(asset->diagnostics);
    }
    if (const auto found = m_checks.find(model);
        found != m_checks.end() && found->second.key()->asset == asset && !found->second.isRunning()) {
        if (found->second.response().wasCancelled) {
            all.push_back(makeInfo("job.cancelled", {},
                                   tr("The check was cancelled. Reload the model to run it.").toStdString()));
        } else {
            all.append_range(found->second.response().diagnostics);
        }
    }
    for (Diagnostic& diagnostic : all) {
        if (diagnostic.code == outsideTextureCode) {
            const fs::path directory = diagnostic.location.file.parent_path();
            diagnostic.repair = {
                tr("Allow this model to load textures from %1").arg(formatNativePath(directory)).toStdString(),
                operations::bindOperation(operations::addTextureDirectories, {model, {directory}})};
        }
    }
    return all;
}

Status ModelDiagnostics::runCheck(operations::Context& context, const CacheKey& key) {
    RT_CHECK(operations::checkModel(context, {.assetId = key.id}));
    return {};
}

void ModelDiagnostics::checkNewAssets() {
    std::erase_if(m_checks, [this](const auto& entry) { return !m_document.findAsset(entry.first); });
    for (const ProjectModel& model : m_document.project().models) {
        if (const auto asset = m_document.findAsset(model.id)) {
            const auto check = m_checks.try_emplace(model.id, m_document, runCheck, [this] { emit changed(); }).first;
            check->second.setKey(tr("Checking %1").arg(formatFileName(model.path)),
                                 {model.id, asset, model.reference, model.map});
        }
    }
}

DiagnosticKey getDiagnosticKey(const Diagnostic& diagnostic) {
    return {diagnostic.code, diagnostic.location.file, diagnostic.location.line, diagnostic.bone, diagnostic.message};
}

Diagnostics deduplicateDiagnostics(const Diagnostics& diagnostics) {
    Diagnostics distinct;
    std::map<DiagnosticKey, size_t> indexByKey;
    for (const Diagnostic& diagnostic : diagnostics) {
        const auto [entry, isNew] = indexByKey.try_emplace(getDiagnosticKey(diagnostic), distinct.size());
        if (isNew) {
            distinct.push_back(diagnostic);
        } else if (diagnostic.repair || diagnostic.severity > distinct[entry->second].severity) {
            distinct[entry->second] = diagnostic;
        }
    }
    std::ranges::stable_sort(distinct, std::greater(), &Diagnostic::severity);
    return distinct;
}

}  // namespace rigtailor::ui
