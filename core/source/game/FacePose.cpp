#include "core/source/game/FacePose.h"

#include "core/base/Numbers.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::source {
namespace {

/// Returns the height of `eyelid` above the eyeball's center. The eyelid follows the gaze.
double computeEyelidHeight(const mdl::Eyeball& eyeball, const mdl::Eyelid& eyelid, const Matrix3d& gaze,
                           std::span<const double> flexValues) {
    double angle = 0;
    for (const auto [flex, height] : std::views::zip(eyelid.controlFlexes, eyelid.heights)) {
        angle += flexValues[flex] * std::asin(std::clamp(height / std::max(eyeball.radius, 1e-6), -1.0, 1.0));
    }
    return eyeball.radius * eyeball.up.dot(std::sin(angle) * gaze.col(1) + std::cos(angle) * gaze.col(2));
}

}  // namespace

std::vector<std::vector<float>> computeFlexWeights(const mdl::ModelAppearance& appearance,
                                                   const mdl::FlexValues& values) {
    std::vector<double> flexValues = mdl::evaluateFlexRules(appearance.flexRules, values);
    for (const mdl::Eyeball& eyeball : appearance.eyeballs) {
        const Matrix3d gaze = computeGazeAxes(eyeball, appearance.flexRules, values);
        for (const mdl::Eyelid& eyelid : eyeball.eyelids) {
            flexValues[eyelid.flex] = computeEyelidHeight(eyeball, eyelid, gaze, flexValues);
        }
    }
    std::vector<std::vector<float>> weights;
    for (const std::vector<mdl::FlexStage>& stages : appearance.flexStages) {
        std::vector<float>& meshWeights = weights.emplace_back();
        for (const mdl::FlexStage& stage : stages) {
            meshWeights.push_back(static_cast<float>(mdl::evaluateRamp(stage.ramp, flexValues[stage.flex])));
        }
    }
    return weights;
}

Matrix3d computeGazeAxes(const mdl::Eyeball& eyeball, const mdl::FlexRules& rules, const mdl::FlexValues& values) {
    const auto getRadians = [&](std::string_view name) {
        const int index = rules.findController(name);
        return index < 0
                   ? 0
                   : toRadians(std::clamp(mdl::getControllerValue(rules.controllers[index], values), -80.0, 80.0));
    };
    const double pitch = getRadians("eyes_updown");
    const double yaw = getRadians("eyes_rightleft") - std::atan(eyeball.outwardSlope);
    const Vector3d left = eyeball.up.cross(eyeball.forward);
    const Vector3d forward =
        (std::cos(pitch) * (std::cos(yaw) * eyeball.forward + std::sin(yaw) * left) - std::sin(pitch) * eyeball.up)
            .normalized();
    const Vector3d right = forward.cross(eyeball.up).normalized();
    Matrix3d axes;
    axes << right, right.cross(forward), forward;
    return axes;
}

}  // namespace rigtailor::source
