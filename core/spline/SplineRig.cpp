#include "core/spline/SplineRig.h"

#include "core/spline/SparsePoses.h"

namespace rigtailor::spline {
namespace {

/// Calls `modify` on every pose of `animation`, and returns whether any call returned true.
bool modifyEachPose(SplineAnimation& animation, const auto& modify) {
    bool hasChanged = modify(animation.staticPose);
    for (SplineKey& key : animation.keys) {
        hasChanged = modify(key.pose) || hasChanged;
    }
    return hasChanged;
}

/// Truncates `controls` to `count`, and returns whether a removed control was posed.
bool truncateControls(std::vector<ControlPose>& controls, size_t count) {
    bool wasPosed = false;
    for (; controls.size() > count; controls.pop_back()) {
        wasPosed = wasPosed || controls.back() != ControlPose();
    }
    return wasPosed;
}

}  // namespace

size_t SplineRig::getControlCount(ControlKind kind) const {
    if (kind == ControlKind::Tweak) {
        return options.tweakers == Tweakers::Off ? 0 : joints.size();
    }
    return kind == ControlKind::Fk ? fk.size() : ik.size();
}

std::string SplineRig::getControlName(ControlKind kind, size_t index) const {
    return std::format("{}_{}{}", chain.namePrefix, getControlKey(kind), index);
}

std::string SplineRig::getJointName(size_t index) const {
    return std::format("{}_joint{}", chain.namePrefix, index);
}

Result<AnimatedSpline> buildAnimatedSpline(SplineSettings settings, const Skeleton* skeleton,
                                           const SourceLocation& location, Diagnostics& diagnostics) {
    RT_CHECK(validateSplineSettings(settings, location, diagnostics));
    RT_TRY(SplineAnimation animation, expandAnimation(settings, location));
    RT_TRY(SplineRig rig, buildSplineRig(settings.options, skeleton, location, diagnostics));
    return AnimatedSpline{std::move(settings), std::move(animation), std::move(rig)};
}

Status checkControlIndices(const SplineRig& rig, const SplineAnimation& animation, const SourceLocation& location) {
    const auto checkPose = [&](const SplinePose& pose, const std::string& poseLabel) -> Status {
        for (const ControlKind kind : controlKinds) {
            const size_t count = rig.getControlCount(kind);
            if (pose.controls[kind].size() > count) {
                return makeError("spline.bad-index", location, "'{}' of {} has index {}, but {}.", getControlKey(kind),
                                 poseLabel, pose.controls[kind].size() - 1,
                                 count == 0 ? "'tweakers' is off" : std::format("it must be from 0 to {}", count - 1));
            }
        }
        return {};
    };
    for (const SplineKey& key : animation.keys) {
        RT_CHECK(checkPose(key.pose, std::format("the key at frame {}", key.frame)));
    }
    return checkPose(animation.staticPose, "the pose");
}

bool remapTipPoses(const SplineRig& rig, size_t oldCount, SplineAnimation& animation) {
    return modifyEachPose(animation, [&](SplinePose& pose) {
        const ControlPose tip = pose.getControl(ControlKind::Ik, oldCount - 1);
        std::vector<ControlPose>& controls = pose.controls.ik;
        controls.resize(oldCount - 1);
        const bool hasDropped = truncateControls(controls, rig.ik.size() - 1);
        pose.editControl(ControlKind::Ik, rig.ik.size() - 1) = tip;
        return hasDropped;
    });
}

bool removeMissingControls(const SplineRig& rig, SplineAnimation& animation) {
    return modifyEachPose(animation, [&](SplinePose& pose) {
        bool hasDropped = false;
        for (const ControlKind kind : controlKinds) {
            hasDropped = truncateControls(pose.controls[kind], rig.getControlCount(kind)) || hasDropped;
        }
        return hasDropped;
    });
}

}  // namespace rigtailor::spline
