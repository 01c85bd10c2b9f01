#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/inspect/EditMenu.h"
#include "ui/workspaces/inspect/JointDrag.h"
#include "ui/workspaces/inspect/WeightPainter.h"

namespace rigtailor::ui::workspaces {

/// The Rig workspace. It shows every open model side by side, and describes, edits and exports the selected one.
class InspectWorkspace : public Workspace {
    Q_OBJECT
public:
    explicit InspectWorkspace(EditorContext& context);

    Suitability getSuitability(const Model& /*model*/) const override { return Suitability::Fallback; }
    ViewportContent buildContent() const override;
    TimelineSource getTimelineSource() const override;
    void pickBone(AssetId model, BoneIndex bone) override;
    QList<QAction*> getBoneActions() const override { return m_menu->boneActions(); }
    void reparentBones(const std::vector<BoneIndex>& bones, BoneIndex parentBone) override {
        m_menu->reparentBones(bones, parentBone);
    }

    void previewDrag(const render::HandleDrag& drag) override;
    void commitDrag(const render::HandleDrag& drag) override;
    void cancelDrag(const QString& id) override;

    void addDab(const render::BrushDab& dab) override { m_painter->addDab(dab); }
    void finishStroke() override { m_painter->finishStroke(); }
    void cancelStroke() override { m_painter->cancelStroke(); }

private:
    enum Tab { ModelTab, BoneTab, MorphTab };

    /// What the camera was last aligned with. Other edits, such as a rename, must not rotate or move it.
    struct ModelFraming {
        std::weak_ptr<const Model> uneditedModel;
        editing::EditStack transforms;  ///< The applied edits of the whole model's size and orientation.
        std::optional<Vector3f> facingInModel;
    };

    void updatePanel();
    void updateFraming();
    void frameAllModels();
    ModelBounds getStableBounds(AssetId model) const;
    render::ModelInstance createEditedInstance() const;

    RigEditor m_editor{context()};
    EditMenu* m_menu = new EditMenu(m_editor, *this);
    WeightPainter* m_painter = new WeightPainter(m_editor);
    QWidget* m_emptyState;
    QWidget* m_form = new QWidget;
    QTabWidget* m_tabs = widgets::createTabWidget("inspectTabs");
    std::optional<JointDrag> m_drag;
    bool m_isCommittingDrag = false;  ///< The preview is displayed until its edit is applied.
    mutable std::map<AssetId, ModelFraming> m_framing;
    bool m_isFraming = false;
};

}  // namespace rigtailor::ui::workspaces
