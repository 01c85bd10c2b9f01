#include "core/editing/validation/LimbValidation.h"

#include "core/editing/validation/CrossSection.h"
#include "core/editing/weights/WeightEdits.h"
#include "core/math/RotationMath.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

using humanoid::Side;

/// The three bones of an arm or leg, from proximal to distal.
using LimbBones = std::array<BoneIndex, 3>;

struct LimbBonePair {
    LimbBones left;
    LimbBones right;
};

std::vector<LimbBonePair> collectLimbBonePairs(const humanoid::HumanoidMap& map) {
    std::vector<LimbBonePair> pairs;
    for (const auto getRoles : {humanoid::getArmRoles, humanoid::getLegRoles}) {
        const humanoid::LimbRoles left = getRoles(Side::Left);
        const humanoid::LimbRoles right = getRoles(Side::Right);
        if (map.hasRoles(left) && map.hasRoles(right)) {
            pairs.push_back(
                {{map[left[0]], map[left[1]], map[left[2]]}, {map[right[0]], map[right[1]], map[right[2]]}});
        }
    }
    return pairs;
}

Vector3f computeJointDirection(const SkinSurface& surface, BoneIndex start, BoneIndex end) {
    return (surface.getJointPosition(end) - surface.getJointPosition(start)).normalized();
}

/// Whether `bone` dominates a vertex, and the other side has skin there. A missing limb has none.
bool hasMirroredSkin(const SkinSurface& surface, const Symmetry& symmetry, BoneIndex bone) {
    const auto vertices = std::views::iota(0U, surface.countVertices());
    const auto getWeight = [&](std::uint32_t vertex) { return getBoneWeight(surface.getInfluences(vertex), bone); };
    const auto strongest = std::ranges::max_element(vertices, {}, getWeight);
    if (strongest == vertices.end() || getWeight(*strongest) < 0.5F) {
        return false;
    }
    const Vector3f mirrored = symmetry.mirrorPoint(surface.positions[*strongest]);
    return std::ranges::any_of(surface.positions, [&](const Vector3f& position) {
        return (position - mirrored).norm() < maxMirrorDistance * surface.size;
    });
}

void reportUnweightedLimbs(RigReport& report, std::span<const LimbBonePair> pairs, const Symmetry& symmetry) {
    for (const Side sourceSide : humanoid::bothSides) {
        const bool isFromLeft = sourceSide == Side::Left;
        std::vector<RigIssue> issues;
        for (const auto& [left, right] : pairs) {
            for (const auto [source, bone] : std::views::zip(isFromLeft ? left : right, isFromLeft ? right : left)) {
                if (!report.isWeighted[bone] && report.isWeighted[source] &&
                    hasMirroredSkin(report.surface, symmetry, source)) {
                    issues.push_back(
                        {report.getBoneName(bone),
                         std::format("'{}' (unlike '{}')", report.getBoneName(bone), report.getBoneName(source))});
                }
            }
        }
        report.addIssues(Severity::Warning, "rig.unweighted-limb", "Limb bones have no weights", issues,
                         "The limb will not bend there. Fix copies the weights of the other side (mirror_weights).",
                         makeManualRepair(std::format("Mirror the weights from the {}", isFromLeft ? "left" : "right"),
                                          {Edit{.type = EditType::MirrorWeights, .sourceSide = sourceSide}}));
    }
}

/// Returns the cross-section at joint `index` of `limb`, if the joint lies outside it.
std::optional<CrossSection> findMissedCrossSection(const RigReport& report, const LimbBones& limb, size_t index) {
    const SkinSurface& surface = report.surface;
    const BoneIndex parent = limb[index - 1];
    const auto intersectSkin = [&](const Vector3f& normal) {
        return normal.isZero() ? std::nullopt
                               : computeCrossSection(report.model.skeleton, surface, parent,
                                                     surface.getJointPosition(limb[index]), normal);
    };
    const auto isMissed = [&](const std::optional<CrossSection>& section) {
        return section && section->separation > 0.01F * surface.size;
    };
    std::optional<CrossSection> section = intersectSkin(computeJointDirection(surface, parent, limb[2]));
    if (!isMissed(section)) {
        return std::nullopt;
    }
    if (index == 1) {
        return section;
    }
    // A displaced wrist or ankle tilts its own plane, so the direction to the first center is a better normal.
    const std::optional<CrossSection> refined =
        intersectSkin((section->center - surface.getJointPosition(parent)).normalized());
    return isMissed(refined) ? refined : section;
}

void reportJointsOutsideMesh(RigReport& report, std::span<const LimbBonePair> pairs) {
    std::vector<RigIssue> issues;
    EditStack edits;
    for (const auto& [left, right] : pairs) {
        for (const LimbBones& limb : {left, right}) {
            for (size_t index = 1; index < limb.size(); ++index) {
                if (const std::optional<CrossSection> section = findMissedCrossSection(report, limb, index)) {
                    const std::string& name = report.getBoneName(limb[index]);
                    issues.push_back({name, std::format("'{}' (by {:.1f} cm)", name, 100 * section->separation),
                                      section->separation});
                    edits.push_back({.type = EditType::MoveJoint,
                                     .bone = formatBoneReference(report.model.skeleton, limb[index]),
                                     .position = section->center});
                }
            }
        }
    }
    report.addIssues(Severity::Warning, "rig.joint-outside-mesh", "Joints lie outside the skin that they bend", issues,
                     "The limb will bend about the wrong point. Fix moves each to the center of the skin (move_joint).",
                     makeManualRepair("Center the joints in the skin", std::move(edits)));
}

/// Compares the mirror conventions of a limb pair's bones. A convention is the constant matrix that relates a left
/// bone's axes to the mirrored axes of the right bone.
class RollComparison {
public:
    RollComparison(const RigReport& report, const LimbBonePair& pair, const Symmetry& symmetry,
                   std::span<const BoneIndex> mainChildren) {
        const SkinSurface& surface = report.surface;
        const Eigen::Matrix3f mirror =
            Eigen::Matrix3f::Identity() - 2 * symmetry.leftAxis * symmetry.leftAxis.transpose();
        const auto getAxes = [&](BoneIndex bone) {
            return Transform::fromMatrix(surface.modelFromBone[bone]).rotation;
        };
        const auto getDirection = [&](const LimbBones& limb, size_t index) {
            const BoneIndex child = mainChildren[limb[index]];
            return child == noBone ? computeJointDirection(surface, limb[1], limb[2])
                                   : computeJointDirection(surface, limb[index], child);
        };
        for (size_t index = 0; index < 3; ++index) {
            BonePair& bones = m_bones[index];
            bones.left = getAxes(pair.left[index]);
            bones.right = getAxes(pair.right[index]);
            bones.convention = bones.left.conjugate().toRotationMatrix() * mirror * bones.right.toRotationMatrix();
            bones.direction = getDirection(pair.left, index);
            const bool isMirrored =
                bones.direction.dot(mirror * getDirection(pair.right, index)) > std::cos(toRadians(20.0F));
            bones.isComparable =
                isMirrored && mainChildren[pair.left[index]] != noBone && mainChildren[pair.right[index]] != noBone;
        }
    }

    /// Returns the roll of either bone of pair `index`, in degrees, that gives it the convention of the other two.
    /// Returns `std::nullopt` if it has that convention, or if the difference is not a roll.
    std::optional<float> findCorrection(size_t index) const {
        const size_t first = index == 1 ? 0 : 1;
        const size_t second = index == 2 ? 0 : 2;
        if (!m_bones[0].isComparable || !m_bones[1].isComparable || !m_bones[index].isComparable ||
            std::abs(computeRoll(first, second)) > 15 || std::abs(computeRoll(index, first)) <= 30 ||
            std::abs(computeRoll(index, second)) <= 30) {
            return std::nullopt;
        }
        const Vector3f& direction = m_bones[index].direction;
        const bool isRoll = direction.dot(computeDifference(index, first) * direction) > std::cos(toRadians(30.0F));
        return isRoll ? std::optional(computeRoll(index, first)) : std::nullopt;
    }

    /// Returns the side whose bone is rotated further from its neighbor in the limb.
    Side findFaultySide(size_t index) const {
        const BonePair& bones = m_bones[index];
        const BonePair& neighbor = m_bones[index == 1 ? 0 : 1];
        return bones.left.angularDistance(neighbor.left) > bones.right.angularDistance(neighbor.right) ? Side::Left
                                                                                                       : Side::Right;
    }

private:
    struct BonePair {
        Quaternionf left;
        Quaternionf right;
        Eigen::Matrix3f convention;
        Vector3f direction;  ///< Of the left bone.
        bool isComparable = false;
    };

    /// Returns the model-space rotation of the left bone `index` that gives it the convention of `reference`.
    Quaternionf computeDifference(size_t index, size_t reference) const {
        const Eigen::Matrix3f local = m_bones[index].convention * m_bones[reference].convention.transpose();
        return m_bones[index].left * Quaternionf(local).normalized() * m_bones[index].left.conjugate();
    }

    float computeRoll(size_t index, size_t reference) const {
        return toDegrees(computeTwistAngle(m_bones[index].direction, computeDifference(index, reference)));
    }

    std::array<BonePair, 3> m_bones;
};

void reportRollMismatches(RigReport& report, std::span<const LimbBonePair> pairs, const Symmetry& symmetry) {
    const std::vector<BoneIndex> mainChildren = findMainChildren(report.model.skeleton, report.map);
    std::vector<RigIssue> issues;
    EditStack edits;
    for (const LimbBonePair& pair : pairs) {
        const RollComparison comparison(report, pair, symmetry, mainChildren);
        for (size_t index = 0; index < pair.left.size(); ++index) {
            if (const std::optional<float> degrees = comparison.findCorrection(index)) {
                const BoneIndex bone = (comparison.findFaultySide(index) == Side::Left ? pair.left : pair.right)[index];
                const std::string& name = report.getBoneName(bone);
                issues.push_back(
                    {name, std::format("'{}' (by {:.0f} degrees)", name, std::abs(*degrees)), std::abs(*degrees)});
                edits.push_back({.type = EditType::Roll,
                                 .bone = formatBoneReference(report.model.skeleton, bone),
                                 .angleDegrees = degrees});
            }
        }
    }
    report.addIssues(Severity::Warning, "rig.roll-mismatch", "Bones are rolled differently from their mirror bones",
                     issues,
                     "Mirrored poses and IK will twist the limb. Fix rolls them, and keeps the skin and the clips.",
                     makeAutomaticRepair("Correct the roll", std::move(edits)));
}

}  // namespace

void validateLimbs(RigReport& report) {
    const std::vector<LimbBonePair> pairs = collectLimbBonePairs(report.map);
    if (pairs.empty()) {
        return;
    }
    const Symmetry symmetry = findSymmetry(report.model, report.map);
    reportUnweightedLimbs(report, pairs, symmetry);
    reportJointsOutsideMesh(report, pairs);
    reportRollMismatches(report, pairs, symmetry);
}

}  // namespace rigtailor::editing
