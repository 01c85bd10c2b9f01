#include "core/animation/ClipBuilding.h"

#include "core/animation/Sampling.h"
#include "core/base/Limits.h"

#include <algorithm>

namespace rigtailor::animation {
namespace {

template <class Value>
void collapseConstantTrack(Track<Value>& track, const Value& nodeValue) {
    const Value first = track.values.front();
    if (std::ranges::all_of(track.values, [&](const Value& value) { return value.isApprox(first, 1e-6F); })) {
        track = first.isApprox(nodeValue, 1e-6F) ? Track<Value>() : Track<Value>{{0}, {first}};
    }
}

template <class Value>
void fillEmptyTrack(Track<Value>& track, const Value& value, const Value& nodeValue) {
    if (track.times.empty() && value != nodeValue) {
        appendKey(track, 0, value);
    }
}

void removeEmptyBones(Clip& clip) {
    std::erase_if(clip.bones, [](const BoneTracks& tracks) {
        return tracks.rotation.times.empty() && tracks.translation.times.empty() && tracks.scale.times.empty();
    });
}

}  // namespace

Result<std::vector<float>> computeFrameTimes(float duration, float framesPerSecond, int boneCount) {
    // Evaluation adds a fixed cost per frame, so a smaller skeleton counts as this many bones.
    constexpr int minCountedBones = 64;
    const int frames = countFrames(duration, framesPerSecond);
    RT_CHECK(checkLimit(limits::clipSamples, std::uint64_t(frames) * std::max(boneCount, minCountedBones), {}));
    std::vector<float> times(frames);
    for (int frame = 0; frame < frames; ++frame) {
        times[frame] = getFrameTime(frame, duration, framesPerSecond);
    }
    return times;
}

void appendTransformKey(BoneTracks& tracks, float seconds, const Transform& transform) {
    appendKey(tracks.rotation, seconds, transform.rotation.normalized());
    appendKey(tracks.translation, seconds, transform.translation);
    appendKey(tracks.scale, seconds, transform.scale);
}

void appendPoseKey(Clip& clip, float seconds, std::span<const Transform> pose) {
    clip.duration = seconds;
    clip.bones.resize(pose.size());
    for (BoneIndex bone = 0; bone < std::ssize(pose); ++bone) {
        clip.bones[bone].bone = bone;
        appendTransformKey(clip.bones[bone], seconds, pose[bone]);
    }
}

void removeConstantTracks(Clip& clip, const Skeleton& skeleton) {
    for (BoneTracks& tracks : clip.bones) {
        const Transform& node = skeleton.nodePose[tracks.bone];
        // One full track is kept, because file formats derive a clip's duration from its keys.
        if (tracks.bone != 0) {
            collapseConstantTrack(tracks.rotation, node.rotation);
        }
        collapseConstantTrack(tracks.translation, node.translation);
        collapseConstantTrack(tracks.scale, node.scale);
    }
    removeEmptyBones(clip);
}

void fillEmptyTracks(Clip& clip, const Skeleton& skeleton, const Pose& pose) {
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        BoneTracks& tracks = clip.bones[bone];
        const Transform& node = skeleton.nodePose[bone];
        tracks.bone = bone;
        fillEmptyTrack(tracks.rotation, pose[bone].rotation, node.rotation);
        fillEmptyTrack(tracks.translation, pose[bone].translation, node.translation);
        fillEmptyTrack(tracks.scale, pose[bone].scale, node.scale);
    }
    removeEmptyBones(clip);
}

}  // namespace rigtailor::animation
