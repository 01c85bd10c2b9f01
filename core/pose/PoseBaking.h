#pragma once

#include "core/base/JobControl.h"
#include "core/pose/PosePlayer.h"

namespace rigtailor::pose {

struct BakedEvent {
    double seconds = 0;
    std::string name;
    std::string montage;
};

struct BakedPose {
    Clip clip;  ///< The name is empty.
    std::vector<BakedEvent> events;
    /// The maximum position error while the IK was active: left, right.
    std::array<float, 2> maxHandErrors{};
    std::array<float, 2> maxFootErrors{};
    bool leavesGround = false;   ///< Whether a foot was outside the ground mesh.
    bool ignoresTarget = false;  ///< Whether the look target was always out of range or behind.
};

/// Evaluates `stack` from time 0, with a key on every frame of each changing track. Smoothing starts from the
/// unmodified pose unless `startsConverged`. Fails with "input.limit" or "job.cancelled".
Result<BakedPose> bakePose(const std::shared_ptr<const PoseStack>& stack, float duration, float framesPerSecond,
                           bool startsConverged, const LookAtInputs& lookInputs, const JobControl& job);

}  // namespace rigtailor::pose
