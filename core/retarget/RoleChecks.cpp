#include "core/retarget/RoleChecks.h"

#include "core/humanoid/matching/NameFeatures.h"

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

constexpr float jointBendRadians = toRadians(35.0F);

class RoleChecker {
public:
    RoleChecker(const RetargetRig& rig, const RestSkin& skin)
        : m_rig(rig), m_skeleton(rig.skeleton()), m_map(rig.map), m_skin(skin),
          m_children(m_skeleton.buildChildLists()), m_names(parseBoneNames(m_skeleton)) {}

    Diagnostics runChecks() && {
        checkHips();
        checkSkin(Role::Head);
        checkHeadSkin();
        checkNeck();
        for (int limb = 0; limb < limbCount; ++limb) {
            const LimbRoles roles = getLimbRoles(limb);
            for (const int segment : {0, 1}) {
                checkSkin(roles[segment]);
                checkSkippedJoints(roles[segment], roles[segment + 1]);
            }
            if (limb < firstLeg) {
                checkClavicle(roles);
            }
        }
        for (const Role role : getAllRoles()) {
            if (m_map.hasRole(role) && !getFinger(role) && (role == Role::Neck || !isAncestorRole(role, Role::Head))) {
                checkDescendants(role);
                checkName(role);
            }
        }
        for (const Side side : bothSides) {
            checkFingers(side);
        }
        return std::move(m_warnings);
    }

private:
    const std::string& getBoneName(BoneIndex bone) const { return m_skeleton.bones[bone].name; }

    void addWarning(const char* code, Role role, const std::string& reason) {
        if (!std::exchange(m_hasWarning[role], true)) {
            const std::string& name = getBoneName(m_map[role]);
            m_warnings.push_back(
                makeWarning(code, {}, "The {} ('{}') {}", formatRole(role), name, reason).attachBone(name));
        }
    }

    void suggestBone(const char* code, Role role, std::string_view reason, BoneIndex suggestion) {
        addWarning(code, role,
                   std::format("{}. Check whether '{}' is the {}.", reason, getBoneName(suggestion), formatRole(role)));
    }

    void checkSkin(Role role) {
        if (m_skin.hasVertices() && !m_skin.isDeforming(m_map[role])) {
            addWarning("retarget.moves-no-skin", role,
                       "moves no part of the mesh. It may be a control or an end marker; choose the bone that the skin "
                       "follows.");
        }
    }

    /// Checks that the hips role is not mapped to a floor-level root bone, which does not rotate with the pelvis.
    void checkHips() {
        const Vector3f center = m_rig.getHipCenter(m_rig.modelFromRestBone);
        const float maxDistance = 0.5F * m_rig.hipHeight;
        const auto isFar = [&](BoneIndex bone) { return (m_rig.getRestJoint(bone) - center).norm() > maxDistance; };
        BoneIndex commonAncestor = m_skeleton.bones[m_map[Role::LeftUpperLeg]].parent;
        while (commonAncestor != noBone && !m_skeleton.isAncestor(commonAncestor, m_map[Role::RightUpperLeg])) {
            commonAncestor = m_skeleton.bones[commonAncestor].parent;
        }
        if (commonAncestor != noBone && isFar(m_map[Role::Hips]) && !isFar(commonAncestor)) {
            suggestBone("retarget.wrong-bone", Role::Hips, "is far from the hip joints", commonAncestor);
        }
    }

    void checkHeadSkin() {
        const std::vector<BoneIndex>& children = m_children[m_map[Role::Head]];
        if (children.size() != 1 || m_map.findRole(children[0]) || m_names[children[0]].isHelper() ||
            m_names[m_map[Role::Head]].getMatchScore(BodyPart::Head) > 0.9F) {
            return;
        }
        if (m_skin.getVertexCount(children[0]) > 2 * m_skin.getVertexCount(m_map[Role::Head])) {
            suggestBone("retarget.wrong-bone", Role::Head, "has far fewer vertices than its child bone", children[0]);
        }
    }

    void checkNeck() {
        if (!m_map.hasRole(Role::Neck) || m_names[m_map[Role::Neck]].matchesPart(BodyPart::Neck) ||
            !m_skeleton.isAncestor(m_map[Role::Neck], m_map[Role::LeftUpperArm])) {
            return;
        }
        const std::vector<BoneIndex> neckBones = findBonesBetween(Role::Neck, Role::Head);
        const auto lowest = std::find_if(neckBones.rbegin(), neckBones.rend(), [&](BoneIndex bone) {
            return !m_skeleton.isAncestor(bone, m_map[Role::LeftUpperArm]);
        });
        if (lowest != neckBones.rend()) {
            suggestBone("retarget.wrong-bone", Role::Neck, "is an ancestor of the arms, as a chest is", *lowest);
        }
    }

    /// Reports at most one warning per hand, because one mapping error offsets all the following fingers.
    void checkFingers(Side side) {
        const BoneIndex hand = m_map[toSide(Role::LeftHand, side)];
        const size_t initialCount = m_warnings.size();
        for (const Finger finger : allFingers) {
            const Role role = getFingerRole(side, finger, 0);
            if (!m_map.hasRole(role) || !m_skeleton.isAncestor(hand, m_map[role]) || m_warnings.size() > initialCount) {
                continue;
            }
            std::vector<BoneIndex> others;
            for (BoneIndex bone = hand + 1; bone < m_skeleton.size(); ++bone) {
                if (m_skeleton.isAncestor(hand, bone) && !m_names[bone].isMetacarpal) {
                    others.push_back(bone);
                }
            }
            if (m_names[m_map[role]].getMatchScore(getBodyPart(finger)) < 0) {
                suggestBoneByName(role, getBodyPart(finger), others);
                checkSwappedFinger(side, finger);
            }
            const BoneIndex parent = m_skeleton.bones[m_map[role]].parent;
            const auto getReach = [&](BoneIndex bone) {
                return (m_rig.getRestJoint(bone) - m_rig.getRestJoint(hand)).norm();
            };
            const bool isKnuckle = finger == Finger::Thumb ? m_names[parent].matchesPart(BodyPart::Thumb)
                                                           : getReach(parent) > 0.6F * getReach(m_map[role]);
            if (!m_map.hasRole(getFingerRole(side, finger, jointsPerFinger - 1)) && !m_map.findRole(parent) &&
                isKnuckle && m_children[parent].size() == 1) {
                suggestBone("retarget.skipped-joint", role, "is not the first joint of its finger", parent);
            }
        }
    }

    /// Checks `finger` by bone name, since positions do not determine the order of coincident or arc-shaped knuckles.
    void checkSwappedFinger(Side side, Finger finger) {
        for (const Finger other : allFingers) {
            const BoneIndex bone = m_map[getFingerRole(side, other, 0)];
            if (other != finger && bone != noBone && m_names[bone].matchesPart(getBodyPart(finger))) {
                suggestBone("retarget.finger-order", getFingerRole(side, finger, 0), "is named as another finger",
                            bone);
            }
        }
    }

    /// Checks that only twist bones (collinear, without finger chains) lie between `upper` and `lower`.
    void checkSkippedJoints(Role upper, Role lower) {
        const float length = m_rig.getRestOffset(upper, lower).norm();
        for (const BoneIndex bone : findBonesBetween(upper, lower)) {
            const Vector3f before = m_rig.getRestJoint(bone) - m_rig.getRestPosition(upper);
            const Vector3f after = m_rig.getRestPosition(lower) - m_rig.getRestJoint(bone);
            const bool isBent =
                std::min(before.norm(), after.norm()) > 0.1F * length && computeAngle(before, after) > jointBendRadians;
            const auto chainCount =
                std::ranges::count_if(m_children[bone], [&](BoneIndex child) { return !m_children[child].empty(); });
            if (isBent || chainCount >= 3) {
                suggestBone("retarget.skipped-joint", before.norm() < after.norm() ? upper : lower,
                            "is next to a bone without a role that looks like a joint of its own", bone);
            }
        }
    }

    /// Checks for a clavicle mapped as part of `arm`. In a T-pose it is collinear, but starts near the midline.
    void checkClavicle(const LimbRoles& arm) {
        const std::vector<BoneIndex> between = findBonesBetween(arm[0], arm[1]);
        if (between.empty() || m_map.hasRole(*getParentRole(arm[0])) || m_names[between.back()].isTwist) {
            return;
        }
        const Vector3f head = m_rig.getRestPosition(Role::Head);
        const auto getLateralOffset = [&](BoneIndex bone) {
            return std::abs((m_rig.getRestJoint(bone) - head).dot(m_rig.rest.frame.getLeftAxis()));
        };
        if (getLateralOffset(m_map[arm[0]]) < 0.45F * getLateralOffset(between.back())) {
            suggestBone("retarget.skipped-joint", arm[0], "starts near the middle of the body, as a collarbone does",
                        between.back());
        }
    }

    /// Returns the bones between `upper` and `lower`, ordered from child to parent.
    std::vector<BoneIndex> findBonesBetween(Role upper, Role lower) const {
        std::vector<BoneIndex> bones;
        for (BoneIndex bone = m_skeleton.bones[m_map[lower]].parent; m_skeleton.isAncestor(m_map[upper], bone);
             bone = m_skeleton.bones[bone].parent) {
            bones.push_back(bone);
        }
        return bones;
    }

    /// Checks the descendants of the bone of `role`. The neck is exempt, because a Biped's arms descend from it.
    void checkDescendants(Role role) {
        for (const Role other :
             {Role::Head, Role::LeftUpperArm, Role::RightUpperArm, Role::LeftUpperLeg, Role::RightUpperLeg}) {
            if (role != Role::Neck && !isAncestorRole(role, other) &&
                m_skeleton.isAncestor(m_map[role], m_map[other])) {
                addWarning("retarget.wrong-bone", role,
                           "is an ancestor of the " + formatRole(other) +
                               ", so it is part of the torso. Choose one of its descendants.");
            }
        }
    }

    /// Reports a name mismatch for `role` only if an adjacent, unmapped bone has the expected name.
    void checkName(Role role) {
        const BoneIndex bone = m_map[role];
        const BodyPart part = getBodyPart(role);
        const NameFeatures& name = m_names[bone];
        if (!name.isTip && !name.isAccessory && !name.isTwist &&
            (name.word == nullptr || name.getMatchScore(part) > 0)) {
            return;
        }
        std::vector<BoneIndex> neighbors = m_children[bone];
        if (const BoneIndex parent = m_skeleton.bones[bone].parent; parent != noBone) {
            neighbors.push_back(parent);
            neighbors.insert(neighbors.end(), m_children[parent].begin(), m_children[parent].end());
        }
        suggestBoneByName(role, part, neighbors);
    }

    void suggestBoneByName(Role role, BodyPart part, std::span<const BoneIndex> candidates) {
        const NameFeatures& name = m_names[m_map[role]];
        for (const BoneIndex other : candidates) {
            const NameFeatures& features = m_names[other];
            const bool isInUse = !m_skin.hasVertices() || m_skin.isDeforming(other);
            if (features.matchesPart(part) && !features.isTip && !features.isHelper() && !m_map.findRole(other) &&
                isInUse && (features.side == name.side || name.side == Side::Center)) {
                suggestBone("retarget.wrong-bone", role, "has the name of another body part", other);
            }
        }
    }

    const RetargetRig& m_rig;
    const Skeleton& m_skeleton;
    const HumanoidMap& m_map;
    const RestSkin& m_skin;
    std::vector<std::vector<BoneIndex>> m_children;
    std::vector<NameFeatures> m_names;
    PerRole<bool> m_hasWarning;
    Diagnostics m_warnings;
};

}  // namespace

Diagnostics checkRoleAssignments(const RetargetRig& rig, const RestSkin& skin) {
    return RoleChecker(rig, skin).runChecks();
}

}  // namespace rigtailor::retarget
