#pragma once

#include "core/humanoid/matching/LimbPairs.h"

namespace rigtailor::humanoid {

/// The segment from the midpoint of the hip joints to the midpoint of the shoulder joints.
struct TorsoAxis {
    Vector3f base;
    Vector3f up;      ///< Unit length.
    Vector3f across;  ///< Unit length, toward the side of the pairs' `first` limbs.
    float length = 0;

    /// Returns the normalized height of `point`: 0 at the hip joints, 1 at the shoulder joints.
    float getHeight(const Vector3f& point) const { return (point - base).dot(up) / length; }
    /// `getLateralOffset` and `getAxisDistance` are in torso lengths.
    float getLateralOffset(const Vector3f& point) const { return (point - base).dot(across) / length; }
    float getAxisDistance(const Vector3f& point) const { return projectOntoPlane(point - base, up).norm() / length; }
};

/// A candidate assignment of a rig's bones to arms, legs and a head.
struct Body {
    LimbPair arms;
    LimbPair legs;
    /// `std::nullopt` if limbs are missing or implausibly positioned; matching then uses only names and hierarchy.
    std::optional<TorsoAxis> torso;
    BoneIndex head = noBone;
    bool hasExtraLegs = false;  ///< Another limb pair reaches the ground, far in front of or behind `legs`.
    float score = 0;

    std::array<const Limb*, 4> limbs() const { return {&arms.first, &arms.second, &legs.first, &legs.second}; }
    /// Returns the normalized height of `bone` along `torso`, which must have a value.
    float getHeight(const RigFeatures& rig, BoneIndex bone) const { return torso->getHeight(rig.getPosition(bone)); }
    bool isInLimb(const RigFeatures& rig, BoneIndex bone) const;
};

/// Returns the best candidate, which may be an animal; `std::nullopt` if neither geometry nor names match a body.
std::optional<Body> findBody(const RigFeatures& rig);

}  // namespace rigtailor::humanoid
