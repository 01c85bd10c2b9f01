#include "ui/workspaces/spline/SplineBakeBar.h"

namespace rigtailor::ui::workspaces {

SplineBakeBar::SplineBakeBar(EditorContext& context, SplineEditor& editor)
    : ExportPanel(context, ExportVerb::Bake), m_document(context.document), m_editor(editor) {
    addModelFormats();
    addFormat({tr("SMD animation"), "smd", true});
    addFormat({tr("SMD reference, at rest"), "smd"});
    connect(this, &ExportPanel::exportRequested, this, &SplineBakeBar::bakeRig);
    connect(&editor, &SplineEditor::changed, this, [this] {
        setEnabled(m_editor.spline() != nullptr);
        clearResult();
    });
}

void SplineBakeBar::bakeRig() {
    const fs::path basePath =
        m_editor.modelId() != 0 ? m_document.getModelPath(m_editor.modelId()) : m_document.session().projectFile();
    const auto isListed = [known = m_editor.diagnostics()](const Diagnostic& diagnostic) {
        return std::ranges::contains(known, diagnostic.code, &Diagnostic::code);
    };
    const bool isRestPose = format().extension == "smd" && !format().isAnimationOnly;
    const auto bindBake = [assetId = m_editor.getAssetId(), isRestPose](const ExportTarget& target) {
        return operations::bindOperation(
            operations::buildSpline,
            {.assetId = assetId, .output = target.output, .isRestPose = isRestPose, .exportOptions = target.options});
    };
    requestExport(
        {bindBake, suggestOutputPath(basePath, (isRestPose ? "_rest." : "_spline.") + format().extension), isListed});
}

}  // namespace rigtailor::ui::workspaces
