#include "core/formats/fbx_writer/CurveFitting.h"

#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::fbx::writer {
namespace {

/// Blender merges keys that are less than 0.01 frames apart, so a step's ramp must be longer than that.
constexpr float stepRampSeconds = 1e-3F;
constexpr size_t maxSubdivisionDepth = 14;
constexpr float minKeyIntervalSeconds = 2e-5F;
constexpr double maxRotationErrorDegrees = 0.03;
/// Importers that convert keys to quaternions interpolate them linearly, which is accurate only for small angles.
constexpr double maxKeyAngleDegrees = 20;
constexpr double maxRelativeError = 1e-4;
constexpr std::array<double, 3> testFractions{0.5, 0.2, 0.8};

/// Bisects each key interval of `track` until `isAccurate(startTime, start, endTime, end)` holds. `evaluate(seconds,
/// previous)` returns the value of a key that follows the value `previous`.
template <class Value, class Evaluate, class IsAccurate>
LinearKeys subdivideTrack(const Track<Value>& track, const Vector3d& reference, const Evaluate& evaluate,
                          const IsAccurate& isAccurate) {
    LinearKeys keys;
    keys.times.reserve(track.times.size());
    keys.values.reserve(track.times.size());
    const auto appendKey = [&](float seconds, Vector3d value) {
        keys.times.push_back(seconds);
        keys.values.push_back(std::move(value));
    };
    appendKey(track.times[0], evaluate(track.times[0], reference));
    std::vector<float> pendingTimes;
    for (const float keyTime : track.times) {
        if (keyTime <= keys.times.back()) {
            continue;
        }
        if (track.interpolation == Interpolation::Step) {
            const Vector3d previous = keys.values.back();
            const Vector3d value = evaluate(keyTime, previous);
            const float rampStart = keyTime - std::min(stepRampSeconds, (keyTime - keys.times.back()) / 2);
            if (!value.isApprox(previous, 1e-9) && rampStart > keys.times.back() && rampStart < keyTime) {
                appendKey(rampStart, previous);
            }
            appendKey(keyTime, value);
            continue;
        }
        const float minInterval =
            std::max(minKeyIntervalSeconds, (keyTime - keys.times.back()) / (1 << maxSubdivisionDepth));
        for (pendingTimes.assign(1, keyTime); !pendingTimes.empty();) {
            const float start = keys.times.back();
            const float end = pendingTimes.back();
            const float middle = start + (end - start) / 2;
            const Vector3d value = evaluate(end, keys.values.back());
            if (end - start <= minInterval || middle <= start || middle >= end ||
                isAccurate(start, keys.values.back(), end, value)) {
                appendKey(end, value);
                pendingTimes.pop_back();
            } else {
                pendingTimes.push_back(middle);
            }
        }
    }
    return keys;
}

/// Whether `isClose(seconds, interpolatedValue)` holds at each of `testFractions` of an interval.
template <class IsClose>
bool testInterval(float startTime, const Vector3d& start, float endTime, const Vector3d& end, const IsClose& isClose) {
    const double interval = static_cast<double>(endTime) - startTime;
    return std::ranges::all_of(testFractions, [&](double fraction) {
        // The fraction is recomputed from the rounded time, so that rounding is not measured as error.
        const auto seconds = static_cast<float>(startTime + interval * fraction);
        return isClose(seconds,
                       Vector3d(start + (end - start) * ((static_cast<double>(seconds) - startTime) / interval)));
    });
}

Vector3d toKeyValue(float value) {
    return {static_cast<double>(value), 0.0, 0.0};
}

Vector3d toKeyValue(const Vector3f& value) {
    return value.cast<double>();
}

template <class Value>
LinearKeys fitValueKeys(const Track<Value>& track) {
    double magnitude = 1e-6;
    for (const Value& value : track.values) {
        magnitude = std::max(magnitude, toKeyValue(value).norm());
    }
    const auto sampleValue = [&](float seconds) { return toKeyValue(animation::sampleTrack(track, seconds)); };
    const auto isClose = [&](float seconds, const Vector3d& value) {
        return (sampleValue(seconds) - value).norm() <= maxRelativeError * magnitude;
    };
    return subdivideTrack(
        track, Vector3d::Zero(), [&](float seconds, const Vector3d&) { return sampleValue(seconds); },
        [&](float startTime, const Vector3d& start, float endTime, const Vector3d& end) {
            return testInterval(startTime, start, endTime, end, isClose);
        });
}

}  // namespace

Vector3d computeNodeAngles(const Quaternionf& rotation) {
    return rotationToEuler(rotation.cast<double>().normalized().toRotationMatrix()) * toDegrees(1.0);
}

LinearKeys fitLinearKeys(const Track<float>& track) {
    return fitValueKeys(track);
}

LinearKeys fitLinearKeys(const Track<Vector3f>& track) {
    return fitValueKeys(track);
}

LinearKeys fitEulerKeys(const Track<Quaternionf>& track, const Vector3d& reference) {
    const auto sampleRotation = [&](float seconds) -> Quaterniond {
        return animation::sampleTrack(track, seconds).cast<double>().normalized();
    };
    const double minErrorCosine = std::cos(toRadians(maxRotationErrorDegrees) / 2);
    const double minKeyCosine = std::cos(toRadians(maxKeyAngleDegrees) / 2);
    const auto isClose = [&](float seconds, const Vector3d& angles) {
        return std::abs(sampleRotation(seconds).dot(eulerToQuaternion(angles, nodeAxisOrder))) >= minErrorCosine;
    };
    return subdivideTrack(
        track, reference,
        [&](float seconds, const Vector3d& previous) {
            return quaternionToEuler(sampleRotation(seconds), nodeAxisOrder, previous);
        },
        [&](float startTime, const Vector3d& start, float endTime, const Vector3d& end) {
            // For a slerp of less than 1 degree, the error peaks at the midpoint, so one test suffices.
            if (track.interpolation == Interpolation::Linear && (end - start).lpNorm<1>() < 1 &&
                isClose(startTime + (endTime - startTime) / 2, Vector3d((start + end) / 2))) {
                return true;
            }
            return std::abs(sampleRotation(startTime).dot(sampleRotation(endTime))) >= minKeyCosine &&
                   testInterval(startTime, start, endTime, end, isClose);
        });
}

}  // namespace rigtailor::fbx::writer
