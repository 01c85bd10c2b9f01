#include "core/retarget/RigChecks.h"

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

constexpr float maxAsymmetryRadians = toRadians(30.0F);
constexpr float maxCrouchRadians = toRadians(60.0F);
constexpr float minLengthRatio = 0.85F;
/// The minimum forward offset of the foot centers from the ankles, as a fraction of the hip height.
constexpr float minFootOffset = 0.015F;

constexpr float tiltWarningDegrees = 15;
constexpr float tiltErrorDegrees = 45;

bool isSymmetricUpright(const LimbOrientations& orientations) {
    const auto isAsymmetric = [&](Role role) {
        const Vector3f mirrored = orientations[getMirrorRole(role)].direction.cwiseProduct(Vector3f(-1, 1, 1));
        return computeAngle(orientations[role].direction, mirrored) > maxAsymmetryRadians;
    };
    return !isAsymmetric(Role::LeftUpperLeg) && !isAsymmetric(Role::LeftLowerLeg) &&
           !isAsymmetric(Role::LeftUpperArm) &&
           computeAngle(orientations[Role::LeftUpperLeg].direction, -Vector3f::UnitY()) <= maxCrouchRadians;
}

class RigChecker {
public:
    explicit RigChecker(const RetargetRig& rig) : m_rig(rig), m_map(rig.map) {}

    Diagnostics runChecks(bool comparesWithBind) && {
        checkFacing();
        const bool isTilted = comparesWithBind && reportTiltFromBind();
        if (!isTilted && !isSymmetricUpright(m_rig.rest.orientations)) {
            addWarning("retarget.reference-pose", Role::Hips,
                       "The character's reference pose is not upright and symmetric, so torso, head and feet may be "
                       "tilted in every frame. If the map is right, take the reference pose from a frame or a file "
                       "with a T-pose or an A-pose.");
        }
        checkLimbSymmetry(getArmRoles(Side::Left));
        checkLimbSymmetry(getLegRoles(Side::Left));
        for (const Side side : bothSides) {
            checkFingerOrder(side);
        }
        return std::move(m_warnings);
    }

private:
    const std::string& getBoneName(Role role) const { return m_rig.skeleton().bones[m_map[role]].name; }

    float getDistance(Role from, Role to) const { return m_rig.getRestOffset(from, to).norm(); }

    void addWarning(const char* code, Role role, std::string message) {
        m_warnings.push_back(makeWarning(code, {}, std::move(message)).attachBone(getBoneName(role)));
    }

    /// Returns the forward offset of the heel-to-toe midpoint, from the soles and, if `usesJoints`, the toe joints.
    float computeFootOffset(bool usesJoints) const {
        float offset = 0;
        for (size_t side = 0; side < bothSides.size(); ++side) {
            const Role foot = getLegRoles(bothSides[side])[2];
            float heel = 0;
            float toe = 0;
            const auto addPoint = [&](const Vector3f& point) {
                const float projection = (point - m_rig.getRestPosition(foot)).dot(m_rig.rest.frame.forward);
                heel = std::min(heel, projection);
                toe = std::max(toe, projection);
            };
            for (const SkinPoint& point : m_rig.soles[side]) {
                addPoint(point.computePosition(m_rig.modelFromRestBone));
            }
            for (BoneIndex bone = 0; usesJoints && bone < m_rig.skeleton().size(); ++bone) {
                if (m_rig.skeleton().bones[bone].parent == m_map[foot]) {
                    addPoint(m_rig.getRestJoint(bone));
                }
            }
            offset += (heel + toe) / (4 * m_rig.hipHeight);
        }
        return offset;
    }

    /// Checks the facing. Swapped sides equal a 180-degree rotation, detectable only from a known forward direction.
    void checkFacing() {
        if (m_rig.rest.frame.isFacingKnown) {
            return;
        }
        const float footOffset = computeFootOffset(std::abs(computeFootOffset(false)) < minFootOffset);
        if (footOffset < minFootOffset) {
            addWarning("retarget.facing", Role::LeftUpperLeg,
                       footOffset < -minFootOffset
                           ? "By the map's sides, the feet point backwards. Swap left and right."
                           : "Neither feet nor knees show which direction the character faces, so left and right "
                             "cannot be checked. Check that it does not move backwards.");
        }
    }

    /// Torso, head and feet are not aligned between rigs, so their tilt in the reference pose affects every frame.
    bool reportTiltFromBind() {
        const Skeleton& skeleton = m_rig.skeleton();
        const RestPose bind = measureRestPose(skeleton, skeleton.bindPose, m_map);
        if (!isSymmetricUpright(bind.orientations)) {
            return false;
        }
        const std::vector<Affine3f> bindFrames = toModelSpace(skeleton, bind.pose);
        const auto computeTilt = [&](Role role) {
            const Quaternionf tilt = m_rig.restBases[m_map[role]].computeRotation(bindFrames[m_map[role]]);
            return toDegrees((tilt * m_rig.rest.frame.modelFromBody()).angularDistance(bind.frame.modelFromBody()));
        };
        const Role chest = *m_map.findMappedParent(Role::Neck);
        const Role role =
            std::ranges::max({Role::Hips, chest, Role::Head, Role::LeftFoot, Role::RightFoot}, {}, computeTilt);
        if (computeTilt(role) <= tiltWarningDegrees) {
            return false;
        }
        addWarning("retarget.reference-pose", role,
                   std::format("In the reference pose the {} is rotated {:.0f} degrees from the pose that the mesh is "
                               "bound in, and will be off by that in every frame. Go back to the bind pose, or choose "
                               "a frame in which the character stands straight.",
                               formatRole(role), computeTilt(role)));
        m_warnings.back().severity = computeTilt(role) > tiltErrorDegrees ? Severity::Error : Severity::Warning;
        return true;
    }

    /// Compares the length of `left` with that of its mirror limb, to detect a mapping error on one side.
    void checkLimbSymmetry(const LimbRoles& left) {
        for (const size_t segment : {0, 1}) {
            const Role role = left[segment];
            const Role mirror = getMirrorRole(role);
            const float length = getDistance(role, left[segment + 1]);
            const float mirrorLength = getDistance(mirror, getMirrorRole(left[segment + 1]));
            if (std::min(length, mirrorLength) < minLengthRatio * std::max(length, mirrorLength)) {
                addWarning("retarget.uneven-sides", role,
                           std::format("The {} ('{}') and the {} ('{}') differ in length by {:.0f}%. Unless the "
                                       "character is asymmetric, the two sides are not mapped to the same joints.",
                                       formatRole(role), getBoneName(role), formatRole(mirror), getBoneName(mirror),
                                       100 * std::abs(length - mirrorLength) / std::max(length, mirrorLength)));
                return;
            }
        }
    }

    /// Checks the finger order on `side`. The knuckles determine the hand's roll, so swapped fingers invert it.
    void checkFingerOrder(Side side) {
        std::vector<Role> knuckles;
        for (const Finger finger : allFingers) {
            const Role role = getFingerRole(side, finger, finger == Finger::Thumb ? 1 : 0);
            if (m_map.hasRole(role)) {
                knuckles.push_back(role);
            }
        }
        const auto reportOrder = [&](Role first, Role second) {
            addWarning("retarget.finger-order", second,
                       std::format("The {} and the {} are not in order across the hand, which may flip the hand. "
                                   "Choose the fingers again, from the thumb.",
                                   formatRole(first), formatRole(second)));
        };
        for (size_t index = 2; index < knuckles.size(); ++index) {
            if (getDistance(knuckles[index - 2], knuckles[index]) <
                0.9F * getDistance(knuckles[index - 2], knuckles[index - 1])) {
                reportOrder(knuckles[index - 1], knuckles[index]);
                return;
            }
        }
        // A reversed order passes the test above, but the thumb starts nearer to the wrist than any finger.
        const Role hand = toSide(Role::LeftHand, side);
        const Role thumb = getFingerRole(side, Finger::Thumb, 0);
        if (m_map.hasRole(thumb) && knuckles.size() > 2 &&
            getDistance(hand, thumb) > 1.3F * getDistance(hand, knuckles.back())) {
            reportOrder(thumb, knuckles.back());
        }
    }

    const RetargetRig& m_rig;
    const HumanoidMap& m_map;
    Diagnostics m_warnings;
};

}  // namespace

Diagnostics checkRigGeometry(const RetargetRig& rig, bool comparesWithBind) {
    return RigChecker(rig).runChecks(comparesWithBind);
}

}  // namespace rigtailor::retarget
