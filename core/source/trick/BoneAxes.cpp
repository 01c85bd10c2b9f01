#include "core/source/trick/BoneAxes.h"

#include "core/base/Numbers.h"

#include <algorithm>
#include <format>

namespace rigtailor::source {
namespace {

constexpr double maxLimbSwingDegrees = 10;
constexpr double maxLimbRollDegrees = 45;
constexpr double maxOrientationDegrees = 60;

double computeRotationDegrees(const Matrix3d& a, const Matrix3d& b) {
    return toDegrees(Eigen::AngleAxisd(Matrix3d(a.transpose() * b)).angle());
}

/// Returns the twist about X that remains between `a` and `b` once their X axes are aligned.
double computeRollDegrees(const Matrix3d& a, const Matrix3d& b) {
    const Eigen::Quaterniond rotation(Matrix3d(a.transpose() * b));
    return toDegrees(2 * std::atan2(std::abs(rotation.x()), std::abs(rotation.w())));
}

/// Returns the basis with X along `primary` and Y toward `secondary`, or `std::nullopt` if they are nearly parallel.
std::optional<Matrix3d> buildBasis(const Vector3d& primary, const Vector3d& secondary) {
    const Vector3d normal = primary.cross(secondary);
    if (normal.norm() <= 0.02 * primary.squaredNorm()) {
        return std::nullopt;
    }
    Matrix3d basis;
    basis << primary.normalized(), normal.cross(primary).normalized(), normal.normalized();
    return basis;
}

/// A core bone that both the model and the reference have.
struct MatchedCoreBone {
    BoneIndex index;  ///< In the model.
    Isometry3d model;
    Isometry3d reference;
};

using SkeletonSide = Isometry3d MatchedCoreBone::*;

class BoneAxisComparison {
public:
    BoneAxisComparison(const studio::StudioSkeleton& bones, std::span<const Isometry3d> modelFromBone,
                       const studio::StudioSkeleton& reference)
        : m_bones(bones), m_modelFromBone(modelFromBone), m_reference(reference),
          m_referenceFromBone(studio::toModelSpace(reference)) {}

    std::vector<BoneAxisError> findErrors() && {
        estimateCharacterRotations();
        constexpr std::array limbs{std::pair{"UpperArm", "Forearm"}, std::pair{"Forearm", "Hand"},
                                   std::pair{"Thigh", "Calf"}, std::pair{"Calf", "Foot"}};
        for (const std::string side : {"R_", "L_"}) {
            for (const auto& [bone, child] : limbs) {
                checkLimb(side + bone, side + child);
            }
        }
        for (const char* name :
             {"Pelvis", "Spine", "Spine1", "Spine2", "Spine4", "Neck1", "Head1", "R_Foot", "L_Foot"}) {
            if (const auto bone = findMatch(name)) {
                reportRotation(*bone, name, measureDifference(*bone, computeRotationDegrees));
            }
        }
        checkHand("R_");
        checkHand("L_");
        return std::move(m_errors);
    }

private:
    std::optional<MatchedCoreBone> findMatch(std::string_view shortName) const {
        const std::string name = std::format("ValveBiped.Bip01_{}", shortName);
        const std::optional<BoneIndex> bone = studio::findBone(m_bones, name);
        const std::optional<BoneIndex> referenceBone = studio::findBone(m_reference, name);
        if (!bone || !referenceBone) {
            return std::nullopt;
        }
        return MatchedCoreBone{*bone, m_modelFromBone[*bone], m_referenceFromBone[*referenceBone]};
    }

    /// Estimates the global rotation from the joint positions, which are independent of bone axes, or else from the
    /// root bone. Animations override the root's rotation, so a global rotation is not an error.
    void estimateCharacterRotations() {
        const auto left = findMatch("L_Thigh");
        const auto right = findMatch("R_Thigh");
        const auto top = findMatch("Head1").or_else([&] { return findMatch("Spine4"); });
        if (left && right && top) {
            const auto buildTorsoBasis = [&](SkeletonSide side) {
                const Vector3d leftHip = ((*left).*side).translation();
                const Vector3d rightHip = ((*right).*side).translation();
                return buildBasis(((*top).*side).translation() - (leftHip + rightHip) / 2, leftHip - rightHip);
            };
            const std::optional<Matrix3d> model = buildTorsoBasis(&MatchedCoreBone::model);
            const std::optional<Matrix3d> reference = buildTorsoBasis(&MatchedCoreBone::reference);
            if (model && reference) {
                m_characterRotations.emplace_back(*model * reference->transpose());
                return;
            }
        }
        if (const auto root = findMatch("Pelvis").or_else([&] { return findMatch("Spine4"); })) {
            m_characterRotations.emplace_back(root->model.linear() * root->reference.linear().transpose());
        }
    }

    /// Returns the minimum of `metric` between the bone's two orientations, over the character rotations.
    double measureDifference(const MatchedCoreBone& bone, double (*metric)(const Matrix3d&, const Matrix3d&)) const {
        double degrees = 180;
        for (const Matrix3d& rotation : m_characterRotations) {
            degrees = std::min(degrees, metric(rotation * bone.reference.linear(), bone.model.linear()));
        }
        return degrees;
    }

    void checkLimb(const std::string& name, const std::string& childName) {
        const auto bone = findMatch(name);
        const auto child = findMatch(childName);
        if (!bone || !child) {
            return;
        }
        const double swing = computeAngleDegrees(bone->model.inverse() * child->model.translation(), Vector3d::UnitX());
        if (swing > maxLimbSwingDegrees) {
            m_errors.push_back({bone->index, std::format("{} points {:.0f} degrees off its +X", name, swing)});
        } else if (const double roll = measureDifference(*bone, computeRollDegrees); roll > maxLimbRollDegrees) {
            m_errors.push_back({bone->index, std::format("{} is rolled by {:.0f} degrees", name, roll)});
        }
    }

    /// Compares the finger positions in the hand's own space, which a bent wrist does not change.
    void checkHand(const std::string& sidePrefix) {
        const auto hand = findMatch(sidePrefix + "Hand");
        std::vector<MatchedCoreBone> fingers;
        // The thumb's position varies most between rigs, so it is used only if fewer than two other fingers exist.
        for (const int digit : {1, 2, 3, 4, 0}) {
            const auto finger = findMatch(std::format("{}Finger{}", sidePrefix, digit));
            if (finger && (digit != 0 || fingers.size() < 2)) {
                fingers.push_back(*finger);
            }
        }
        if (!hand || fingers.empty()) {
            return;
        }
        const auto measurePalm = [&](SkeletonSide side) {
            const Isometry3d handFromModel = ((*hand).*side).inverse();
            const Vector3d first = handFromModel * (fingers.front().*side).translation();
            const Vector3d last = handFromModel * (fingers.back().*side).translation();
            return std::pair<Vector3d, Vector3d>((first + last) / 2, last - first);
        };
        const auto [modelCenter, modelSpread] = measurePalm(&MatchedCoreBone::model);
        const auto [referenceCenter, referenceSpread] = measurePalm(&MatchedCoreBone::reference);
        if (modelCenter.isZero(1e-3)) {
            return;
        }
        const std::optional<Matrix3d> model = buildBasis(modelCenter, modelSpread);
        const std::optional<Matrix3d> reference = buildBasis(referenceCenter, referenceSpread);
        reportRotation(*hand, sidePrefix + "Hand",
                       model && reference ? computeRotationDegrees(*model, *reference)
                                          : computeAngleDegrees(modelCenter, referenceCenter));
    }

    void reportRotation(const MatchedCoreBone& bone, std::string_view name, double degrees) {
        if (degrees > maxOrientationDegrees) {
            m_errors.push_back({bone.index, std::format("{} is rotated by {:.0f} degrees", name, degrees)});
        }
    }

    const studio::StudioSkeleton& m_bones;
    std::span<const Isometry3d> m_modelFromBone;
    const studio::StudioSkeleton& m_reference;
    std::vector<Isometry3d> m_referenceFromBone;
    std::vector<Matrix3d> m_characterRotations{Matrix3d::Identity()};
    std::vector<BoneAxisError> m_errors;
};

}  // namespace

double computeAngleDegrees(const Vector3d& a, const Vector3d& b) {
    return toDegrees(std::atan2(a.cross(b).norm(), a.dot(b)));
}

std::vector<BoneAxisError> findBoneAxisErrors(const studio::StudioSkeleton& bones,
                                              std::span<const Isometry3d> modelFromBone,
                                              const studio::StudioSkeleton& reference) {
    return BoneAxisComparison(bones, modelFromBone, reference).findErrors();
}

}  // namespace rigtailor::source
