#pragma once

#include "core/base/Result.h"
#include "core/humanoid/BodyFrame.h"
#include "core/math/RotationMath.h"

#include <memory>

namespace rigtailor::pose {

/// A coordinate frame attached to a bone.
struct BoneAnchor {
    BoneIndex bone = noBone;
    Affine3f boneFromAnchor = Affine3f::Identity();
};

/// The model data that the layers need, measured once in the rest pose. `map` may be partial or empty.
struct PoseRig {
    PoseRig(std::shared_ptr<const Model> posedModel, const humanoid::HumanoidMap& humanoidMap);

    const Skeleton& skeleton() const { return model->skeleton; }
    Vector3f getRestPosition(BoneIndex bone) const { return modelFromRest[bone].translation(); }

    /// Returns the arm length relative to an adult's; it scales handheld props.
    float computeArmScale() const;

    /// Returns the height that raises the rest pose to the floor if its ankles are below it; otherwise 0.
    float computeFloorOffset() const;

    /// Resolves a role or bone `name`. Returns `noBone` for an unmapped role, and `std::nullopt` for an unknown name.
    std::optional<BoneIndex> findBone(std::string_view name) const;

    /// Fails with "pose.unknown-bone" or "pose.unmapped-role", naming the setting `key`.
    Result<BoneIndex> requireBone(std::string_view name, std::string_view key) const;

    /// Returns whether `bone` is `driver` or inherits its motion.
    bool isDriverOf(BoneIndex driver, BoneIndex bone) const;

    /// Returns the anchor on `bone` that has `axesInModel` and `originInModel` in the rest pose.
    BoneAnchor createAnchor(BoneIndex bone, const Quaternionf& axesInModel, const Vector3f& originInModel) const;

    /// Returns the frame with the origin and axes of `bone`, in meters.
    BoneAnchor getBoneFrame(BoneIndex bone) const;

    /// Returns a rig-independent frame. On a hand, Z is along the fingers and Y toward the thumb; on any other bone, Z
    /// is the character's forward and Y its up, in the rest pose.
    BoneAnchor getGripFrame(BoneIndex bone) const;

    /// Returns the frame of the bone or attachment `name`.
    std::optional<BoneAnchor> findNode(std::string_view name) const;

    std::shared_ptr<const Model> model;
    humanoid::HumanoidMap map;
    Pose rest;
    std::vector<Affine3f> modelFromRest;
    std::vector<RestBasis> restBases;
    humanoid::BodyFrame frame;
    float size = 1;  ///< Scale relative to an adult.
    /// Per bone, its descendants by role that are parented elsewhere, such as a foot under an IK control.
    std::vector<std::vector<BoneIndex>> detachedBones;
};

/// Returns the rotation of `frame`, without scale, shear or reflection.
inline Quaternionf extractRotation(const Affine3f& frame) {
    return Transform::fromMatrix(frame).rotation;
}

}  // namespace rigtailor::pose
