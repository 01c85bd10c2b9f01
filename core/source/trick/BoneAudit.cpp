#include "core/source/trick/BoneAudit.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/trick/BoneAxes.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::source {
namespace {

class BoneAuditor {
public:
    BoneAuditor(const BoneTable& table, const Reference& reference, const Matrix3d& rootRotation)
        : m_table(table), m_reference(reference), m_modelFromBone(studio::toModelSpace(table.bones)) {
        const Matrix3d toStockSpace = QcState().getRootRotation().transpose() * rootRotation;
        for (Isometry3d& transform : m_modelFromBone) {
            transform.prerotate(toStockSpace);
        }
        for (const studio::StudioBone& bone : reference.skeleton) {
            m_matchedBones.push_back(isCoreBone(bone.name) ? studio::findBone(table.bones, bone.name).value_or(noBone)
                                                           : noBone);
        }
    }

    Diagnostics runChecks() {
        checkMissingBones();
        checkParents();
        checkAxes();
        checkUprightPose();
        checkBoneCount();
        return std::move(m_diagnostics);
    }

    Diagnostics findUncorrectableParents() {
        checkParents();
        return std::move(m_uncorrectableParents);
    }

private:
    template <class... Args>
    void reportBone(DiagnosticFactory makeDiagnostic, const char* code, BoneIndex bone,
                    std::format_string<const Args&...> format, const Args&... args) {
        m_diagnostics.push_back(makeDiagnostic(code, m_table.locations[bone], std::format(format, args...))
                                    .attachBone(m_table.bones[bone].name));
    }

    std::string_view getStockName(BoneIndex bone) const { return getShortBoneName(m_reference.skeleton[bone].name); }

    bool isMissing(BoneIndex stockBone) const {
        return stockBone != noBone && m_matchedBones[stockBone] == noBone &&
               isCoreBone(m_reference.skeleton[stockBone].name);
    }

    void checkMissingBones() {
        std::vector<bool> isReported(m_matchedBones.size());
        for (BoneIndex child = 0; child < std::ssize(m_matchedBones); ++child) {
            std::vector<std::string> names;
            for (BoneIndex ancestor = m_reference.skeleton[child].parent;
                 m_matchedBones[child] != noBone && isMissing(ancestor) && !isReported[ancestor];
                 ancestor = m_reference.skeleton[ancestor].parent) {
                isReported[ancestor] = true;
                names.emplace_back(getStockName(ancestor));
            }
            if (!names.empty()) {
                reportBone(makeError, "bones.missing-core", m_matchedBones[child],
                           "The model is missing {}, which {} descends from in {}. The animations lose that "
                           "rotation and length, so {} and its descendants will be misplaced or rotated, and the "
                           "trick cannot fix that. Add it to the skeleton, or with $definebone.",
                           formatList(names), getStockName(child), m_reference.id, getStockName(child));
            }
        }
        std::vector<std::string> missingLeaves;
        for (BoneIndex bone = 0; bone < std::ssize(m_matchedBones); ++bone) {
            if (isMissing(bone) && !isReported[bone]) {
                missingLeaves.emplace_back(getStockName(bone));
            }
        }
        if (missingLeaves.empty()) {
            return;
        }
        const auto isFinger = [](const std::string& name) { return name.contains("_Finger"); };
        if (m_table.keepsMeshCoreBones && std::ranges::all_of(missingLeaves, isFinger)) {
            m_diagnostics.push_back(makeInfo("bones.missing-core", {m_table.locations.front().file},
                                             "The meshes were rigged without {} of {}, so the hands will not bend "
                                             "there. The QC needs no change.",
                                             formatCount(missingLeaves.size(), "finger bone"), m_reference.id));
        } else {
            m_diagnostics.push_back(makeWarning(
                "bones.missing-core", {m_table.locations.front().file},
                "The model is missing {} of {}: {}. They have no descendants, so other bones are unaffected, but those "
                "parts will not bend. If the mesh has these bones, keep them with $bonemerge.",
                formatCount(missingLeaves.size(), "core bone"), m_reference.id, formatList(missingLeaves)));
        }
    }

    void checkParents() {
        for (BoneIndex bone = 0; bone < std::ssize(m_matchedBones); ++bone) {
            const BoneIndex stockParent = m_reference.skeleton[bone].parent;
            if (m_matchedBones[bone] == noBone || isMissing(stockParent)) {
                continue;
            }
            const BoneIndex parent = m_table.bones[m_matchedBones[bone]].parent;
            const std::string actual = parent == noBone ? "" : m_table.bones[parent].name;
            const std::string expected = stockParent == noBone ? "" : m_reference.skeleton[stockParent].name;
            if (!equalsIgnoringCase(actual, expected)) {
                const std::optional<std::string> error = findParentError(parent, stockParent);
                reportBone(makeWarning, "bones.parent", m_matchedBones[bone],
                           "{} {}, but in {} it {}. {} To re-parent it, add: $hierarchy \"{}\" \"{}\"",
                           getStockName(bone), describeParent(actual), m_reference.id, describeParent(expected),
                           error.value_or("The trick allows for the extra bone."),
                           m_table.bones[m_matchedBones[bone]].name, expected);
                if (error) {
                    m_uncorrectableParents.push_back(m_diagnostics.back());
                }
            }
        }
    }

    static std::string describeParent(const std::string& parent) {
        return parent.empty() ? "is a root" : std::format("is a child of {}", getShortBoneName(parent));
    }

    /// Returns why no trick compensates for `parent` replacing `stockParent`, or `std::nullopt` if one does.
    std::optional<std::string> findParentError(BoneIndex parent, BoneIndex stockParent) const {
        const BoneIndex expectedParent = stockParent == noBone ? noBone : m_matchedBones[stockParent];
        if (parent == noBone || isCoreBone(m_table.bones[parent].name)) {
            return "Animations will move it in the wrong space, which the trick cannot correct.";
        }
        const Matrix3d expected =
            expectedParent == noBone ? Matrix3d::Identity() : Matrix3d(m_modelFromBone[expectedParent].linear());
        const Matrix3d actual =
            (expectedParent == noBone ? studio::toModelSpace(m_table.bones) : m_modelFromBone)[parent].linear();
        const double degrees = toDegrees(Eigen::AngleAxisd(Matrix3d(expected.transpose() * actual)).angle());
        if (degrees < 1) {
            return std::nullopt;
        }
        return std::format("That parent is rotated by {:.0f} degrees, so every animation will be rotated as "
                           "much from there on, which the trick cannot correct.",
                           degrees);
    }

    void checkAxes() {
        const auto errors = findBoneAxisErrors(m_table.bones, m_modelFromBone, m_reference.skeleton);
        if (errors.empty()) {
            return;
        }
        const auto descriptions =
            errors | std::views::transform(&BoneAxisError::description) | std::ranges::to<std::vector>();
        const bool isRealigned = std::ranges::any_of(errors, [&](const BoneAxisError& error) {
            return m_table.realignedBones.contains(m_table.bones[error.bone].name);
        });
        reportBone(makeError, "bones.axes", errors.front().bone,
                   "The bone axes are not Valve's: {}. {}Stock animations will twist these bones, and the trick, which "
                   "only moves joints, cannot fix that. Re-orient the bones to match {}, with +X along each limb.",
                   formatList(descriptions, 3),
                   isRealigned ? "These are the axes after studiomdl has realigned the bones for $ikchain or "
                                 "$realignbones, which $definebone prevents. "
                               : "",
                   m_reference.id);
    }

    void checkUprightPose() {
        const std::optional<BoneIndex> pelvis = studio::findBone(m_table.bones, "ValveBiped.Bip01_Pelvis");
        const std::optional<BoneIndex> head = studio::findBone(m_table.bones, "ValveBiped.Bip01_Head1");
        if (!pelvis || !head || !studio::findBone(m_reference.skeleton, "ValveBiped.Bip01_Pelvis")) {
            return;
        }
        const double tiltDegrees = computeAngleDegrees(
            m_modelFromBone[*head].translation() - m_modelFromBone[*pelvis].translation(), Vector3d::UnitZ());
        if (tiltDegrees > 75) {
            reportBone(makeWarning, "bones.not-upright", *pelvis,
                       "The spine lies {:.0f} degrees from upright, so the pelvis's height, which the trick "
                       "takes from the bind pose, is probably wrong. If the files were exported with Y up, add "
                       "$upaxis Y at the top of the QC; if with Z up, remove it.",
                       tiltDegrees);
        }
    }

    void checkBoneCount() {
        const StockSet* set = m_reference.stockSet;
        const bool isLeft4Dead = set != nullptr && set->game == SourceGame::Left4Dead2;
        // studiomdl fails when the bone count reaches its limit of 128 or 256.
        const size_t maxBoneCount = isLeft4Dead ? 127 : 255;
        if (m_table.bones.size() > maxBoneCount) {
            m_diagnostics.push_back(
                makeWarning("bones.limit", m_table.locations[maxBoneCount],
                            "The model has {} bones, and {} {}. Merge or remove {}.", m_table.bones.size(),
                            isLeft4Dead ? "Left 4 Dead 2 takes" : "Garry's Mod is not known to take more than",
                            maxBoneCount, formatCount(m_table.bones.size() - maxBoneCount, "bone")));
        }
    }

    const BoneTable& m_table;
    const Reference& m_reference;
    std::vector<Isometry3d> m_modelFromBone;
    std::vector<BoneIndex> m_matchedBones;  ///< Per reference bone: the model's core bone of that name, or `noBone`.
    Diagnostics m_diagnostics;
    Diagnostics m_uncorrectableParents;
};

}  // namespace

Diagnostics auditBones(const BoneTable& table, const Reference& reference, const Matrix3d& rootRotation) {
    return BoneAuditor(table, reference, rootRotation).runChecks();
}

Diagnostics findUncorrectableParents(const BoneTable& table, const Reference& reference, const Matrix3d& rootRotation) {
    return BoneAuditor(table, reference, rootRotation).findUncorrectableParents();
}

}  // namespace rigtailor::source
