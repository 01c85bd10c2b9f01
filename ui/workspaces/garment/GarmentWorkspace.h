#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/garment/GarmentController.h"

#include <QCheckBox>

namespace rigtailor::ui::workspaces {

class RigidityBrush;
class ExportPanel;
class PartsPane;

/// Fits garments to a body's shapes, and selects which of their parts are rigid.
class GarmentWorkspace : public Workspace {
    Q_OBJECT
public:
    /// The sample is written to `sampleDirectory` on demand.
    GarmentWorkspace(EditorContext& context, fs::path sampleDirectory);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override { return m_controller.getDiagnostics(); }
    bool openCustomSample() override;
    void handleModelOpened() override { selectBody(); }
    void pickBone(AssetId model, BoneIndex bone) override;
    void addDab(const render::BrushDab& dab) override;
    void finishStroke() override;
    void cancelStroke() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* createForm();
    QWidget* createOptionsPage();
    void updatePanel();
    void updateSummary();
    void selectBody();
    bool isComparisonVisible() const;
    GarmentColoring getColoring() const { return static_cast<GarmentColoring>(m_coloring->currentIndex()); }
    void addVariant(GarmentPreview::Variant variant, const std::vector<Affine3f>& modelFromBone,
                    ViewportContent& content) const;
    void exportGarments();

    fs::path m_sampleDirectory;
    GarmentController m_controller;
    QWidget* m_emptyState;
    QComboBox* m_coloring;
    QCheckBox* m_compareNonRigid;
    QCheckBox* m_inpaints;
    QCheckBox* m_scalesOffsets;
    PartsPane* m_parts;
    RigidityBrush* m_brush;
    widgets::Notice* m_summary;
    QPushButton* m_retry;
    QPushButton* m_resolveAll;
    ExportPanel* m_export;
    QWidget* m_form;
    AssetId m_lastBodyId = 0;
};

}  // namespace rigtailor::ui::workspaces
