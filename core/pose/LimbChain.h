#pragma once

#include "core/animation/LimbSolver.h"
#include "core/pose/PoseSettings.h"
#include "core/pose/WorkingPose.h"

namespace rigtailor::pose {

/// The IK result of one limb, for gizmos and reports.
struct LimbIkResult {
    Vector3f goalInModel = Vector3f::Zero();
    float positionError = 0;  ///< Distance from the tip to the goal at full weight.
};

/// An arm or a leg of one rig. Bones between its three joints follow their parents.
struct LimbChain {
    BoneIndex root = noBone;
    BoneIndex middle = noBone;
    BoneIndex tip = noBone;
    Vector3f hingeAtRest = Vector3f::Zero();
    std::vector<BoneIndex> stretchBones;  ///< The bones whose translations are scaled when the limb stretches.

    /// `flexDirection` is the rest-pose direction in which the tip moves when the straight limb bends. Fails with
    /// "pose.not-a-chain" unless each bone drives the next.
    static Result<LimbChain> create(const PoseRig& rig, const LimbNames& names, std::string_view key,
                                    const Vector3f& flexDirection);

    float measureLength(WorkingPose& pose) const;

    /// Lengthens both bones if `goalInModel` is out of reach.
    void stretchToGoal(WorkingPose& pose, const Vector3f& goalInModel) const;

    /// Solves the limb for `goal`. The tip bone keeps its local transform.
    LimbIkResult solveIk(WorkingPose& pose, const animation::LimbGoal& goal) const;
};

}  // namespace rigtailor::pose
