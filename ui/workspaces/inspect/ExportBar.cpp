#include "ui/workspaces/inspect/ExportBar.h"

#include "ui/workspaces/ExportDialog.h"

namespace rigtailor::ui::workspaces {

ExportBar::ExportBar(EditorContext& context) : m_context(context) {
    m_panel->addModelFormats();
    m_panel->addFormat({tr("Reference SMD"), "smd"});
    m_panel->addFormat({tr("Selected clip as SMD"), "smd", true});
    widgets::createColumn(this, 0, {m_notice, m_panel});
    connect(m_panel, &ExportPanel::exportRequested, this, &ExportBar::exportModel);
    connect(m_panel, &ExportPanel::formatSelected, this, [this] {
        m_hasUserFormat = true;
        updateControls();
    });
    connect(&context.playback, &Playback::changed, this, &ExportBar::updateControls);
    context.connectRefresh(this, &ExportBar::updateControls);
}

bool ExportBar::exportsSelectedClip() const {
    const ExportFormat& format = m_panel->format();
    return format.isAnimationOnly && (format.extension == "smd" || format.extension == "bvh");
}

void ExportBar::updateControls() {
    const auto model = m_context.selectedModel();
    if (model && !m_hasUserFormat) {
        m_panel->selectFormat(getDefaultExtension(*model));
    }
    const bool isClipMissing = exportsSelectedClip() && m_context.playback.selectedClip() == nullptr;
    m_panel->button().setEnabled(!isClipMissing);
    const QString hint =
        model && model->clips.empty() ? tr("This model has no clips.") : tr("Choose a clip in the timeline first.");
    m_notice->setMessage(widgets::IconId::Info, isClipMissing ? hint : QString());
}

void ExportBar::exportModel() {
    const AssetId id = m_context.selection.model();
    const int clipIndex = exportsSelectedClip() ? m_context.playback.getClipIndex(id) : -1;
    m_panel->requestExport(createConversionRequest(m_context, id, m_panel->format().extension, clipIndex));
}

}  // namespace rigtailor::ui::workspaces
