#include "core/source/repair/ValveAxes.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/humanoid/Alignment.h"

#include <algorithm>
#include <format>

namespace rigtailor::source {
namespace {

using namespace humanoid;

constexpr double maxLimbRollRadians = toRadians(44.0);

/// The roles that both skeletons have, so that both are measured between the same joints. Joints are indexed by role.
struct PairedSkeletons {
    HumanoidMap map;
    PerRole<BoneIndex> stockBones;
    JointPositions stock = JointPositions(roleCount, Vector3f::Zero());
    JointPositions model = JointPositions(roleCount, Vector3f::Zero());
};

PairedSkeletons pairSkeletons(const studio::StudioSkeleton& stock, std::span<const Isometry3d> stockFromBone,
                              const JointPositionMap& joints) {
    PairedSkeletons skeletons;
    for (const Role role : getAllRoles()) {
        const std::string name = getValveBoneName(role);
        const BoneIndex bone = skeletons.stockBones[role] = studio::findBone(stock, name).value_or(noBone);
        if (const auto joint = joints.find(toLowerCase(name)); bone != noBone && joint != joints.end()) {
            const int index = skeletons.map[role] = static_cast<int>(role);
            skeletons.stock[index] = stockFromBone[bone].translation().cast<float>();
            skeletons.model[index] = joint->second.cast<float>();
        }
    }
    return skeletons;
}

std::array<LimbRoles, 4> listLimbRoles() {
    return {getArmRoles(Side::Left), getArmRoles(Side::Right), getLegRoles(Side::Left), getLegRoles(Side::Right)};
}

RoleRotations computeRoleRotations(const PairedSkeletons& skeletons, std::span<const Isometry3d> stockFromBone) {
    const BodyFrame frame{.up = Vector3f::UnitZ(), .forward = -Vector3f::UnitY()};
    const Quaternionf modelFromBody = frame.modelFromBody();
    LimbOrientations from = measureOrientations(skeletons.stock, skeletons.map, frame);
    LimbOrientations to = measureOrientations(skeletons.model, skeletons.map, frame);
    for (const LimbRoles& limb : listLimbRoles()) {
        if (!skeletons.map.hasRole(limb[0])) {
            continue;
        }
        // The stock limbs are too straight to derive a hinge axis from, so their bones' Z axes are used.
        const Vector3f z = stockFromBone[skeletons.stockBones[limb[0]]].linear().col(2).cast<float>();
        const Vector3f hinge = modelFromBody.conjugate() * z;
        from[limb[0]].rollAxis = from[limb[1]].rollAxis =
            hinge * std::copysign(1.0F, hinge.dot(from[limb[0]].rollAxis));
        // A joint that bends in reverse, like a digitigrade leg, does not determine the roll.
        const Quaternionf swing = computeShortestArc(from[limb[0]].direction, to[limb[0]].direction);
        if ((swing * from[limb[0]].rollAxis).dot(to[limb[0]].rollAxis) < 0) {
            to[limb[0]].rollAxis = to[limb[1]].rollAxis = Vector3f::Zero();
        }
    }
    RoleRotations rotations = computeAlignment(from, to);
    for (Quaternionf& rotation : rotations.values) {
        rotation = modelFromBody * rotation * modelFromBody.conjugate();
    }
    return rotations;
}

Matrix3d clampRoll(const Matrix3d& axes, const Matrix3d& stockAxes) {
    const Eigen::Quaterniond rotation(Matrix3d(stockAxes.transpose() * axes));
    const double roll = std::remainder(2 * std::atan2(rotation.x(), rotation.w()), 2 * std::numbers::pi);
    const double excess = roll - std::clamp(roll, -maxLimbRollRadians, maxLimbRollRadians);
    return axes * Eigen::AngleAxisd(-excess, Vector3d::UnitX()).toRotationMatrix();
}

}  // namespace

std::string getValveBoneName(Role role) {
    using enum Role;
    static const std::map<Role, std::string_view> parts{
        {Hips, "Pelvis"},          {Spine, "Spine"},   {Chest, "Spine2"},          {UpperChest, "Spine4"},
        {Neck, "Neck1"},           {Head, "Head1"},    {LeftShoulder, "Clavicle"}, {LeftUpperArm, "UpperArm"},
        {LeftLowerArm, "Forearm"}, {LeftHand, "Hand"}, {LeftUpperLeg, "Thigh"},    {LeftLowerLeg, "Calf"},
        {LeftFoot, "Foot"},        {LeftToes, "Toe0"}};
    const Side side = getSide(role);
    const char* sidePrefix = side == Side::Left ? "L_" : "R_";
    const std::string prefix = std::format("ValveBiped.Bip01_{}", side == Side::Center ? "" : sidePrefix);
    if (const std::optional<Finger> finger = getFinger(role)) {
        const int joint = static_cast<int>(role) - static_cast<int>(getFingerRole(side, *finger, 0));
        return std::format("{}Finger{}{}", prefix, static_cast<int>(*finger), joint == 0 ? "" : std::to_string(joint));
    }
    const auto part = parts.find(toSide(role, Side::Left));
    return part == parts.end() ? "" : prefix + std::string(part->second);
}

std::vector<Matrix3d> computeValveAxes(const studio::StudioSkeleton& stock, const JointPositionMap& joints) {
    const std::vector<Isometry3d> stockFromBone = studio::toModelSpace(stock);
    const PairedSkeletons skeletons = pairSkeletons(stock, stockFromBone, joints);
    const RoleRotations rotations = computeRoleRotations(skeletons, stockFromBone);
    std::vector<Matrix3d> axes;
    for (BoneIndex bone = 0; bone < std::ssize(stock); ++bone) {
        const auto role =
            std::ranges::find(getAllRoles(), bone, [&](Role other) { return skeletons.stockBones[other]; });
        const Matrix3d stockAxes = stockFromBone[bone].linear();
        if (role != getAllRoles().end()) {
            axes.emplace_back(rotations[*role].cast<double>().normalized() * stockAxes);
        } else if (const BoneIndex parent = stock[bone].parent; parent != noBone) {
            axes.emplace_back(axes[parent] * stock[bone].parentFromBone.linear());
        } else {
            axes.push_back(stockAxes);
        }
    }
    for (const LimbRoles& limb : listLimbRoles()) {
        for (const BoneIndex bone : {skeletons.stockBones[limb[0]], skeletons.stockBones[limb[1]]}) {
            if (bone != noBone) {
                axes[bone] = clampRoll(axes[bone], stockFromBone[bone].linear());
            }
        }
    }
    return axes;
}

}  // namespace rigtailor::source
