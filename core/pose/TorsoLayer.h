#pragma once

#include "core/pose/PoseSettings.h"
#include "core/pose/WorkingPose.h"

namespace rigtailor::pose {

/// A bone of a chain that distributes a rotation, with the fraction applied up to and including that bone.
struct ChainJoint {
    BoneIndex bone = noBone;
    float cumulativeWeight = 0;
};

struct TorsoLayer {
    float twist = 0;  ///< `twist` and `lean` are in radians.
    float lean = 0;
    std::vector<ChainJoint> chain;

    static Result<TorsoLayer> create(const PoseRig& rig, const TorsoSettings& settings);

    void apply(WorkingPose& pose, const Quaternionf& modelFromBody) const;
};

}  // namespace rigtailor::pose
