#pragma once

#include "core/pose/TorsoLayer.h"

namespace rigtailor::pose {

struct LookState {
    float weight = 0;
    Vector2f aim = Vector2f::Zero();  ///< Yaw and pitch in body space, clamped to the limits.
    float stability = 1;              ///< Falls to 0 while the clip points the head straight up, down or back.
    std::optional<Vector3f> targetInModel;
    Vector3f gazeInModel = Vector3f::UnitZ();
};

struct LookLayer {
    LookAtSettings settings;
    LookTarget target;
    std::vector<ChainJoint> chain;  ///< Ordered from the torso to the head.
    BoneIndex head = noBone;        ///< The bone that is aimed at the target.

    static Result<LookLayer> create(const PoseRig& rig, const LookAtSettings& settings);

    /// Without `targetInModel`, the head blends back to the clip. `twist` is the yaw added by the torso layer.
    void apply(WorkingPose& pose, const Quaternionf& modelFromBody, float twist,
               const std::optional<Vector3f>& targetInModel, float weight, float seconds, LookState& state) const;
};

}  // namespace rigtailor::pose
