#pragma once

#include "core/pose/LimbChain.h"
#include "core/pose/PoseSources.h"

namespace rigtailor::pose {

struct HandIkResult : LimbIkResult {
    Affine3f modelFromGrip = Affine3f::Identity();  ///< The goal, before its offset and rotation.
    Affine3f modelFromPole = Affine3f::Identity();  ///< Pole axes: meters out, up and forward of the shoulder.
};

struct HandState {
    std::array<float, 2> weights{};
    std::array<HandIkResult, 2> results;
    Affine3f modelFromProp = Affine3f::Identity();
};

struct HandEffector {
    size_t side = 0;  ///< 0 is left, 1 is right.
    HandSettings settings;
    Transform adjustment;  ///< The offset and the rotation of `settings`.
    LimbChain arm;
    BoneAnchor grip;           ///< Fixed in model space if its bone is `noBone`.
    BoneAnchor palm;           ///< The hand frame that is rotated to match the goal.
    bool followsBone = false;  ///< Whether the fallback bone is used: no target or node exists.
    bool gripsProp = false;
    bool drivesProp = false;
};

struct HandLayer {
    HandIkSettings settings;
    std::vector<HandEffector> hands;  ///< Sorted so that a driving hand precedes the dependent hand.
    std::optional<BoneAnchor> prop;

    /// `prop` may be null. `findNode` resolves the model's node and socket names.
    static Result<HandLayer> create(const PoseRig& rig, const HandIkSettings& settings, const AttachedProp* prop,
                                    const std::function<std::optional<BoneAnchor>(const std::string&)>& findNode);

    /// `scratchPose` must have one transform per bone.
    void apply(WorkingPose& pose, Pose& scratchPose, float weight, bool isReleased, float seconds,
               HandState& state) const;
};

/// Returns the rotation of the left hand supporting a gun barrel palm-up, in the right hand's frame.
Quaternionf getSupportHandRotation();

}  // namespace rigtailor::pose
