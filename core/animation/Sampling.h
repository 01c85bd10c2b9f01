#pragma once

#include "core/model/Clip.h"
#include "core/model/Mesh.h"

namespace rigtailor::animation {

/// Returns the value at `seconds`. `track` must have a key. Linear rotations follow the shortest arc at constant speed.
float sampleTrack(const Track<float>& track, float seconds);
Vector3f sampleTrack(const Track<Vector3f>& track, float seconds);
Quaternionf sampleTrack(const Track<Quaternionf>& track, float seconds);

/// Overwrites only the values that `clip` animates. `pose` has one entry per bone. Does not allocate.
void applyClip(const Clip& clip, float seconds, std::span<Transform> pose);

/// Samples `clip` over the skeleton's node pose. `pose` has one entry per bone. Stateless and does not allocate, so a
/// seek costs the same as sequential playback.
void samplePose(const Skeleton& skeleton, const Clip& clip, float seconds, std::span<Transform> pose);
Pose samplePose(const Skeleton& skeleton, const Clip& clip, float seconds);

/// Samples the morph weights of `mesh`, whose index in the model is `meshIndex`; a morph without a track has its
/// default weight. `weights` has one entry per morph. Does not allocate.
void sampleMorphWeights(const Mesh& mesh, int meshIndex, const Clip& clip, float seconds, std::span<float> weights);

/// Returns the frame count, including both ends; at least 1. The last interval may be shorter than one frame.
int countFrames(float duration, float framesPerSecond);
int countFrames(const Clip& clip);

/// Returns the time of `frame`, clamped to [0, `duration`]. The last frame is exactly at `duration`.
float getFrameTime(int frame, float duration, float framesPerSecond);
float getFrameTime(const Clip& clip, int frame);

int findNearestFrame(const Clip& clip, float seconds);

}  // namespace rigtailor::animation
