#pragma once

#include "core/humanoid/RestPose.h"
#include "core/math/RotationMath.h"
#include "core/retarget/SkinPoints.h"

#include <memory>

namespace rigtailor::retarget {

/// Limb order: left arm, right arm, left leg, right leg.
inline constexpr int limbCount = 4;
inline constexpr int firstLeg = 2;
humanoid::LimbRoles getLimbRoles(int limb);

/// `Role::Spine` represents the top of the spine.
inline constexpr std::array torsoRoles{humanoid::Role::Hips, humanoid::Role::Spine, humanoid::Role::Head};
/// The roles tested for floor penetration, in addition to the soles. `Role::Spine` represents the entire torso.
inline constexpr std::array floorTestRoles{humanoid::Role::Spine, humanoid::Role::Head};

struct DriverLink {
    BoneIndex bone = noBone;
    BoneIndex driver = noBone;
};

/// A mapped character, measured once for any number of clips. Immutable, so threads can share it.
struct RetargetRig {
    std::shared_ptr<const Model> model;
    humanoid::HumanoidMap map;
    /// The reference pose, oriented like the character in its clips. `rest.frame` is the rig's facing.
    humanoid::RestPose rest;
    std::vector<Affine3f> modelFromRestBone;
    std::vector<RestBasis> restBases;  ///< Indexed by bone.

    Vector3f originInModel = Vector3f::Zero();    ///< On the floor, under the hips.
    float hipHeight = 1;                          ///< Height of the hip joints' midpoint above the soles.
    std::array<std::vector<SkinPoint>, 2> soles;  ///< Left, right. Never empty.
    std::array<SkinPoint, limbCount> tips;        ///< Each limb's outermost point.
    std::array<std::vector<SkinPoint>, floorTestRoles.size()> outlines;
    std::vector<DriverLink> unparentedDeformBones;  ///< See `findUnparentedDeformBones`.

    /// Diagnostics of the map and the reference pose. A warning prevents every clip from being rated `Pass`.
    Diagnostics diagnostics;

    const Skeleton& skeleton() const { return model->skeleton; }
    Vector3f getRestPosition(humanoid::Role role) const { return modelFromRestBone[map[role]].translation(); }
    Vector3f getRestJoint(BoneIndex bone) const { return modelFromRestBone[bone].translation(); }
    Vector3f getRestOffset(humanoid::Role from, humanoid::Role to) const;
    Vector3f getHipCenter(std::span<const Affine3f> modelFromBone) const;
    /// Returns the highest mapped spine bone, or an unmapped descendant of it that is an ancestor of the arms.
    BoneIndex findSpineTop() const;
    float getHeadHeight() const { return (getRestPosition(humanoid::Role::Head) - originInModel).dot(rest.frame.up); }

    /// Returns 1 for human-sized characters. Scales thresholds, such as the contact height, for all other sizes.
    float getSizeFactor() const { return hipHeight / std::clamp(hipHeight, 0.5F, 1.2F); }
};

/// `reference` defaults to the model's `selectBodyPose`. An incorrect `map` is accepted and reported in `diagnostics`.
/// `mapDiagnostics` replaces the result of `checkMap`, for a caller that has already run it. Fails with "map.missing",
/// which names the roles, or with "retarget.no-size".
Result<std::shared_ptr<const RetargetRig>> prepareRig(std::shared_ptr<const Model> model,
                                                      const humanoid::HumanoidMap& map,
                                                      std::optional<Pose> reference = {},
                                                      std::optional<Diagnostics> mapDiagnostics = {});

}  // namespace rigtailor::retarget
