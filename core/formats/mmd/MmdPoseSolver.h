#pragma once

#include "core/formats/mmd/MmdFile.h"

namespace rigtailor::mmd {

/// A bone's rotation and translation relative to its bind pose.
struct MmdMotion {
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f translation = Vector3f::Zero();
    bool isIkEnabled = true;  ///< Applies to the IK constraints that the bone owns.
};

/// Evaluates the append and IK constraints of a model.
class MmdPoseSolver {
public:
    /// `bones` must outlive the solver, and parents must precede their children.
    explicit MmdPoseSolver(std::span<const MmdBone> bones);

    /// Applies the constraints to `motions`, which has one entry per bone. Fails with "input.limit" at `location` if
    /// all calls together have evaluated too many bones.
    Status solve(std::span<MmdMotion> motions, const SourceLocation& location);

private:
    /// Returns the transform from `bone` to `ancestor`, or to model space if that is not one of its ancestors.
    Transform computeRelativeTransform(BoneIndex bone, BoneIndex ancestor = noBone);

    /// Returns `pointInModel` relative to the position of `bone`, in the axes of its parent.
    Vector3f toLinkSpace(BoneIndex bone, const Vector3f& pointInModel);

    void applyAppend(BoneIndex bone);
    bool isHingedLimb(const MmdIk& ik) const;
    void solveHingedLimb(const MmdIk& ik, const Vector3f& goal);
    void solveChain(const MmdIk& ik, const Vector3f& goal);
    Quaternionf computeLinkRotation(const MmdIk& ik, const MmdIkLink& link, const Vector3f& goal);

    std::span<const MmdBone> m_bones;
    std::vector<BoneIndex> m_constrainedBones;  ///< In evaluation order.
    std::span<MmdMotion> m_motions;
    std::uint64_t m_stepCount = 0;
};

}  // namespace rigtailor::mmd
