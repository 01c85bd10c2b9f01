#pragma once

#include "core/retarget/TransferPlan.h"

namespace rigtailor::retarget {

/// Offsets applied on top of a transferred pose, in the target's model space.
struct PoseCorrection {
    Vector3f rootOffset = Vector3f::Zero();
    bool movesFeet = false;
    Vector3f hipsOffset = Vector3f::Zero();  ///< Used only with `movesFeet`; does not move the ankles.
    std::array<Vector3f, 2> ankleOffsets{Vector3f::Zero(), Vector3f::Zero()};
};

/// The output buffers of `Retargeter::evaluatePose`. Use one instance per thread.
struct RetargetBuffers {
    Pose sourcePose;
    std::vector<Affine3f> modelFromSourceBone;
    Pose targetPose;
    std::vector<Quaternionf> targetRotations;  ///< Relative to the rest pose, in model space.
    std::vector<Vector3f> targetJoints;        ///< Valid only for bones with `needsJoint`.
    std::vector<Quaternionf> sourceRotations;  ///< Relative to the rest pose, in model space.
};

/// Transfers poses from one rig to another. Immutable after construction, so threads can share it.
class Retargeter {
public:
    Retargeter(std::shared_ptr<const RetargetRig> source, std::shared_ptr<const RetargetRig> target);

    const RetargetRig& source() const { return *m_source; }
    const RetargetRig& target() const { return *m_target; }
    const TransferPlan& plan() const { return m_plan; }

    /// Returns the transform that aligns the source with the target's facing, hip height and floor.
    Affine3f computeTargetFromSource() const;

    RetargetBuffers createBuffers() const;

    /// Poses both characters at `seconds` of the source's `clip`. Does not allocate.
    void evaluatePose(const Clip& clip, float seconds, RetargetBuffers& buffers,
                      const PoseCorrection& correction = {}) const;

private:
    void computeSourceRotations(RetargetBuffers& buffers) const;
    void computeJointPositions(const Vector3f& hipCenter, RetargetBuffers& buffers) const;
    void applyFootIk(const PoseCorrection& correction, RetargetBuffers& buffers) const;
    void writePose(RetargetBuffers& buffers) const;

    std::shared_ptr<const RetargetRig> m_source;
    std::shared_ptr<const RetargetRig> m_target;
    TransferPlan m_plan;
    std::vector<Quaternionf> m_sourceRestRotations;  ///< In model space. Empty if the rest pose has non-uniform scale.
};

/// The maximum extension of a planted leg, as a fraction of its length, unless the clip already exceeds it.
inline constexpr float maxLegExtension = 0.985F;

}  // namespace rigtailor::retarget
