#include "core/animation/Sampling.h"

#include "core/animation/KeyBlending.h"
#include "core/math/SmoothStep.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace rigtailor::animation {
namespace {

template <class Value>
Value evaluateCubicSpline(const Track<Value>& track, const KeySpan& keys) {
    const float t = keys.fraction;
    const float span = track.times[keys.after] - track.times[keys.before];
    const auto evaluateHermite = [&](const auto& getCoefficients) {
        const Value* from = &track.values[3 * keys.before];
        const Value* to = &track.values[3 * keys.after];
        const float toWeight = smoothStep(t);
        return std::decay_t<decltype(getCoefficients(*from))>(
            getCoefficients(from[1]) * (1 - toWeight) + getCoefficients(from[2]) * (span * t * (t - 1) * (t - 1)) +
            getCoefficients(to[1]) * toWeight + getCoefficients(to[0]) * (span * t * t * (t - 1)));
    };
    if constexpr (std::same_as<Value, Quaternionf>) {
        const Vector4f rotation = evaluateHermite([](const Quaternionf& value) { return Vector4f(value.coeffs()); });
        return rotation.squaredNorm() > 1e-12F ? Quaternionf(rotation).normalized() : track.values[3 * keys.before + 1];
    } else {
        return evaluateHermite(std::identity());
    }
}

template <class Value>
inline Value interpolateKeys(const Track<Value>& track, const KeySpan& keys) {
    if (track.interpolation == Interpolation::CubicSpline) {
        return evaluateCubicSpline(track, keys);
    }
    if (track.interpolation == Interpolation::Step || keys.before == keys.after) {
        return track.values[keys.before];
    }
    return blendKeys(track.values[keys.before], track.values[keys.after], keys.fraction);
}

/// Samples many tracks at one time. The tracks of a baked clip share key times, so the last search result is cached.
class TrackSampler {
public:
    explicit TrackSampler(float seconds) : m_seconds(seconds) {}

    /// Leaves `value` unchanged if `track` has no keys.
    template <class Value>
    void apply(const Track<Value>& track, Value& value) {
        if (m_keys.after < track.times.size() && track.interpolation == Interpolation::Linear &&
            loadTimeBits(track.times, m_keys.before) == m_timeBits) {
            const Value* keys = &track.values[m_keys.before];
            value = blendKeys(keys[0], keys[1], m_keys.fraction);
        } else if (!track.times.empty()) {
            searchAndApplyKeys(track, value);
        }
    }

private:
    /// Returns `times[key]` and `times[key + 1]` as one integer, for a single comparison.
    static std::uint64_t loadTimeBits(const std::vector<float>& times, size_t key) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &times[key], sizeof(bits));
        return bits;
    }

    template <class Value>
    [[gnu::noinline, gnu::flatten]] void searchAndApplyKeys(const Track<Value>& track, Value& value) {
        const KeySpan keys = findKeys(track.times, m_seconds);
        if (keys.before != keys.after) {
            m_keys = keys;
            m_timeBits = loadTimeBits(track.times, keys.before);
        }
        value = interpolateKeys(track, keys);
    }

    float m_seconds;
    KeySpan m_keys{0, std::numeric_limits<size_t>::max()};
    std::uint64_t m_timeBits = 0;
};

}  // namespace

float sampleTrack(const Track<float>& track, float seconds) {
    return interpolateKeys(track, findKeys(track.times, seconds));
}

Vector3f sampleTrack(const Track<Vector3f>& track, float seconds) {
    return interpolateKeys(track, findKeys(track.times, seconds));
}

Quaternionf sampleTrack(const Track<Quaternionf>& track, float seconds) {
    return interpolateKeys(track, findKeys(track.times, seconds));
}

[[gnu::flatten]] void applyClip(const Clip& clip, float seconds, std::span<Transform> pose) {
    TrackSampler sampler(seconds);
    for (const BoneTracks& tracks : clip.bones) {
        Transform& parentFromBone = pose[tracks.bone];
        sampler.apply(tracks.translation, parentFromBone.translation);
        sampler.apply(tracks.rotation, parentFromBone.rotation);
        sampler.apply(tracks.scale, parentFromBone.scale);
    }
}

void samplePose(const Skeleton& skeleton, const Clip& clip, float seconds, std::span<Transform> pose) {
    std::ranges::copy(skeleton.nodePose, pose.begin());
    applyClip(clip, seconds, pose);
}

Pose samplePose(const Skeleton& skeleton, const Clip& clip, float seconds) {
    Pose pose = skeleton.nodePose;
    applyClip(clip, seconds, pose);
    return pose;
}

void sampleMorphWeights(const Mesh& mesh, int meshIndex, const Clip& clip, float seconds, std::span<float> weights) {
    std::ranges::transform(mesh.morphs, weights.begin(), &Morph::defaultWeight);
    TrackSampler sampler(seconds);
    for (const MorphTrack& track : clip.morphs) {
        if (track.mesh == meshIndex) {
            sampler.apply(track.weight, weights[track.morph]);
        }
    }
}

int countFrames(float duration, float framesPerSecond) {
    // The 0.02 tolerance keeps a duration that was rounded up in the file from adding a frame.
    const double steps = std::ceil(static_cast<double>(duration) * framesPerSecond - 0.02);
    return static_cast<int>(std::clamp(steps, duration > 0 ? 1.0 : 0.0, 2e9)) + 1;
}

int countFrames(const Clip& clip) {
    return countFrames(clip.duration, clip.framesPerSecond);
}

float getFrameTime(int frame, float duration, float framesPerSecond) {
    return frame + 1 >= countFrames(duration, framesPerSecond) ? duration : std::max(frame, 0) / framesPerSecond;
}

float getFrameTime(const Clip& clip, int frame) {
    return getFrameTime(frame, clip.duration, clip.framesPerSecond);
}

int findNearestFrame(const Clip& clip, float seconds) {
    const double last = countFrames(clip) - 1;
    const double nearest = std::round(static_cast<double>(seconds) * clip.framesPerSecond);
    return static_cast<int>(seconds >= clip.duration ? last : std::clamp(nearest, 0.0, last));
}

}  // namespace rigtailor::animation
