#pragma once

#include "ui/render/ViewInput.h"
#include "ui/workspaces/inspect/JointSnapper.h"

namespace rigtailor::ui::workspaces {

/// Adds the gizmo of the current tool for the active bone, which `instance` displays. The Y ring of the rotate gizmo
/// rolls the bone. Its other rings rotate the rest pose, which no clip shows, so only the bind pose has them.
void addJointGizmo(render::DrawList& list, const render::ModelInstance& instance, const RigEditor& editor,
                   bool isDraggable);

/// One drag of the gizmo, for the bones that were selected at its start.
class JointDrag {
public:
    /// Requires an active bone. `first` is the first update, which determines the kind of drag.
    JointDrag(const RigEditor& editor, const render::HandleDrag& first);

    const std::shared_ptr<const Model>& model() const { return m_rig->model; }

    void update(const render::HandleDrag& drag);

    /// Displays the result on `instance`, which shows `model()` in `pose`. The meshes are not uploaded again.
    void applyPreview(render::ModelInstance& instance, const Pose& pose) const;

    /// Returns an empty stack if the drag changes nothing.
    editing::EditStack createEdits() const;

private:
    enum class Kind { Move, Roll, RestRotation };

    void previewMove(render::ModelInstance& instance, const Pose& pose) const;
    void previewRoll(render::ModelInstance& instance) const;
    std::map<BoneIndex, Quaternionf> computeRotations() const;

    std::shared_ptr<const RigAnalysis> m_rig;
    std::vector<EditedBone> m_targets;
    Kind m_kind = Kind::Move;
    std::vector<editing::JointDragPreview> m_previews;  ///< Parallel to `m_targets` for `Kind::Move`.
    std::optional<JointSnapper> m_snapper;
    /// Converts an offset of the active joint in the pose at the start of the drag to its offset in the bind pose.
    Eigen::Matrix3f m_bindFromPosed = Eigen::Matrix3f::Identity();
    Vector3f m_offset = Vector3f::Zero();  ///< In model space in the bind pose, like `m_axis`.
    Vector3f m_axis = Vector3f::UnitY();
    float m_radians = 0;
};

}  // namespace rigtailor::ui::workspaces
