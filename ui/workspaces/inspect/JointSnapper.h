#pragma once

#include "core/editing/weights/SkinSurface.h"
#include "ui/workspaces/inspect/RigEditor.h"

namespace rigtailor::ui::workspaces {

/// Finds the center of the skin around one joint, in planes that are perpendicular to its limb.
class JointSnapper {
public:
    /// Takes time proportional to the vertex count. `rig.model` must outlive the snapper.
    JointSnapper(const RigAnalysis& rig, BoneIndex bone);

    /// Returns the center of the cross-section through `position`, in model space in the bind pose; `std::nullopt` if
    /// that plane does not intersect the skin.
    std::optional<Vector3f> findCenter(const Vector3f& position) const;

private:
    const Skeleton* m_skeleton;
    editing::SkinSurface m_surface;
    BoneIndex m_limbRoot;
    Vector3f m_normal;
};

}  // namespace rigtailor::ui::workspaces
