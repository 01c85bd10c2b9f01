#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/source/TrickTuning.h"

#include <array>
#include <span>

namespace rigtailor::source {

/// An IK chain: three bones, each the parent of the next.
struct GameChain {
    std::array<BoneIndex, 3> joints{};
    Vector3d knee = Vector3d::Zero();  ///< In the first joint's space. Zero keeps the current bend plane.
};

/// `$ikautoplaylock`: moves a chain's end effector toward its transform before the autoplay sequences.
struct IkLock {
    GameChain chain;
    LockWeights weights;
    bool isInherited = false;  ///< From an included model.
};

/// A chain's model-space state before the autoplay sequences.
struct ChainSnapshot {
    Isometry3d modelFromEnd;
    Vector3d kneePosition;
    Vector3d kneeDirection;
};

/// Returns the model-space transform of `bone` in `pose`, or the identity for `noBone`.
Isometry3d computeModelFromBone(const studio::StudioSkeleton& bones, std::span<const Isometry3d> pose, BoneIndex bone);

ChainSnapshot captureChain(const studio::StudioSkeleton& bones, std::span<const Isometry3d> pose,
                           const GameChain& chain);

/// Updates the local transforms of the chain's three bones. Each child is aligned to its parent's +X, which preserves
/// the offset's length but not its direction. If there is no solution, only the end bone's rotation changes.
void solveLock(const studio::StudioSkeleton& bones, std::span<Isometry3d> pose, const IkLock& lock,
               const ChainSnapshot& before);

/// Returns the middle joint of a limb from the origin to `end` that bends toward `pole`. Returns `std::nullopt` if
/// `end` is unreachable with the middle joint before it, or if `pole` is collinear with `end`.
std::optional<Vector3d> solveMiddleJoint(const Vector3d& end, const Vector3d& pole, double upperLength,
                                         double lowerLength);

}  // namespace rigtailor::source
