#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/spline/SplineEditor.h"

class QStackedWidget;

namespace rigtailor::ui::workspaces {

class ChainPicker;
class SplineKeyBar;
class SplinePosePane;

/// Builds a spline rig from a template or on a model's chain, poses and keys it, and bakes it.
class SplineWorkspace : public Workspace {
    Q_OBJECT
public:
    explicit SplineWorkspace(EditorContext& context);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override { return m_editor->diagnostics(); }
    bool hasTimeline() const override { return m_editor->spline() != nullptr; }
    TimelineSource getTimelineSource() const override;
    TimelineAnnotations getTimelineAnnotations() const override;
    void handleKeyDrag(const QString& id, float seconds) override;
    void handleKeyRelease(bool isDropped) override;
    void selectHandle(const QString& id) override;
    void previewDrag(const render::HandleDrag& drag) override { m_editor->previewPose(createDragChange(drag)); }
    void commitDrag(const render::HandleDrag& drag) override;
    void cancelDrag(const QString& /*id*/) override { m_editor->endPreview(); }
    void pickBone(AssetId model, BoneIndex bone) override;
    QStringList getBoneAnnotations() const override;
    bool openCustomSample() override;

private:
    QWidget* createEmptyPage();
    QWidget* createChainPage();
    QWidget* createRigPage();
    void startTemplate(const spline::SplineSettings& settings);
    void listModels();
    void updatePanel();
    void updateSummary();
    /// Returns no change if `drag` does not target a control of the rig.
    spline::SparsePose createDragChange(const render::HandleDrag& drag) const;

    SplineEditor* m_editor;
    QComboBox* m_models;
    QPushButton* m_remove;
    ChainPicker* m_picker;
    QPushButton* m_makeRig;
    widgets::Notice* m_summary;
    SplinePosePane* m_pose;
    SplineKeyBar* m_keys;
    QStackedWidget* m_pages;
    widgets::Notice* m_errorNotice;
};

}  // namespace rigtailor::ui::workspaces
