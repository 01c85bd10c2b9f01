#pragma once

#include "core/base/Result.h"
#include "core/math/RotationMath.h"
#include "core/model/Clip.h"

namespace rigtailor::animation {

/// Returns the time of each frame in [0, `duration`]. Fails with "input.limit" if frames * `boneCount` is too large.
Result<std::vector<float>> computeFrameTimes(float duration, float framesPerSecond, int boneCount);

template <class Value>
void reserveKeys(Track<Value>& track, size_t keyCount) {
    track.times.reserve(keyCount);
    track.values.reserve(keyCount);
}

/// A rotation is stored in the hemisphere of the previous key: some players do not interpolate along the shortest arc.
template <class Value>
void appendKey(Track<Value>& track, float seconds, const std::type_identity_t<Value>& value) {
    if constexpr (std::same_as<Value, Quaternionf>) {
        track.values.push_back(track.values.empty() ? value : alignHemisphere(value, track.values.back()));
    } else {
        track.values.push_back(value);
    }
    track.times.push_back(seconds);
}

/// Appends a key to all three tracks, with the rotation normalized.
void appendTransformKey(BoneTracks& tracks, float seconds, const Transform& transform);

/// Appends `pose` to `clip` as a key at `seconds`, for every bone.
void appendPoseKey(Clip& clip, float seconds, std::span<const Transform> pose);

/// Reduces each constant track from `appendPoseKey` to one key, or removes it if it equals the node pose.
void removeConstantTracks(Clip& clip, const Skeleton& skeleton);

/// Gives each empty track one key from `pose` if that differs from the node pose, and removes the bones without keys.
/// `clip.bones` must be indexed by bone.
void fillEmptyTracks(Clip& clip, const Skeleton& skeleton, const Pose& pose);

}  // namespace rigtailor::animation
