#include "core/retarget/Placement.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/Sampling.h"

namespace rigtailor::retarget {
namespace {

/// Returns the yaw about the pivot that makes the throw pass through `aim`. Positions are relative to the pivot.
Result<float> computeAimYaw(const Vector3f& hand, const Vector3f& throwDirection, const Vector3f& aim) {
    const Vector3f direction = projectToGround(throwDirection);
    const float radius = projectToGround(hand).norm();
    const float distance = projectToGround(aim).norm();
    if (direction.norm() < 0.05F) {
        return makeError("motion.cannot-aim", {},
                         "The hand has no horizontal velocity on its fastest frame, so there is no throw to aim. "
                         "Choose the other hand or another clip.");
    }
    if (distance <= radius) {
        return makeError("motion.cannot-aim", {},
                         "The aim is {:.2f} m from the character's pivot, and the hand releases {:.2f} m from it. Aim "
                         "at something farther away.",
                         distance, radius);
    }
    const float lateralOffset = direction.normalized().cross(hand).y();
    return computeSignedAngle(Vector3f::UnitY(), direction, aim) - std::asin(lateralOffset / distance);
}

template <class Value>
void delayTrack(Track<Value>& track, float delay, const std::vector<float>& times) {
    if (track.times.empty()) {
        return;
    }
    Track<Value> delayed{times};
    delayed.interpolation = track.interpolation == Interpolation::Step ? Interpolation::Step : Interpolation::Linear;
    for (const float time : times) {
        delayed.values.push_back(animation::sampleTrack(track, time - delay));
    }
    track = std::move(delayed);
}

}  // namespace

Release findRelease(const Skeleton& skeleton, const Clip& clip, std::span<const float> times, BoneIndex hand) {
    std::vector<Vector3f> path;
    Pose pose = skeleton.nodePose;
    std::vector<Affine3f> modelFromBone(pose.size());
    for (const float time : times) {
        animation::samplePose(skeleton, clip, time, pose);
        toModelSpace(skeleton, pose, modelFromBone);
        path.emplace_back(modelFromBone[hand].translation());
    }
    Release fastest{.position = path.front()};
    for (size_t frame = 0; frame < path.size() && path.size() > 1; ++frame) {
        const size_t before = std::max<size_t>(frame, 1) - 1;
        const size_t after = std::min(frame + 1, path.size() - 1);
        const Vector3f velocity = (path[after] - path[before]) / (times[after] - times[before]);
        if (velocity.norm() > fastest.speed) {
            fastest = {static_cast<int>(frame), times[frame], velocity.norm(), path[frame], velocity.normalized()};
        }
    }
    return fastest;
}

Affine3f Placement::toMatrix() const {
    Affine3f result = ground.toMatrix();
    result.linear() *= scale;
    return result;
}

MotionInput createMotionInput(const RetargetRig& rig) {
    using enum humanoid::Role;
    const Vector3f forward = rig.rest.frame.up.y() > 0.5F ? rig.rest.frame.forward : Vector3f::UnitZ();
    return {rig.map[Hips], {rig.map[LeftHand], rig.map[RightHand]}, rig.rest.pose, forward, rig.getHeadHeight()};
}

std::optional<size_t> ClipMotion::selectThrowingHand(std::optional<humanoid::Side> requested) const {
    const auto getSpeed = [&](size_t side) { return hands[side] ? hands[side]->speed : -1; };
    const size_t side = (requested ? *requested == humanoid::Side::Right : getSpeed(1) > getSpeed(0)) ? 1 : 0;
    return hands[side] ? std::optional(side) : std::nullopt;
}

Result<ClipMotion> measureClipMotion(const Skeleton& skeleton, const Clip& clip, const MotionInput& input) {
    ClipMotion motion;
    RT_TRY(motion.root, animation::measureRootMotion(skeleton, clip, input.root, input.rest, input.forward));
    for (size_t side = 0; side < input.hands.size(); ++side) {
        if (input.hands[side] != noBone) {
            motion.hands[side] = findRelease(skeleton, clip, motion.root.times, input.hands[side]);
        }
    }
    return motion;
}

Result<Placement> solvePlacement(const MotionInput& input, const ClipMotion& motion, const PlacementGoal& goal) {
    const std::optional<size_t> hand = motion.selectThrowingHand(goal.hand);
    if (!hand && (goal.aim || goal.releaseSeconds)) {
        return makeError("motion.no-hand", {},
                         "The throwing hand is not mapped. Choose its bone in Bone Mapping (command line: --set).");
    }
    if (goal.headHeight && input.headHeight <= 0) {
        return makeError("motion.no-height", {}, "The head is not above the soles. Correct the map.");
    }
    const Release release = hand ? *motion.hands[*hand] : Release();
    Placement placement{.scale = goal.headHeight ? *goal.headHeight / input.headHeight : 1,
                        .delay = goal.releaseSeconds.value_or(release.seconds) - release.seconds};
    const std::vector<animation::GroundTransform>& path = motion.root.poses;
    const Vector3f pivot = placement.scale * (goal.endPosition ? path.back() : path.front()).position;
    const Vector3f targetPivot = projectToGround(goal.endPosition.value_or(pivot));
    if (goal.aim) {
        RT_TRY(placement.ground.yaw,
               computeAimYaw(placement.scale * release.position - pivot, release.direction, *goal.aim - targetPivot));
    }
    placement.ground.position = targetPivot - placement.ground.toMatrix() * pivot;
    return placement;
}

Result<Clip> placeClip(const Skeleton& skeleton, Clip clip, const Placement& placement) {
    clip.duration = std::max(clip.duration + placement.delay, 0.0F);
    RT_TRY(const auto times, animation::computeFrameTimes(clip.duration, clip.framesPerSecond, skeleton.size()));
    if (placement.delay != 0) {
        for (BoneTracks& tracks : clip.bones) {
            delayTrack(tracks.translation, placement.delay, times);
            delayTrack(tracks.rotation, placement.delay, times);
            delayTrack(tracks.scale, placement.delay, times);
        }
        for (MorphTrack& morph : clip.morphs) {
            delayTrack(morph.weight, placement.delay, times);
        }
    }
    return animation::transformClip(skeleton, std::move(clip), times, [&](float) { return placement.toMatrix(); });
}

}  // namespace rigtailor::retarget
