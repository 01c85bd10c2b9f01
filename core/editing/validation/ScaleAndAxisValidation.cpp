#include "core/editing/validation/ScaleAndAxisValidation.h"

#include "core/humanoid/BodyFrame.h"
#include "core/math/RotationMath.h"
#include "core/model/Skinning.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

using humanoid::Role;

constexpr float minHumanoidHeight = 0.3F;
constexpr float maxHumanoidHeight = 5;

/// Returns the vector from the midpoint of the feet to the head joint.
Vector3f computeBodyVector(const humanoid::JointPositions& joints, const humanoid::HumanoidMap& map) {
    return joints[map[Role::Head]] - (joints[map[Role::LeftFoot]] + joints[map[Role::RightFoot]]) / 2;
}

/// A hunched character passes by its legs, and a seated one by its torso.
bool isUprightPose(const Skeleton& skeleton, const Pose& pose, const humanoid::HumanoidMap& map) {
    const humanoid::JointPositions joints = humanoid::computeJointPositions(skeleton, pose);
    const Vector3f torso = joints[map[Role::Head]] - joints[map[Role::Hips]];
    return std::max(torso.normalized().y(), computeBodyVector(joints, map).normalized().y()) > 0.5F;
}

/// Whether the model stands in its saved pose or throughout its first clip. Rotating it would then break that pose.
bool isDisplayedUpright(const Model& model, const humanoid::HumanoidMap& map) {
    const auto isUpright = [&](const Pose& pose) { return isUprightPose(model.skeleton, pose, map); };
    const std::vector<Pose> poses = humanoid::getCandidatePoses(model);
    const auto clipPoses = std::span(poses).subspan(2);
    return isUpright(model.skeleton.nodePose) || (!clipPoses.empty() && std::ranges::all_of(clipPoses, isUpright));
}

/// Returns the multiples of 90 degrees about X, then Y, then Z that best make `frame` stand and face +Z.
Vector3f findStandingRotation(const humanoid::BodyFrame& frame) {
    constexpr std::array angles{0.0F, 90.0F, -90.0F, 180.0F};
    Vector3f bestAngles = Vector3f::Zero();
    float bestScore = std::numeric_limits<float>::lowest();
    for (const auto [z, y, x] : std::views::cartesian_product(angles, angles, angles)) {
        const Quaternionf rotation = makeAxisRotation(z, Vector3f::UnitZ()) * makeAxisRotation(y, Vector3f::UnitY()) *
                                     makeAxisRotation(x, Vector3f::UnitX());
        if (const float score = 4 * (rotation * frame.up).y() + (rotation * frame.forward).z();
            score > bestScore + 1e-3F) {
            bestScore = score;
            bestAngles = Vector3f(x, y, z);
        }
    }
    return bestAngles;
}

/// Returns the extent of the meshes along `up`, unless it is implausible for the skeleton, as with scenery.
float measureHumanoidHeight(const RigReport& report, const Vector3f& up, float bodyLength) {
    const AlignedBox3f bounds = computePosedBounds(report.model, report.surface.modelFromBone);
    Eigen::Index axis = 0;
    up.cwiseAbs().maxCoeff(&axis);
    const float height = bounds.sizes()[axis];
    return height > 0.8F * bodyLength && height < 5 * bodyLength ? height : 1.2F * bodyLength;
}

void reportOddSize(RigReport& report, const humanoid::JointPositions& joints, const Vector3f& up) {
    const float bodyLength = computeBodyVector(joints, report.map).norm();
    const float height = measureHumanoidHeight(report, up, bodyLength);
    if (!std::isnormal(height) || (height >= minHumanoidHeight && height <= maxHumanoidHeight)) {
        return;
    }
    // A saved pose at another scale is the size that other programs show.
    const Skeleton& skeleton = report.model.skeleton;
    const float savedLength =
        computeBodyVector(humanoid::computeJointPositions(skeleton, skeleton.nodePose), report.map).norm();
    const float savedHeight = height * savedLength / bodyLength;
    const bool isRescaled = std::max(savedLength / bodyLength, bodyLength / savedLength) > 4;
    if (isRescaled && savedHeight >= minHumanoidHeight && savedHeight <= maxHumanoidHeight) {
        return;
    }
    constexpr std::array<double, 8> unitFactors{10, 39.37, 100, 1000, 0.1, 1 / 39.37, 0.01, 0.001};
    const double factor =
        std::ranges::min(unitFactors, {}, [&](double value) { return std::abs(value * height - 1.7); });
    const bool isSmall = height < minHumanoidHeight;
    Diagnostic diagnostic = makeInfo(
        "rig.odd-size", report.location,
        "The character is very {}: {:.{}f} m tall. If that is unintended, Fix scales it by {:.4g}, to {:.2f} m.",
        isSmall ? "small" : "large", height, isSmall ? 3 : 1, factor, factor * height);
    diagnostic.repair = makeAutomaticRepair(std::format("Scale by {:.4g}", factor),
                                            {Edit{.type = EditType::Transform, .scale = static_cast<float>(factor)}});
    report.diagnostics.push_back(std::move(diagnostic));
}

}  // namespace

void validateScaleAndUpAxis(RigReport& report) {
    const Skeleton& skeleton = report.model.skeleton;
    if (!report.map.hasRoles(std::array{Role::Hips, Role::Head, Role::LeftFoot, Role::RightFoot})) {
        return;
    }
    const humanoid::JointPositions joints = humanoid::computeJointPositions(skeleton, skeleton.bindPose);
    const std::optional<humanoid::BodyFrame> frame = humanoid::findBodyFrame(skeleton, joints, report.map);
    if (!frame) {
        return;
    }
    reportOddSize(report, joints, frame->up);
    if (isUprightPose(skeleton, skeleton.bindPose, report.map) || isDisplayedUpright(report.model, report.map)) {
        return;
    }
    if (const Vector3f angles = findStandingRotation(*frame); angles.x() != 0 || angles.z() != 0) {
        Diagnostic diagnostic = makeInfo("rig.lying-down", report.location,
                                         "The character does not stand in its bind pose: its head is not above its "
                                         "hips. If that is unintended, Fix rotates it to stand and face +Z.");
        diagnostic.repair =
            makeAutomaticRepair("Rotate upright", {Edit{.type = EditType::Transform, .rotationDegrees = angles}});
        report.diagnostics.push_back(std::move(diagnostic));
    }
}

}  // namespace rigtailor::editing
