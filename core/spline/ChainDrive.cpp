#include "core/spline/ChainDrive.h"

namespace rigtailor::spline {
namespace {

/// Returns the posed position and rotation of the rest-pose `point`, interpolated from `joints` at `segment`.
SplineFrame deformPoint(const SplineRig& rig, std::span<const SplineFrame> joints, const SegmentParameter& segment,
                        const Vector3d& point) {
    const auto [index, fraction] = segment;
    const SplineFrame& restBefore = rig.joints[index].frame;
    const SplineFrame& restAfter = rig.joints[index + 1].frame;
    const SplineFrame& before = joints[index];
    const SplineFrame& after = joints[index + 1];
    const Quaterniond delta = before.rotation * restBefore.rotation.conjugate();
    const Quaterniond rotation = delta.slerp(fraction, after.rotation * restAfter.rotation.conjugate()).normalized();
    const Vector3d offset = point - (restBefore.position * (1 - fraction) + restAfter.position * fraction);
    return {before.position * (1 - fraction) + after.position * fraction + rotation * offset, rotation};
}

/// Returns the scale of the joints at `segment`, excluding stretch and squash.
Vector3d computeControlScale(const SplineRig& rig, const SplineSolution& solution, const SegmentParameter& segment) {
    const auto getJointScale = [&](size_t joint) -> Vector3d {
        const int aim = rig.options.aimAxis;
        const double lengthScale = solution.untweakedJoints[joint].scale[aim];
        return solution.joints[joint].scale.cwiseQuotient(computeStretchScale(lengthScale, solution.squash, aim));
    };
    return getJointScale(segment.index) * (1 - segment.fraction) + getJointScale(segment.index + 1) * segment.fraction;
}

/// Returns the mean length scale of `joints` between `from` and `to`.
double computeMeanLengthScale(const SplineRig& rig, std::span<const SplineFrame> joints, const SegmentParameter& from,
                              const SegmentParameter& to) {
    double rest = 0;
    double posed = 0;
    for (size_t joint = from.index; joint <= to.index; ++joint) {
        const double coverage = (joint == to.index ? to.fraction : 1) - (joint == from.index ? from.fraction : 0);
        rest += coverage * rig.joints[joint].length;
        posed += coverage * (joints[joint + 1].position - joints[joint].position).norm();
    }
    return rest > lengthEpsilon ? posed / rest : 1;
}

}  // namespace

std::vector<SplineFrame> computeRestBoneFrames(const SplineRig& rig) {
    std::vector<SplineFrame> frames;
    frames.reserve(rig.fk.size());
    for (const RestFkControl& control : rig.fk) {
        frames.push_back({control.frame.position, headingToRotation(control.heading, rig.options)});
    }
    return frames;
}

std::vector<SplineFrame> computeDrivenBoneFrames(const SplineRig& rig, const SplineSolution& solution) {
    const std::vector<SplineFrame> rest = computeRestBoneFrames(rig);
    const std::vector<SplineFrame>& untweaked = solution.untweakedJoints;
    const int aim = rig.options.aimAxis;
    std::vector<SplineFrame> frames;
    frames.reserve(rest.size());
    Vector3d position = deformPoint(rig, untweaked, {}, rest[0].position).position;
    for (size_t bone = 0; bone < rest.size(); ++bone) {
        const SegmentParameter segment = findSegment(rig.jointArcFractions, rig.fk[bone].arcFraction);
        const SplineFrame base = deformPoint(rig, untweaked, segment, rest[bone].position);
        const SplineFrame tweaked = deformPoint(rig, solution.joints, segment, rest[bone].position);
        SplineFrame frame{position + tweaked.position - base.position, base.rotation};
        double lengthScale = 1;  // The last bone, often a head, has no length in the chain.
        if (bone + 1 < rest.size()) {
            const SegmentParameter next = findSegment(rig.jointArcFractions, rig.fk[bone + 1].arcFraction);
            const Vector3d step = deformPoint(rig, untweaked, next, rest[bone + 1].position).position - base.position;
            const Vector3d direction = normalizeOrDefault(step, base.rotation * rig.fk[bone].heading.tangent);
            const double restLength = (rest[bone + 1].position - rest[bone].position).norm();
            const double length = std::lerp(restLength * computeMeanLengthScale(rig, untweaked, segment, next),
                                            step.norm(), solution.stretch);
            frame.rotation = applySwing(base.rotation, rig.fk[bone].heading, direction);
            lengthScale = length / restLength;
            position += direction * length;
        }
        frame.rotation = tweaked.rotation * base.rotation.conjugate() * frame.rotation * rest[bone].rotation;
        // A bone spans several joints, so it has its own stretch and inherits only the control scale from them.
        frame.scale = computeControlScale(rig, solution, segment)
                          .cwiseProduct(computeStretchScale(lengthScale, solution.squash, aim));
        frames.push_back(frame);
    }
    return frames;
}

Pose computeDrivenPose(const SplineRig& rig, const Skeleton& skeleton, std::span<const SplineFrame> frames) {
    const std::vector<BoneIndex>& bones = rig.chain.bones;
    const std::vector<SplineFrame> rest = computeRestBoneFrames(rig);
    const std::vector<Affine3f> modelFromBind = toModelSpace(skeleton, skeleton.bindPose);
    const BoneIndex parent = skeleton.bones[bones.front()].parent;
    Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : modelFromBind[parent];
    Pose pose = skeleton.bindPose;
    for (size_t index = 0; index < bones.size(); ++index) {
        const size_t joint = rig.chain.jointByBone[index];
        const Affine3f target = frames[joint].toRigidMatrix() * rest[joint].toRigidMatrix().inverse(Eigen::Isometry) *
                                modelFromBind[bones[index]];
        // Preserve the bone's scale, including mirrored axes.
        Transform& local = pose[bones[index]];
        const Vector3f inverseScale = local.scale.cwiseInverse();
        const auto unscaled = Transform::fromMatrix(modelFromParent.inverse() * target * Eigen::Scaling(inverseScale));
        local = {unscaled.rotation, unscaled.translation, local.scale};
        modelFromParent = modelFromParent * local.matrix();
    }
    return pose;
}

std::vector<Affine3f> computeSkinTransforms(const SplineRig& rig, const Skeleton& skeleton,
                                            const SplineSolution& solution) {
    const std::vector<SplineFrame> frames = computeDrivenBoneFrames(rig, solution);
    std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, computeDrivenPose(rig, skeleton, frames));
    for (size_t index = 0; index < rig.chain.bones.size(); ++index) {
        const SplineFrame& frame = frames[rig.chain.jointByBone[index]];
        Affine3f& bone = modelFromBone[rig.chain.bones[index]];
        bone = frame.toMatrix() * frame.toRigidMatrix().inverse(Eigen::Isometry) * bone;
    }
    return modelFromBone;
}

}  // namespace rigtailor::spline
