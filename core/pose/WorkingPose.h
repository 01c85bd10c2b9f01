#pragma once

#include "core/math/SmoothStep.h"
#include "core/pose/PoseRig.h"

namespace rigtailor::pose {

/// A pose that the layers edit in model space. Bone matrices are computed lazily, and nothing is allocated after
/// construction. The rig must outlive it.
class WorkingPose {
public:
    explicit WorkingPose(const PoseRig& rig);

    const PoseRig& rig() const { return *m_rig; }
    const Pose& local() const { return m_local; }

    /// Invalidates the cached matrices from bone `first` on. The span must not be modified after another method call.
    std::span<Transform> editTransforms(BoneIndex first = 0);

    const Affine3f& getModelTransform(BoneIndex bone);
    Affine3f getAnchorTransform(const BoneAnchor& anchor) {
        return getModelTransform(anchor.bone) * anchor.boneFromAnchor;
    }
    Vector3f getPosition(BoneIndex bone) { return getModelTransform(bone).translation(); }
    Quaternionf getRotationFromRest(BoneIndex bone) {
        return m_rig->restBases[bone].computeRotation(getModelTransform(bone));
    }
    std::span<const Affine3f> getModelTransforms();

    /// Returns the model-from-body rotation, reduced to the yaw that `bone` gives the character.
    Quaternionf computeHeading(BoneIndex bone);

    /// `rotateBone` (about the joint) and `translateBone` use model space, and also move the detached bones of `bone`.
    void rotateBone(BoneIndex bone, const Quaternionf& rotation);
    void translateBone(BoneIndex bone, const Vector3f& translation);

    /// Applies `rotation` about the model origin, and then `translation`, to the entire character.
    void transformRoots(const Quaternionf& rotation, const Vector3f& translation);

    /// Interpolates toward `other` by `t`, for all bones or only for `bones`.
    void blendPose(const Pose& other, float t);
    void blendPose(const Pose& other, float t, std::span<const BoneIndex> bones);

private:
    void transformBone(BoneIndex bone, const Quaternionf& rotation, const Vector3f& translation);

    const PoseRig* m_rig;
    Pose m_local;
    std::vector<Affine3f> m_modelFromBone;
    std::vector<char> m_isCurrent;
    std::vector<BoneIndex> m_roots;
};

/// Returns the frame-rate-independent interpolation factor of exponential smoothing at `rate` over `seconds`.
inline float computeSmoothingFactor(float rate, float seconds) {
    return 1 - std::exp(-rate * seconds);
}

/// Positive `yaw` is to the left about Y, and positive `pitch` is up, for an object that faces +Z.
inline Quaternionf yawPitchToQuaternion(float yaw, float pitch = 0) {
    return Eigen::AngleAxisf(yaw, Vector3f::UnitY()) * Eigen::AngleAxisf(-pitch, Vector3f::UnitX());
}

}  // namespace rigtailor::pose
