#include "core/editing/validation/ArmatureValidation.h"

#include "core/base/Text.h"
#include "core/editing/BoneNames.h"
#include "core/editing/skeleton/ArmatureMerging.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

/// Returns each bone's outermost ancestor that is a joint, which may be itself; `noBone` if there is none.
std::vector<BoneIndex> findOutermostJoints(const Skeleton& skeleton) {
    std::vector<BoneIndex> topJoints(skeleton.size(), noBone);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const BoneIndex inherited = parent == noBone ? noBone : topJoints[parent];
        topJoints[bone] = inherited == noBone && skeleton.bones[bone].isJoint ? bone : inherited;
    }
    return topJoints;
}

/// The joints below one top joint that `MergeArmatures` would replace.
struct DuplicateJointCounts {
    size_t matched = 0;
    size_t coincident = 0;
    size_t sameName = 0;
    size_t weighted = 0;

    /// A second character stands elsewhere, and a control rig has neither weights nor the same names.
    bool isDuplicateArmature() const {
        return coincident >= 3 && 2 * coincident > matched && (weighted > 0 || 2 * sameName > matched);
    }
};

/// Returns the top joints of the duplicate armatures.
std::vector<BoneIndex> reportDuplicateArmatures(RigReport& report, std::span<const BoneIndex> topJoints) {
    const SkinSurface& surface = report.surface;
    if (surface.positions.empty()) {
        return {};
    }
    std::map<BoneIndex, DuplicateJointCounts> countsByTopJoint;
    for (const auto& [bone, replacement] : findDuplicateJoints(report.model)) {
        const float distance = (surface.getJointPosition(bone) - surface.getJointPosition(replacement)).norm();
        DuplicateJointCounts& counts = countsByTopJoint[topJoints[bone]];
        ++counts.matched;
        counts.coincident += distance <= 0.01F * surface.size ? 1 : 0;
        counts.sameName += report.getBoneName(bone).contains(report.getBoneName(replacement)) ? 1 : 0;
        counts.weighted += report.isWeighted[bone] ? 1 : 0;
    }
    std::vector<RigIssue> issues;
    std::vector<BoneIndex> duplicates;
    bool mergesOtherArmature = false;
    for (const auto& [bone, counts] : countsByTopJoint) {
        if (counts.isDuplicateArmature()) {
            const std::string& name = report.getBoneName(bone);
            issues.push_back({name, std::format("'{}' ({})", name, formatCount(counts.matched, "joint")),
                              static_cast<double>(counts.matched)});
            duplicates.push_back(bone);
        }
        mergesOtherArmature |= 2 * counts.coincident <= counts.matched;
    }
    const auto makeRepair = mergesOtherArmature ? makeManualRepair : makeAutomaticRepair;
    report.addIssues(Severity::Warning, "rig.duplicate-armature", "Another armature coincides with the main one",
                     issues, "Its meshes will not follow the main armature's clips. Fix merges the armatures.",
                     makeRepair("Merge the armatures", {Edit{.type = EditType::MergeArmatures}}));
    return duplicates;
}

/// Returns the bones that a mesh, a clip or another part of the model refers to. May contain `noBone`.
std::vector<BoneIndex> collectReferencedBones(const RigReport& report) {
    const Model& model = report.model;
    std::vector<BoneIndex> bones(std::from_range, report.map.values);
    std::ranges::copy_if(std::views::iota(0, model.skeleton.size()), std::back_inserter(bones),
                         [&](BoneIndex bone) -> bool { return report.isWeighted[bone]; });
    for (const Clip& clip : model.clips) {
        bones.append_range(clip.bones | std::views::transform(&BoneTracks::bone));
    }
    for (const SpringBone& spring : model.springRig.springBones) {
        bones.append_range(spring.joints | std::views::transform(&SpringJoint::bone));
    }
    for (const IkChain& chain : model.ikChains) {
        bones.append_range(chain.joints);
    }
    bones.append_range(model.attachments | std::views::transform(&Attachment::bone));
    bones.append_range(model.sceneObjects | std::views::transform(&SceneObject::bone));
    bones.append_range(model.springRig.colliders | std::views::transform(&SpringCollider::bone));
    return bones;
}

void reportUnusedRoots(RigReport& report, std::span<const BoneIndex> topJoints, std::vector<BoneIndex> usedBones) {
    if (report.surface.influences.empty()) {  // Without a skin, every joint is unused.
        return;
    }
    usedBones.append_range(collectReferencedBones(report));
    std::vector<bool> isUsed(topJoints.size());
    for (const BoneIndex bone : usedBones) {
        if (bone != noBone && topJoints[bone] != noBone) {
            isUsed[topJoints[bone]] = true;
        }
    }
    std::vector<RigIssue> issues;
    const BoneNames references(report.model.skeleton);
    Edit edit{.type = EditType::Delete};
    for (BoneIndex bone = 0; bone < report.model.skeleton.size(); ++bone) {
        if (topJoints[bone] != noBone && !isUsed[topJoints[bone]]) {
            edit.bones.push_back(references.getDisplayName(bone));
            if (topJoints[bone] == bone) {
                issues.push_back({report.getBoneName(bone), std::format("'{}'", report.getBoneName(bone))});
            }
        }
    }
    report.addIssues(Severity::Info, "rig.unused-root", "Top joints have no weights, mesh or animation below them",
                     issues, "Some engines accept only one root. Unless a game needs them, Fix deletes them.",
                     makeManualRepair("Delete the unused joints", {std::move(edit)}));
}

}  // namespace

void validateArmatures(RigReport& report) {
    const std::vector<BoneIndex> topJoints = findOutermostJoints(report.model.skeleton);
    reportUnusedRoots(report, topJoints, reportDuplicateArmatures(report, topJoints));
}

}  // namespace rigtailor::editing
