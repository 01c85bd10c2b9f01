#include "core/source/port/CoreBones.h"

#include "core/base/Text.h"
#include "core/source/References.h"
#include "core/source/game/GameRig.h"
#include "core/source/repair/ValveAxes.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace humanoid;

/// Returns the mapped spine and the other weighted bones between the hips and the arm-head branch, lowest first.
std::vector<BoneIndex> findSpineBones(const Skeleton& skeleton, const HumanoidMap& map, const SourceBody& body) {
    std::vector<BoneIndex> spine;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const std::optional<Role> role = map.findRole(bone);
        const bool isMapped = role == Role::Spine || role == Role::Chest || role == Role::UpperChest;
        if (isMapped ||
            (!role && body.skinWeights[bone] > 0 && skeleton.isAncestor(map[Role::Hips], bone) &&
             skeleton.isAncestor(bone, map[Role::Head]) && skeleton.isAncestor(bone, map[Role::LeftUpperArm]))) {
            spine.push_back(bone);
        }
    }
    const auto isBelow = [&](BoneIndex lower, BoneIndex upper) { return skeleton.isAncestor(lower, upper); };
    if (std::ranges::adjacent_find(spine, std::not_fn(isBelow)) != spine.end()) {
        std::ranges::stable_sort(spine, {}, [&](BoneIndex bone) { return body.getJointPosition(bone).z(); });
    }
    return spine;
}

/// All member vectors are indexed by stock bone.
class CoreBoneBuilder {
public:
    CoreBoneBuilder(const SourceBody& body, const studio::StudioSkeleton& stock)
        : m_body(body), m_stock(stock), m_stockFromBone(studio::toModelSpace(stock)), m_sources(stock.size(), noBone),
          m_positions(stock.size()) {}

    void assignMappedJoints(const HumanoidMap& map, const std::vector<BoneIndex>& spine) {
        for (const Role role : getAllRoles()) {
            if (const auto bone = studio::findBone(m_stock, getValveBoneName(role))) {
                m_sources[*bone] = map[role];
            }
        }
        const size_t count = spine.size();
        m_sources[findBipedBone(m_stock, "Spine")] = count >= 2 ? spine.front() : noBone;
        m_sources[findBipedBone(m_stock, "Spine1")] = count >= 4 ? spine[count / 3] : noBone;
        m_sources[findBipedBone(m_stock, "Spine2")] = count >= 3 ? spine[2 * (count - 1) / 3] : noBone;
        m_sources[findBipedBone(m_stock, "Spine4")] = spine.back();
        for (size_t bone = 0; bone < m_stock.size(); ++bone) {
            if (m_sources[bone] != noBone) {
                m_positions[bone] = m_body.getJointPosition(m_sources[bone]);
            }
        }
        m_positions[getStockBone(Role::Hips)] =
            (getPosition(Role::LeftUpperLeg) + getPosition(Role::RightUpperLeg)) / 2;
    }

    /// Generated bones are unweighted, so each is positioned near its child joint to minimize its displacement.
    void generateMissingJoints() {
        const double legScale =
            getPosition(Role::LeftUpperLeg).z() / getStockPosition(getStockBone(Role::LeftUpperLeg)).z();
        setDefaultPosition(Role::Neck, 0.8 * getPosition(Role::Head) + 0.2 * getPosition(Role::UpperChest));
        const Vector3d shoulderCenter = (getPosition(Role::LeftUpperArm) + getPosition(Role::RightUpperArm)) / 2;
        for (const Side side : bothSides) {
            setDefaultPosition(toSide(Role::LeftShoulder, side),
                               (shoulderCenter + getPosition(getArmRoles(side)[0])) / 2);
            const Role foot = getLegRoles(side)[2];
            const Role toes = toSide(Role::LeftToes, side);
            Vector3d ball = getPosition(foot) +
                            legScale * (getStockPosition(getStockBone(toes)) - getStockPosition(getStockBone(foot)));
            ball.z() = std::min(getPosition(foot).z(), legScale * getStockPosition(getStockBone(toes)).z());
            setDefaultPosition(toes, ball);
        }
        for (BoneIndex bone = 0; bone < std::ssize(m_stock); ++bone) {
            if (m_positions[bone]) {
                interpolateAncestors(bone);
            }
        }
    }

    std::vector<PortBone> buildBones() const {
        const std::vector<Matrix3d> axes = computeValveAxes(m_stock, extrapolateFingerJoints());
        std::vector<PortBone> result;
        std::vector<BoneIndex> indices(m_stock.size(), noBone);
        for (size_t index = 0; index < m_stock.size(); ++index) {
            const studio::StudioBone& stock = m_stock[index];
            PortBone bone{stock.name, stock.parent == noBone ? noBone : indices[stock.parent], Isometry3d(axes[index]),
                          m_sources[index]};
            if (m_positions[index]) {
                bone.modelFromBone.translation() = *m_positions[index];
            } else if (!isCoreBone(stock.name) && bone.parent != noBone) {
                // An attachment bone: the animations always override it with the stock offset.
                bone.modelFromBone = result[bone.parent].modelFromBone * stock.parentFromBone;
            } else {
                continue;
            }
            indices[index] = static_cast<BoneIndex>(result.size());
            result.push_back(std::move(bone));
        }
        return result;
    }

private:
    BoneIndex getStockBone(Role role) const { return *studio::findBone(m_stock, getValveBoneName(role)); }
    const Vector3d& getPosition(Role role) const { return *m_positions[getStockBone(role)]; }
    Vector3d getStockPosition(BoneIndex bone) const { return m_stockFromBone[bone].translation(); }

    void setDefaultPosition(Role role, const Vector3d& position) {
        m_positions[getStockBone(role)] = m_positions[getStockBone(role)].value_or(position);
    }

    /// Positions the missing ancestors of `bone` on the line to its nearest positioned one, at the stock length ratios.
    void interpolateAncestors(BoneIndex bone) {
        std::vector<std::pair<BoneIndex, double>> missingBones;
        double length = m_stock[bone].parentFromBone.translation().norm();
        BoneIndex ancestor = m_stock[bone].parent;
        for (; ancestor != noBone && !m_positions[ancestor]; ancestor = m_stock[ancestor].parent) {
            missingBones.emplace_back(ancestor, length);
            length += m_stock[ancestor].parentFromBone.translation().norm();
        }
        for (const auto& [missingBone, distance] : missingBones) {
            m_positions[missingBone] =
                *m_positions[bone] + (*m_positions[ancestor] - *m_positions[bone]) * distance / length;
        }
    }

    /// A finger with fewer than three joints is extended in a straight line, without the stock finger's curl.
    JointPositionMap extrapolateFingerJoints() const {
        JointPositionMap joints;
        for (size_t bone = 0; bone < m_stock.size(); ++bone) {
            if (m_positions[bone]) {
                joints[toLowerCase(m_stock[bone].name)] = *m_positions[bone];
            }
        }
        for (const Side side : bothSides) {
            for (const Finger finger : allFingers) {
                const BoneIndex first = getStockBone(getFingerRole(side, finger, 0));
                if (!m_positions[first]) {
                    continue;
                }
                const auto getKey = [&](int joint) {
                    return toLowerCase(getValveBoneName(getFingerRole(side, finger, joint)));
                };
                if (!joints.contains(getKey(1))) {
                    joints[getKey(1)] = m_body.skinCentroids[m_sources[first]];
                }
                joints.try_emplace(getKey(2), 2 * joints[getKey(1)] - *m_positions[first]);
            }
        }
        return joints;
    }

    const SourceBody& m_body;
    const studio::StudioSkeleton& m_stock;
    std::vector<Isometry3d> m_stockFromBone;
    std::vector<BoneIndex> m_sources;
    std::vector<std::optional<Vector3d>> m_positions;
};

}  // namespace

std::vector<PortBone> buildCoreBones(const Skeleton& skeleton, const HumanoidMap& map, const SourceBody& body,
                                     const studio::StudioSkeleton& stock) {
    CoreBoneBuilder builder(body, stock);
    builder.assignMappedJoints(map, findSpineBones(skeleton, map, body));
    builder.generateMissingJoints();
    return builder.buildBones();
}

BoneIndex findCoreBone(std::span<const PortBone> bones, std::string_view shortName) {
    const auto found = std::ranges::find_if(
        bones, [&](const PortBone& bone) { return getShortBoneName(bone.name) == shortName && isCoreBone(bone.name); });
    return found == bones.end() ? noBone : static_cast<BoneIndex>(found - bones.begin());
}

double computeSkeletonMismatch(const HumanoidMap& map, const SourceBody& body, const studio::StudioSkeleton& stock) {
    using enum Role;
    const std::vector<Isometry3d> stockFromBone = studio::toModelSpace(stock);
    const auto getStockJoint = [&](Role role) {
        return Vector3d(stockFromBone[*studio::findBone(stock, getValveBoneName(role))].translation());
    };
    double mismatch = 0;
    for (const auto& [from, to] : {std::pair{LeftUpperLeg, RightUpperLeg},
                                   {LeftUpperArm, RightUpperArm},
                                   {LeftUpperLeg, LeftUpperArm},
                                   {LeftUpperArm, LeftLowerArm},
                                   {LeftLowerArm, LeftHand},
                                   {LeftUpperLeg, LeftLowerLeg},
                                   {LeftLowerLeg, LeftFoot}}) {
        mismatch += std::abs((body.getJointPosition(map[to]) - body.getJointPosition(map[from])).norm() -
                             (getStockJoint(to) - getStockJoint(from)).norm());
    }
    return mismatch;
}

}  // namespace rigtailor::source
