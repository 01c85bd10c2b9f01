#include "core/pose/TorsoLayer.h"

namespace rigtailor::pose {

Result<TorsoLayer> TorsoLayer::create(const PoseRig& rig, const TorsoSettings& settings) {
    using humanoid::Role;
    RT_TRY(const BoneIndex spine, rig.requireBone("spine", "torso"));
    TorsoLayer layer{toRadians(settings.twist), toRadians(settings.lean), {{spine, 1}}};
    if (rig.map.hasRole(Role::Chest) && rig.map.hasRole(Role::UpperChest)) {
        layer.chain = {{spine, 0.3F}, {rig.map[Role::Chest], 0.65F}, {rig.map[Role::UpperChest], 1}};
    }
    return layer;
}

void TorsoLayer::apply(WorkingPose& pose, const Quaternionf& modelFromBody) const {
    Quaternionf before = modelFromBody;
    for (const auto& [bone, weight] : chain) {
        const Quaternionf after = modelFromBody * yawPitchToQuaternion(weight * twist, -weight * lean);
        pose.rotateBone(bone, after * before.conjugate());
        before = after;
    }
}

}  // namespace rigtailor::pose
