#include "ui/workspaces/inspect/JointSnapper.h"

#include "core/editing/validation/CrossSection.h"

namespace rigtailor::ui::workspaces {

JointSnapper::JointSnapper(const RigAnalysis& rig, BoneIndex bone)
    : m_skeleton(&rig.model->skeleton), m_surface(*rig.model), m_limbRoot(bone),
      m_normal(rig.findRollAxis(bone).value_or(Vector3f::UnitY())) {
    const std::vector<Bone>& bones = m_skeleton->bones;
    if (const BoneIndex parent = bones[bone].parent; parent != noBone && rig.mainChildren[parent] == bone) {
        m_limbRoot = parent;
        // The chord between the adjacent joints does not depend on a misplaced joint. At a corner of more than 60
        // degrees, such as an ankle, only the parent's direction is along the limb.
        const Vector3f fromParent = rig.findRollAxis(parent).value_or(m_normal);
        const BoneIndex child = rig.mainChildren[bone];
        const Vector3f chord = rig.getPosition(child == noBone ? bone : child) - rig.getPosition(parent);
        m_normal = chord.isZero() || fromParent.dot(m_normal) < 0.5F ? fromParent : Vector3f(chord.normalized());
    }
    // Only the adjacent bones and their helpers count: a plane through the spine also intersects lowered arms.
    const auto isAdjacent = [&](const BoneWeight& influence) {
        const BoneIndex parent = bones[influence.bone].parent;
        return influence.bone == bone || influence.bone == m_limbRoot ||
               ((parent == bone || parent == m_limbRoot) && rig.mainChildren[bone] != influence.bone);
    };
    std::erase_if(m_surface.triangles, [&](const TriangleCorners& corners) {
        return std::ranges::none_of(corners, [&](std::uint32_t vertex) {
            return std::ranges::any_of(m_surface.getInfluences(vertex), isAdjacent);
        });
    });
}

std::optional<Vector3f> JointSnapper::findCenter(const Vector3f& position) const {
    const auto section = editing::computeCrossSection(*m_skeleton, m_surface, m_limbRoot, position, m_normal);
    return section ? std::optional(section->center) : std::nullopt;
}

}  // namespace rigtailor::ui::workspaces
