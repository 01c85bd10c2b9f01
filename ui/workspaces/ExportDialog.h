#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Exporting.h"

#include <QCheckBox>
#include <QDialog>

namespace rigtailor::ui::workspaces {

/// File > Export: selects a preset or a format for the selected model, and starts the export when accepted.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    /// A model must be selected and loaded. The dialog deletes itself when it closes.
    ExportDialog(EditorContext& context, QWidget& window);

private:
    std::optional<operations::ExportPreset> getPreset() const;
    void updateControls();
    void exportModel();

    EditorContext& m_context;
    AssetId m_modelId;
    QComboBox* m_preset = widgets::createComboBox("exportPreset", tr("Preset"));
    QComboBox* m_format = widgets::createComboBox("exportDialogFormat", tr("Format"));
    QComboBox* m_clip = widgets::createComboBox("exportClip", tr("Clips"));
    QCheckBox* m_animationOnly;
    QCheckBox* m_allMeshes;
    QLabel* m_description = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

/// Returns the request that converts the model `id` to `extension`, with only the clip `clipIndex` if it is not -1.
ExportRequest createConversionRequest(const EditorContext& context, AssetId id, const QString& extension,
                                      int clipIndex);

/// Returns the extension of the format that keeps the most of `model`: its own if that can be written, else "glb".
QString getDefaultExtension(const Model& model);

}  // namespace rigtailor::ui::workspaces
