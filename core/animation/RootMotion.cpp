#include "core/animation/RootMotion.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/KeyBlending.h"
#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "core/math/RotationMath.h"

namespace rigtailor::animation {
namespace {

/// Returns the heading of `rotation`. The headings of the forward and left axes differ when the character is inverted;
/// `lastHeading` identifies the flipped axis.
Vector3f computeRootHeading(const Quaternionf& rotation, const Vector3f& forward, const Vector3f& lastHeading) {
    const Vector3f up = Vector3f::UnitY();
    const bool isUpright = (rotation * up).y() > 0.5F;
    Vector3f heading = Vector3f::Zero();
    for (const Vector3f& candidate : {projectToGround(rotation * forward), (rotation * up.cross(forward)).cross(up)}) {
        heading += candidate * (isUpright || candidate.dot(lastHeading) >= 0 ? candidate.norm() : -candidate.norm());
    }
    return heading;
}

}  // namespace

GroundTransform RootMotion::sample(float seconds) const {
    const auto [from, to, t] = findKeys(times, seconds);
    return {blendKeys(poses[from].position, poses[to].position, t), std::lerp(poses[from].yaw, poses[to].yaw, t)};
}

std::vector<GroundTransform> RootMotion::computeSways() const {
    const GroundTransform& first = poses.front();
    std::vector<GroundTransform> sways;
    for (size_t index = 0; index < poses.size(); ++index) {
        const float t = times.back() > 0 ? times[index] / times.back() : 0;
        sways.push_back({poses[index].position - first.position - t * (poses.back().position - first.position),
                         poses[index].yaw - first.yaw - t * (poses.back().yaw - first.yaw)});
    }
    return sways;
}

Affine3f RootMotion::computeDelta(float from, float to) const {
    const auto computeRelative = [&](float start, float end) -> Affine3f {
        return sample(start).toMatrix().inverse(Eigen::Isometry) * sample(end).toMatrix();
    };
    return to < from ? computeRelative(from, times.back()) * computeRelative(0, to) : computeRelative(from, to);
}

float RootMotion::computeYawDegrees() const {
    return toDegrees(poses.back().yaw - poses.front().yaw);
}

Result<RootMotion> measureRootMotion(const Skeleton& skeleton, const Clip& clip, BoneIndex root, const Pose& rest,
                                     const Vector3f& forward) {
    RootMotion motion;
    RT_TRY(motion.times, computeFrameTimes(clip.duration, clip.framesPerSecond, skeleton.size()));
    std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, rest);
    const RestBasis restBasis(modelFromBone[root]);
    Pose pose = rest;
    Vector3f heading = forward;
    float yaw = 0;
    for (const float time : motion.times) {
        samplePose(skeleton, clip, time, pose);
        toModelSpace(skeleton, pose, modelFromBone);
        const Vector3f next = computeRootHeading(restBasis.computeRotation(modelFromBone[root]), forward, heading);
        yaw += computeSignedAngle(Vector3f::UnitY(), heading, next);
        heading = next;
        motion.poses.push_back({projectToGround(modelFromBone[root].translation()), yaw});
    }
    return motion;
}

Clip transformClip(const Skeleton& skeleton, Clip clip, std::span<const float> times,
                   const std::function<Affine3f(float seconds)>& getTransform) {
    std::vector<BoneTracks> rootTracks;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].parent == noBone) {
            rootTracks.push_back({bone});
        }
    }
    Pose pose = skeleton.nodePose;
    for (const float time : times) {
        samplePose(skeleton, clip, time, pose);
        const Transform transform = Transform::fromMatrix(getTransform(time));
        for (BoneTracks& tracks : rootTracks) {
            const Transform& local = pose[tracks.bone];
            const Vector3f translation = transform.matrix() * local.translation;
            const Vector3f scale = transform.scale.x() * local.scale;
            appendTransformKey(tracks, time, {transform.rotation * local.rotation, translation, scale});
        }
    }
    std::erase_if(clip.bones, [&](const BoneTracks& tracks) { return skeleton.bones[tracks.bone].parent == noBone; });
    clip.bones.insert(clip.bones.begin(), rootTracks.begin(), rootTracks.end());
    return clip;
}

Clip removeRootMotion(const Skeleton& skeleton, Clip clip, const RootMotion& motion) {
    return transformClip(skeleton, std::move(clip), motion.times,
                         [&](float seconds) { return motion.sample(seconds).toMatrix().inverse(Eigen::Isometry); });
}

Vector3f translateHorizontally(std::span<Affine3f> modelFromBone, const Vector3f& offset, const Vector3f& up) {
    Vector3f translation = projectOntoPlane(offset, up);
    for (Affine3f& transform : modelFromBone) {
        transform.pretranslate(translation);
    }
    return translation;
}

}  // namespace rigtailor::animation
