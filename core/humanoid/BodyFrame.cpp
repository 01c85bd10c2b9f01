#include "core/humanoid/BodyFrame.h"

#include "core/animation/Sampling.h"
#include "core/humanoid/matching/NameFeatures.h"

namespace rigtailor::humanoid {
namespace {

/// Returns the offset from the ankle to `toes`, else to the farthest non-helper child of `foot`, else zero.
Vector3f computeFootDirection(const Skeleton& skeleton, const JointPositions& joints, BoneIndex foot, BoneIndex toes,
                              bool needsName) {
    const auto parseName = [&](BoneIndex bone) { return parseBoneName(skeleton.bones[bone].name); };
    const auto isEligible = [&](BoneIndex bone) {
        return !needsName || parseName(bone).getMatchScore(BodyPart::Toes) > 0;
    };
    if (toes != noBone && skeleton.isAncestor(foot, toes) && isEligible(toes)) {
        return joints[toes] - joints[foot];
    }
    Vector3f farthest = Vector3f::Zero();
    for (BoneIndex bone = foot + 1; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].parent == foot && (joints[bone] - joints[foot]).norm() > farthest.norm() &&
            !parseName(bone).isHelper() && isEligible(bone)) {
            farthest = joints[bone] - joints[foot];
        }
    }
    return farthest;
}

/// Returns whether most limb bone names in `skeleton` specify a side, regardless of their side in `map`.
bool hasSidedNames(const Skeleton& skeleton, const HumanoidMap& map) {
    int agreement = 0;
    for (const Role role : {Role::LeftUpperArm, Role::RightUpperArm, Role::LeftUpperLeg, Role::RightUpperLeg}) {
        const Side named = map.hasRole(role) ? parseBoneName(skeleton.bones[map[role]].name).side : Side::Center;
        agreement += named == Side::Center ? 0 : named == getSide(role) ? 1 : -1;
    }
    return agreement != 0;
}

Vector3f snapToAxis(const Vector3f& torso) {
    constexpr float cosineOf30Degrees = 0.866F;
    int axis = 0;
    const bool isOffAxis = torso.cwiseAbs().maxCoeff(&axis) < cosineOf30Degrees;
    return isOffAxis ? torso : Vector3f(Vector3f::Unit(axis) * std::copysign(1.0F, torso[axis]));
}

}  // namespace

JointPositions computeJointPositions(const Skeleton& skeleton, const Pose& pose) {
    JointPositions joints;
    joints.reserve(pose.size());
    for (const Affine3f& modelFromBone : toModelSpace(skeleton, pose)) {
        joints.emplace_back(modelFromBone.translation());
    }
    return joints;
}

Quaternionf BodyFrame::modelFromBody() const {
    Eigen::Matrix3f axes;
    axes << getLeftAxis(), up, forward;
    return Quaternionf(axes).normalized();
}

bool LimbRoots::isBilateral() const {
    const Vector3f acrossArms = (arm - otherArm).normalized();
    const Vector3f acrossLegs = (leg - otherLeg).normalized();
    const Vector3f torsoAxis = getTorsoVector().normalized();
    return !torsoAxis.isZero() && acrossArms.dot(acrossLegs) > 0.5F && std::abs(acrossArms.dot(torsoAxis)) < 0.5F &&
           std::abs(acrossLegs.dot(torsoAxis)) < 0.5F;
}

Vector3f estimateLeftAxis(const Skeleton& skeleton, const JointPositions& joints, const HumanoidMap& map) {
    const bool hasNamedSides = hasSidedNames(skeleton, map);
    Vector3f footEstimate = Vector3f::Zero();
    Vector3f kneeEstimate = Vector3f::Zero();
    for (const Side side : bothSides) {
        const auto [hip, knee, ankle] = getLegRoles(side);
        if (!map.hasRole(hip) || !map.hasRole(knee) || !map.hasRole(ankle)) {
            continue;
        }
        const Vector3f thigh = joints[map[knee]] - joints[map[hip]];
        const Vector3f shin = joints[map[ankle]] - joints[map[knee]];
        const BoneIndex toes = map[toSide(Role::LeftToes, side)];
        const Vector3f foot = computeFootDirection(skeleton, joints, map[ankle], toes, hasNamedSides);
        if (foot.norm() > 0.05F * shin.norm()) {
            footEstimate += foot.normalized().cross(shin.normalized());
        }
        // Outside this length ratio the segments are not a thigh and a shin, so their bend is ignored.
        if (shin.norm() > 0.45F * thigh.norm() && shin.norm() < 2.5F * thigh.norm()) {
            const Vector3f hinge = thigh.normalized().cross(shin.normalized());
            kneeEstimate += hinge.normalized() * std::min(2.6F * hinge.norm(), 0.5F);
        }
    }
    if (!hasNamedSides) {
        return footEstimate + kneeEstimate;
    }
    // Knees are often slightly hyperextended in the bind pose, so with named sides they only reduce the foot estimate.
    return footEstimate.normalized() *
           std::clamp((footEstimate + kneeEstimate).dot(footEstimate.normalized()), 0.0F, footEstimate.norm());
}

std::optional<BodyFrame> findBodyFrame(const Skeleton& skeleton, const JointPositions& joints, const HumanoidMap& map) {
    if (!map.hasRoles(std::array{Role::LeftUpperArm, Role::RightUpperArm, Role::LeftUpperLeg, Role::RightUpperLeg})) {
        return std::nullopt;
    }
    LimbRoots roots{joints[map[Role::LeftUpperArm]], joints[map[Role::LeftUpperLeg]], joints[map[Role::RightUpperArm]],
                    joints[map[Role::RightUpperLeg]]};
    if ((roots.arm - roots.otherArm).dot(roots.leg - roots.otherLeg) < 0) {
        std::swap(roots.arm, roots.otherArm);
    }
    const Vector3f torso = roots.getTorsoVector().normalized();
    const auto isFoldedUp = [&](Side side) {
        const LimbRoles leg = getLegRoles(side);
        return map.hasRole(leg[1]) && (joints[map[leg[1]]] - joints[map[leg[0]]]).normalized().dot(torso) > 0.8F;
    };
    if (!roots.isBilateral() || std::ranges::any_of(bothSides, isFoldedUp)) {
        return std::nullopt;
    }
    BodyFrame frame{.up = snapToAxis(torso)};
    const Vector3f across = (roots.arm - roots.otherArm).normalized() + (roots.leg - roots.otherLeg).normalized();
    const Vector3f mappedLeft = projectOntoPlane(across, frame.up).normalized();
    const float confidence = estimateLeftAxis(skeleton, joints, map).dot(mappedLeft);
    frame.isFacingKnown = std::abs(confidence) >= minFacingConfidence;
    frame.forward = mappedLeft.cross(frame.up) * (frame.isFacingKnown && confidence < 0 ? -1.0F : 1.0F);
    return frame;
}

std::vector<Pose> getCandidatePoses(const Model& model) {
    std::vector<Pose> poses{model.skeleton.bindPose, model.skeleton.nodePose};
    if (!model.clips.empty()) {
        const Clip& clip = model.clips.front();
        for (const float fraction : {0.0F, 0.5F, 1.0F}) {
            poses.push_back(animation::samplePose(model.skeleton, clip, fraction * clip.duration));
        }
    }
    return poses;
}

Pose selectBodyPose(const Model& model, const HumanoidMap& map) {
    const auto isBody = [&](const Pose& pose) {
        return findBodyFrame(model.skeleton, computeJointPositions(model.skeleton, pose), map).has_value();
    };
    if (!isBody(model.skeleton.bindPose)) {
        for (const Pose& pose : getCandidatePoses(model)) {
            if (isBody(pose)) {
                return pose;
            }
        }
    }
    return model.skeleton.bindPose;
}

float computeAngle(const Vector3f& a, const Vector3f& b) {
    return std::atan2(a.normalized().cross(b.normalized()).norm(), a.normalized().dot(b.normalized()) + 0.0F);
}

}  // namespace rigtailor::humanoid
