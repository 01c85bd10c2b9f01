#include "core/spline/SparsePoses.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::spline {
namespace {

constexpr std::array<std::pair<const char*, Vector3d ControlPose::*>, 3> controlChannels{{
    {"translate", &ControlPose::offsetInModel},
    {"rotate", &ControlPose::degrees},
    {"scale", &ControlPose::scale},
}};

/// Copies each element of `members` that is in `explicitKeys` or differs from its default.
template <class Values>
void copySpecifiedMembers(const auto& members, const Values& source, const ExplicitKeys& explicitKeys, Values& target) {
    for (const auto& [key, member] : members) {
        if (source.*member != Values().*member || explicitKeys.contains(key)) {
            target.*member = source.*member;
        }
    }
}

SparsePose toSparsePose(const SplinePose& pose, bool isStretchExplicit) {
    SparsePose sparse{.attributes = pose, .explicitKeys = isStretchExplicit ? ExplicitKeys{"stretch"} : ExplicitKeys()};
    sparse.attributes.controls = {};
    for (const ControlKind kind : controlKinds) {
        for (const auto& [index, control] : std::views::enumerate(pose.controls[kind])) {
            if (control != ControlPose()) {
                sparse.controls[kind].push_back({static_cast<int>(index), control});
            }
        }
    }
    return sparse;
}

}  // namespace

SplinePose getRestPose(const SplineOptions& options) {
    return {.stretch = options.stretchesByDefault ? 1.0 : 0.0};
}

Result<SplinePose> applyPoseChanges(SplinePose pose, const SparsePose& changes, const SourceLocation& location) {
    copySpecifiedMembers(poseAttributes, changes.attributes, changes.explicitKeys, pose);
    for (const ControlKind kind : controlKinds) {
        for (std::set<int> indices; const auto& [index, values, explicitKeys] : changes.controls[kind]) {
            if (!indices.insert(index).second) {
                return makeError("spline.repeated-index", location, "'{}' has index {} twice. Merge the two entries.",
                                 getControlKey(kind), index);
            }
            copySpecifiedMembers(controlChannels, values, explicitKeys, pose.editControl(kind, index));
        }
    }
    return pose;
}

Result<SplineAnimation> expandAnimation(const SplineSettings& settings, const SourceLocation& location) {
    SplineAnimation animation{.framesPerSecond = settings.framesPerSecond,
                              .isSmooth = settings.interpolation == KeyInterpolation::Smooth};
    if (!settings.clipName.empty()) {
        animation.clipName = settings.clipName;
    }
    RT_TRY(animation.staticPose, applyPoseChanges(getRestPose(settings.options), settings.pose, location));
    std::vector<SplineKey>& keys = animation.keys;
    for (const SparseKey& key : settings.keys) {
        RT_TRY(SplinePose pose, applyPoseChanges(getRestPose(settings.options), key.pose, location));
        keys.push_back({key.frame, std::move(pose)});
    }
    std::ranges::sort(keys, {}, &SplineKey::frame);
    if (const auto duplicate = std::ranges::adjacent_find(keys, {}, &SplineKey::frame); duplicate != keys.end()) {
        return makeError("spline.repeated-key", location, "'keys' has frame {} twice. Remove one.", duplicate->frame);
    }
    return animation;
}

void storeAnimation(const SplineAnimation& animation, SplineSettings& settings) {
    settings.explicitKeys.erase("pose");
    settings.explicitKeys.erase("keys");
    settings.pose = {};
    settings.keys.clear();
    for (const SplineKey& key : animation.keys) {
        // An explicit stretch makes the animation independent of `stretchesByDefault`.
        settings.keys.push_back({key.frame, toSparsePose(key.pose, true)});
    }
    if (animation.keys.empty()) {
        const bool hasRestStretch = animation.staticPose.stretch == getRestPose(settings.options).stretch;
        settings.pose = toSparsePose(animation.staticPose, !hasRestStretch);
        settings.pose.attributes.stretch = hasRestStretch ? 0 : animation.staticPose.stretch;
    }
}

}  // namespace rigtailor::spline
