#include "core/humanoid/MapChecks.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/humanoid/BodyFrame.h"

#include <ranges>

namespace rigtailor::humanoid {
namespace {

constexpr float minSegmentRatio = 0.6F;
constexpr float maxSegmentRatio = 1.6F;
constexpr float maxHandRatio = 0.75F;
constexpr float collinearRadians = toRadians(15.0F);

class MapValidator {
public:
    MapValidator(const Model& model, const HumanoidMap& map)
        : m_skeleton(model.skeleton), m_map(map),
          m_joints(computeJointPositions(m_skeleton, selectBodyPose(model, map))) {}

    Diagnostics runChecks(MapProfile profile) && {
        checkMissingRoles(profile);
        const auto frame = findBodyFrame(m_skeleton, m_joints, m_map);
        if (frame && frame->isFacingKnown) {
            checkSides(getArmRoles(Side::Left), frame->getLeftAxis());
            checkSides(getLegRoles(Side::Left), frame->getLeftAxis());
        }
        for (const Role role : getAllRoles()) {
            if (m_map.hasRole(role)) {
                checkDuplicateBone(role);
                checkOrder(role);
            }
        }
        for (const Side side : bothSides) {
            checkRatio(getArmRoles(side));
            checkRatio(getLegRoles(side));
            checkHandLength(side);
            checkMidLimb(side);
        }
        std::ranges::stable_sort(m_diagnostics, std::greater{}, &Diagnostic::severity);
        return std::move(m_diagnostics);
    }

private:
    using enum Severity;

    const std::string& getBoneName(Role role) const { return m_skeleton.bones[m_map[role]].name; }
    std::string describeRole(Role role) const { return std::format("{} ('{}')", formatRole(role), getBoneName(role)); }
    const Vector3f& getPosition(Role role) const { return m_joints[m_map[role]]; }
    bool isDescendantOf(Role role, Role upper) const { return m_skeleton.isAncestor(m_map[upper], m_map[role]); }

    float getDistance(Role from, Role to) const { return (getPosition(to) - getPosition(from)).norm(); }

    template <class... Args>
    void addIssue(Severity severity, const char* code, Role role, std::format_string<const Args&...> format,
                  const Args&... args) {
        m_diagnostics.push_back({severity, code, {}, std::format(format, args...), getBoneName(role)});
    }

    void checkMissingRoles(MapProfile profile) {
        const auto labels =
            m_map.findMissingRoles(profile) | std::views::transform(formatRole) | std::ranges::to<std::vector>();
        if (!labels.empty()) {
            m_diagnostics.push_back(makeError("map.missing", {}, "The map has no {}. Choose a bone for {}.",
                                              formatList(labels, roleCount), labels.size() == 1 ? "it" : "each"));
        }
    }

    void checkDuplicateBone(Role role) {
        if (const Role first = *m_map.findRole(m_map[role]); first != role) {
            addIssue(Error, "map.duplicate", role,
                     "'{}' is both the {} and the {}. Clear one of them, or give it another bone.", getBoneName(role),
                     formatRole(first), formatRole(role));
        }
    }

    /// Limbs may cross in a pose, so a descendant of a joint that passed this check is not tested.
    void checkSides(const LimbRoles& leftLimb, const Vector3f& left) {
        for (const Role role : leftLimb) {
            const Role mirror = getMirrorRole(role);
            const Role ancestor = *getParentRole(role);
            const bool isAttached = role != leftLimb[0] &&
                                    (isDescendantOf(role, ancestor) || isDescendantOf(mirror, getMirrorRole(ancestor)));
            if (m_map.hasRole(role) && m_map.hasRole(mirror) && !isAttached &&
                (getPosition(role) - getPosition(mirror)).dot(left) < 0) {
                addIssue(Error, "map.side", role,
                         "The {} lies to the right of the {}, based on the feet and knees. Swap them.",
                         describeRole(role), describeRole(mirror));
                return;
            }
        }
    }

    void checkOrder(Role role) {
        const auto parent = m_map.findMappedParent(role);
        for (auto ancestor = parent; ancestor; ancestor = m_map.findMappedParent(*ancestor)) {
            if (isDescendantOf(*ancestor, role)) {
                addIssue(Error, "map.order", role,
                         "The {} is a descendant of the {}, but must be its ancestor. Swap or reassign them.",
                         describeRole(*ancestor), describeRole(role));
                return;
            }
        }
        if (parent && m_map[*parent] != m_map[role] && !isDescendantOf(role, *parent)) {
            addIssue(Warning, "map.order", role,
                     "The {} is not a descendant of the {}. Some rigs are built this way; check that it is the "
                     "correct bone, as other programs may not move the two together.",
                     describeRole(role), describeRole(*parent));
        }
    }

    void checkRatio(const LimbRoles& limb) {
        if (!m_map.hasRoles(limb)) {
            return;
        }
        const float upper = getDistance(limb[0], limb[1]);
        const float lower = getDistance(limb[1], limb[2]);
        if (lower < minSegmentRatio * upper || lower > maxSegmentRatio * upper) {
            addIssue(Warning, "map.ratio", limb[1],
                     "The {} makes up {:.0f}% of its limb, where about half is usual. Check whether "
                     "the limb starts one joint too high or too low.",
                     describeRole(limb[1]), 100 * lower / (upper + lower));
        }
    }

    void checkHandLength(Side side) {
        const LimbRoles arm = getArmRoles(side);
        if (!m_map.hasRoles(arm)) {
            return;
        }
        float handLength = 0;
        for (const Role role : getAllRoles()) {
            if (getFinger(role) && getSide(role) == side && m_map.hasRole(role)) {
                handLength = std::max(handLength, getDistance(arm[2], role));
            }
        }
        const float armLength = getDistance(arm[0], arm[1]) + getDistance(arm[1], arm[2]);
        if (handLength > maxHandRatio * armLength) {
            addIssue(Warning, "map.long-hand", arm[2],
                     "From the {} to the fingertips is over three quarters of the arm's length. Check "
                     "whether that bone is the forearm.",
                     describeRole(arm[2]));
        }
    }

    void checkMidLimb(Side side) {
        const LimbRoles arm = getArmRoles(side);
        const BoneIndex parent = m_map.hasRole(arm[0]) ? m_skeleton.bones[m_map[arm[0]]].parent : noBone;
        if (parent == noBone || m_map.findRole(parent) || !m_map.hasRole(arm[1])) {
            return;
        }
        const Vector3f segment = getPosition(arm[0]) - m_joints[parent];
        const Vector3f upperArm = getPosition(arm[1]) - getPosition(arm[0]);
        if (segment.norm() > 0.05F * upperArm.norm() && computeAngle(segment, upperArm) < collinearRadians) {
            addIssue(Warning, "map.mid-limb", arm[0],
                     "The {} is collinear with its parent '{}', which has no role. It may be a twist "
                     "bone; try the parent.",
                     describeRole(arm[0]), m_skeleton.bones[parent].name);
        }
    }

    const Skeleton& m_skeleton;
    const HumanoidMap& m_map;
    JointPositions m_joints;
    Diagnostics m_diagnostics;
};

}  // namespace

Diagnostics checkMap(const Model& model, const HumanoidMap& map, MapProfile profile) {
    return MapValidator(model, map).runChecks(profile);
}

}  // namespace rigtailor::humanoid
