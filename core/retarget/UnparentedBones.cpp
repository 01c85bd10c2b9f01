#include "core/retarget/UnparentedBones.h"

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

/// The maximum distance from the body, as a fraction of the hip height. Geometry beyond it is treated as static.
constexpr float maxDriverDistance = 0.3F;

/// Returns the distance from `point` to the nearest segment between the joint of `role` and a child joint.
float computeDistanceToPart(const RetargetRig& rig, Role role, const Vector3f& point) {
    const Vector3f offset = point - rig.getRestPosition(role);
    float minDistance = offset.norm();
    for (const Role child : getAllRoles()) {
        if (rig.map.hasRole(child) && rig.map.findMappedParent(child) == role) {
            const Vector3f span = rig.getRestOffset(role, child);
            const float projection = std::clamp(offset.dot(span.normalized()), 0.0F, 0.9F * span.norm());
            minDistance = std::min(minDistance, (offset - projection * span.normalized()).norm());
        }
    }
    return minDistance;
}

BoneIndex findNearestDriver(const RetargetRig& rig, const Vector3f& point) {
    BoneIndex nearest = noBone;
    float minDistance = maxDriverDistance * rig.hipHeight;
    for (const Role role : getAllRoles()) {
        const bool isLargePart = isRequired(role, MapProfile::Vrm) || isAncestorRole(role, Role::Neck);
        if (isLargePart && rig.map.hasRole(role) && computeDistanceToPart(rig, role, point) < minDistance) {
            minDistance = computeDistanceToPart(rig, role, point);
            nearest = rig.map[role];
        }
    }
    return nearest;
}

}  // namespace

std::vector<DriverLink> findUnparentedDeformBones(const RetargetRig& rig, const RestSkin& skin) {
    const Skeleton& skeleton = rig.skeleton();
    std::vector<DriverLink> links;
    std::vector<bool> isMoved(skeleton.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        isMoved[bone] = rig.map.findRole(bone) || (parent != noBone && isMoved[parent]);
        if (isMoved[bone] || skin.getVertexCount(bone) == 0) {
            continue;
        }
        const bool isAboveHips = skeleton.isAncestor(bone, rig.map[Role::Hips]);
        const Vector3f fromHips = rig.getRestJoint(bone) - rig.getRestPosition(Role::Hips);
        if (isAboveHips && fromHips.norm() > maxDriverDistance * rig.hipHeight) {
            continue;  // A root bone on the floor is not moved.
        }
        const BoneIndex driver = isAboveHips ? rig.map[Role::Hips] : findNearestDriver(rig, skin.computeCentroid(bone));
        if (driver != noBone) {
            links.push_back({bone, driver});
            isMoved[bone] = true;
        }
    }
    return links;
}

}  // namespace rigtailor::retarget
