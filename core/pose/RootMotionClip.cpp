#include "core/pose/RootMotionClip.h"

namespace rigtailor::pose {
namespace {

constexpr float hipSwayMeters = 0.2F;
constexpr float hipSwayRadians = toRadians(30.0F);
constexpr float maxPathSteps = 20'000;

void removeHipSway(animation::RootMotion& motion, float size) {
    const std::vector<GroundTransform> sways = motion.computeSways();
    for (size_t index = 0; index < sways.size(); ++index) {
        const auto& [offset, yaw] = sways[index];
        motion.poses[index].position -= offset.normalized() * std::min(offset.norm(), hipSwayMeters * size);
        motion.poses[index].yaw -= std::clamp(yaw, -hipSwayRadians, hipSwayRadians);
    }
}

}  // namespace

RootMotionClip::RootMotionClip(const PoseRig& rig, std::shared_ptr<const PlayableClip> clip, BoneIndex bone,
                               bool hasRootMotion, bool extractsYaw)
    : m_clip(std::move(clip)), m_bone(bone), m_hasRootMotion(hasRootMotion) {
    if (duration() <= 0 || bone == noBone) {
        return;
    }
    const float steps = std::clamp(std::round(m_clip->duration * m_clip->framesPerSecond), 1.0F, maxPathSteps);
    WorkingPose pose(rig);
    Quaternionf lastAxes = Quaternionf::Identity();
    float yaw = 0;
    for (int index = 0; index <= static_cast<int>(steps); ++index) {
        m_motion.times.push_back(m_clip->duration * static_cast<float>(index) / steps);
        m_clip->frames.sample(m_motion.times.back(), pose.editTransforms());
        const Vector3f position = projectToGround(pose.getPosition(bone));
        const Quaternionf axes = pose.computeHeading(bone);
        if (index == 0) {
            m_start = position;
        } else if (hasRootMotion && extractsYaw) {
            yaw += computeTwistAngle(Vector3f::UnitY(), axes * lastAxes.conjugate());
        }
        lastAxes = axes;
        m_motion.poses.push_back({position - m_start, yaw});
    }
    if (bone == rig.map[humanoid::Role::Hips]) {
        removeHipSway(m_motion, rig.size);
    }
}

int RootMotionClip::countLoops(double seconds) const {
    return duration() > 0 ? static_cast<int>(std::clamp(std::ceil(seconds / duration() - 1e-5) - 1, 0.0, 1e9)) : 0;
}

float RootMotionClip::wrapTime(double seconds) const {
    return static_cast<float>(std::clamp(seconds - countLoops(seconds) * duration(), 0.0, duration()));
}

GroundTransform RootMotionClip::sampleRootMotion(float seconds) const {
    GroundTransform transform = m_motion.sample(seconds);
    transform.position += m_start - transform.getRotation() * m_start;
    return transform;
}

Vector3f RootMotionClip::sampleInPlace(double seconds, WorkingPose& pose) const {
    if (m_clip) {
        m_clip->frames.sample(wrapTime(seconds), pose.editTransforms());
    } else {
        std::ranges::copy(pose.rig().rest, pose.editTransforms().begin());
    }
    if (!m_motion.poses.empty()) {
        const GroundTransform inverseMotion = sampleRootMotion(wrapTime(seconds)).getInverse();
        pose.transformRoots(inverseMotion.getRotation(), inverseMotion.position);
    }
    return m_bone == noBone ? Vector3f::Zero().eval() : pose.getPosition(m_bone);
}

GroundTransform RootMotionClip::computeDelta(double from, double to) const {
    if (!m_hasRootMotion || m_motion.poses.empty() || to <= from) {
        return {};
    }
    GroundTransform transform = sampleRootMotion(wrapTime(from)).getInverse();
    constexpr int maxLoops = 1000;
    for (int loops = std::min(countLoops(to) - countLoops(from), maxLoops); loops > 0; --loops) {
        transform = transform * sampleRootMotion(m_clip->duration);
    }
    return transform * sampleRootMotion(wrapTime(to));
}

}  // namespace rigtailor::pose
