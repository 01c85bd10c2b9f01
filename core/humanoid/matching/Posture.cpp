#include "core/humanoid/matching/Posture.h"

#include "core/base/Numbers.h"

namespace rigtailor::humanoid {
namespace {

/// Returns the vector from the midpoint of the upper joints of `pair` to the midpoint of its last joints.
Vector3f computeMeanLimbVector(const RigFeatures& rig, const LimbPair& pair) {
    const Vector3f first = rig.getOffset(pair.first.upper, pair.first.getLastBone());
    return (first + rig.getPosition(pair.second.getLastBone()) - rig.getPosition(pair.second.upper)) / 2;
}

bool hasLegsAcrossTorso(const RigFeatures& rig, const Body& body) {
    return computeAngle(-computeMeanLimbVector(rig, body.legs), body.torso->up) > toRadians(65.0F);
}

/// Returns whether arms and legs extend equally and perpendicular to the torso, in any model orientation.
bool isQuadrupedal(const RigFeatures& rig, const Body& body) {
    const Vector3f legs = computeMeanLimbVector(rig, body.legs);
    return hasLegsAcrossTorso(rig, body) && (computeMeanLimbVector(rig, body.arms) - legs).norm() < 0.4F * legs.norm();
}

/// Returns whether the arms are named and end well above the ground, and the torso is not horizontal like a bird's.
bool isHunchedOrSeated(const RigFeatures& rig, const Body& body) {
    const Vector3f legs = computeMeanLimbVector(rig, body.legs);
    const Vector3f handsToFeet = legs - computeMeanLimbVector(rig, body.arms) - body.torso->up * body.torso->length;
    // The ground direction is along the legs, or perpendicular to the torso for a sprawling animal.
    const auto areHandsAbove = [&](const Vector3f& down) { return handsToFeet.dot(down) > 0.3F * legs.dot(down); };
    return body.arms.isNamed() && body.legs.isNamed() && !hasLegsAcrossTorso(rig, body) && areHandsAbove(legs) &&
           areHandsAbove(projectOntoPlane(legs, body.torso->up));
}

}  // namespace

bool hasAnimalPosture(const RigFeatures& rig, const Body& body, const HumanoidMap& map) {
    // A vertical neck with horns or wings can be mistaken for a torso with arms.
    if ((body.hasExtraLegs && !body.arms.isNamed()) || (body.torso && isQuadrupedal(rig, body))) {
        return true;
    }
    if (body.torso && isHunchedOrSeated(rig, body)) {
        return false;
    }
    const BoneIndex top = map.hasRole(Role::Neck) ? map[Role::Neck] : map[Role::Head];
    const BoneIndex bottom = map.hasRole(Role::Hips) ? map[Role::Hips] : map[Role::Spine];
    const bool hasAllLimbs = body.arms.isComplete() && body.legs.isComplete();
    if (!body.torso && (hasAllLimbs || top == noBone || bottom == noBone)) {
        return false;
    }
    const Vector3f spine = top == noBone || bottom == noBone ? body.torso->up : rig.getOffset(bottom, top);
    const auto isNear = [&](const Vector3f& axis, float degrees) {
        const float radians = toRadians(degrees);
        return computeAngle(spine, axis) < radians && (!body.torso || computeAngle(body.torso->up, axis) < radians);
    };
    const auto isAlong = [&](const Limb& leg) {
        return leg.lower != noBone ? isNear(rig.getOffset(leg.getLastBone(), leg.upper), 38) : leg.exists();
    };
    return !isNear(Vector3f::UnitY(), body.torso ? 48 : 35) && !isAlong(body.legs.first) && !isAlong(body.legs.second);
}

}  // namespace rigtailor::humanoid
