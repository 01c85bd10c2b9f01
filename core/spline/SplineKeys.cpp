#include "core/spline/SplineKeys.h"

#include "core/math/SmoothStep.h"

#include <algorithm>

namespace rigtailor::spline {
namespace {

/// The key before a span, its two end keys, and the key after. A missing outer key repeats the end key.
using KeyWindow = std::array<const SplineKey*, 4>;

/// Returns the harmonic mean of the adjacent slopes, or 0 at an extremum, which keeps the interpolation monotone.
double computeKeySlope(const KeyWindow& keys, const std::array<double, 4>& values, size_t key) {
    const double before = values[key] - values[key - 1];
    const double after = values[key + 1] - values[key];
    if (before * after <= 0) {
        return 0;
    }
    return 2 / ((keys[key]->frame - keys[key - 1]->frame) / before + (keys[key + 1]->frame - keys[key]->frame) / after);
}

double interpolateKeyWindow(const KeyWindow& keys, double frame, bool isSmooth, const auto& readValue) {
    const std::array<double, 4> values{readValue(keys[0]->pose), readValue(keys[1]->pose), readValue(keys[2]->pose),
                                       readValue(keys[3]->pose)};
    const double frameCount = keys[2]->frame - keys[1]->frame;
    const double t = (frame - keys[1]->frame) / frameCount;
    const double delta = values[2] - values[1];
    if (!isSmooth) {
        return values[1] + delta * t;
    }
    const double tangentTerm = computeKeySlope(keys, values, 1) * (1 - t) - computeKeySlope(keys, values, 2) * t;
    const double value = values[1] + delta * smoothStep(t) + frameCount * t * (1 - t) * tangentTerm;
    return std::clamp(value, std::min(values[1], values[2]), std::max(values[1], values[2]));
}

Diagnostic makeMissingKeyError(int frame) {
    return makeError("spline.no-key", {}, "There is no key at frame {}.", frame);
}

}  // namespace

SplinePose sampleSplinePose(const SplineAnimation& animation, double frame) {
    const std::vector<SplineKey>& keys = animation.keys;
    if (keys.empty()) {
        return animation.staticPose;
    }
    const auto next = std::ranges::find_if(keys, [&](const SplineKey& key) { return key.frame > frame; });
    if (next == keys.begin() || next == keys.end()) {
        return (next == keys.begin() ? keys.front() : keys.back()).pose;
    }
    const auto last = std::prev(next);
    const KeyWindow window{&last[last == keys.begin() ? 0 : -1], &*last, &*next, &next[next + 1 == keys.end() ? 0 : 1]};
    const auto interpolate = [&](auto read) { return interpolateKeyWindow(window, frame, animation.isSmooth, read); };
    SplinePose pose;
    for (const auto& attribute : poseAttributes) {
        pose.*attribute.second = interpolate([&](const SplinePose& key) { return key.*attribute.second; });
    }
    for (const ControlKind kind : controlKinds) {
        pose.controls[kind].resize(std::max(last->pose.controls[kind].size(), next->pose.controls[kind].size()));
        for (size_t index = 0; index < pose.controls[kind].size(); ++index) {
            for (const auto channel : {&ControlPose::offsetInModel, &ControlPose::degrees, &ControlPose::scale}) {
                for (int axis = 0; axis < 3; ++axis) {
                    (pose.controls[kind][index].*channel)[axis] =
                        interpolate([&](auto& key) -> double { return (key.getControl(kind, index).*channel)[axis]; });
                }
            }
        }
    }
    return pose;
}

int getLastKeyFrame(const SplineAnimation& animation) {
    return animation.keys.empty() ? 0 : animation.keys.back().frame;
}

bool hasKeyAt(const SplineAnimation& animation, int frame) {
    return std::ranges::binary_search(animation.keys, frame, {}, &SplineKey::frame);
}

void setKey(SplineAnimation& animation, int frame, SplinePose pose) {
    std::erase_if(animation.keys, [&](const SplineKey& key) { return key.frame == frame; });
    animation.keys.insert(std::ranges::lower_bound(animation.keys, frame, {}, &SplineKey::frame),
                          {frame, std::move(pose)});
}

Status moveKey(SplineAnimation& animation, int from, int to) {
    if (!hasKeyAt(animation, from)) {
        return makeMissingKeyError(from);
    }
    if (to != from && hasKeyAt(animation, to)) {
        return makeError("spline.repeated-key", {}, "Frame {} has a key already. Delete it, or choose another.", to);
    }
    std::ranges::find(animation.keys, from, &SplineKey::frame)->frame = to;
    std::ranges::sort(animation.keys, {}, &SplineKey::frame);
    return {};
}

Status deleteKey(SplineAnimation& animation, int frame) {
    if (!hasKeyAt(animation, frame)) {
        return makeMissingKeyError(frame);
    }
    const auto key = std::ranges::find(animation.keys, frame, &SplineKey::frame);
    animation.staticPose = key->pose;
    animation.keys.erase(key);
    return {};
}

}  // namespace rigtailor::spline
