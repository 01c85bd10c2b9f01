#include "core/editing/skeleton/FrameChange.h"

#include "core/base/Text.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/model/EditedFormatData.h"

namespace rigtailor::editing {
namespace {

void recordBoneSpaceChange(Bone& bone, const Affine3d& newFromOld) {
    if (newFromOld.matrix().isIdentity(1e-9)) {
        return;
    }
    if (EditedFormatData* edits = detachRecordedEdits(bone.formatData)) {
        edits->currentFromSource = newFromOld * edits->currentFromSource;
        if (edits->bindFromRest) {
            edits->bindFromRest = newFromOld * *edits->bindFromRest * newFromOld.inverse();
        }
    }
}

}  // namespace

std::vector<Affine3d> computeBindFrames(const Skeleton& skeleton) {
    std::vector<Affine3d> frames(skeleton.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const Affine3d parentFromBone = toAffine3d(regularizeScale(skeleton.bindPose[bone]));
        const BoneIndex parent = skeleton.bones[bone].parent;
        frames[bone] = parent == noBone ? parentFromBone : frames[parent] * parentFromBone;
    }
    return frames;
}

FrameChange planFrameChange(const Skeleton& skeleton, std::span<const Affine3d> targetFrames,
                            const Affine3d& newFromOldModel) {
    const std::vector<Affine3d> oldFrames = computeBindFrames(skeleton);
    std::vector<Affine3d> newFrames(oldFrames.size());
    FrameChange change;
    change.mappings.reserve(oldFrames.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3d modelFromParent = parent == noBone ? Affine3d::Identity() : newFrames[parent];
        const Transform oldLocal = regularizeScale(skeleton.bindPose[bone]);
        Transform newLocal = decomposeNear(modelFromParent.inverse() * targetFrames[bone], oldLocal);
        // A difference of rounding error would rewrite the tracks of every descendant of an edited bone.
        const Vector3d shift = modelFromParent.linear() * (newLocal.translation - oldLocal.translation).cast<double>();
        if (shift.norm() <= 3e-7 * targetFrames[bone].translation().norm()) {
            newLocal.translation = oldLocal.translation;
        }
        newFrames[bone] = modelFromParent * toAffine3d(newLocal);
        change.mappings.emplace_back(oldLocal, newLocal,
                                     (parent == noBone ? newFromOldModel : change.newFromOldBone[parent]).linear());
        change.newFromOldBone.push_back(newFrames[bone].inverse() * newFromOldModel * oldFrames[bone]);
    }
    return change;
}

void changeBindFrames(EditContext& context, std::span<const Affine3d> targetFrames, const Affine3d& newFromOldModel) {
    Skeleton& skeleton = context.model.skeleton;
    const FrameChange change = planFrameChange(skeleton, targetFrames, newFromOldModel);
    std::set<BoneIndex> approximatedBones;
    std::vector<BoneRedirect> redirects;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        change.mappings[bone].mapTransform(skeleton.bindPose[bone]);
        if (!change.mappings[bone].mapTransform(skeleton.nodePose[bone])) {
            approximatedBones.insert(bone);
        }
        recordBoneSpaceChange(skeleton.bones[bone], change.newFromOldBone[bone]);
        redirects.push_back({bone, change.newFromOldBone[bone]});
    }
    for (Clip& clip : context.model.clips) {
        for (BoneTracks& tracks : clip.bones) {
            if (!change.mappings[tracks.bone].mapTracks(tracks)) {
                approximatedBones.insert(tracks.bone);
            }
        }
    }
    redirectAttachedObjects(context.model, redirects);
    reportApproximatedBones(context, approximatedBones);
}

void reportApproximatedBones(EditContext& context, const std::set<BoneIndex>& bones) {
    std::vector<std::string> names;
    names.reserve(bones.size());
    for (const BoneIndex bone : bones) {
        names.push_back(context.model.skeleton.bones[bone].name);
    }
    if (!names.empty()) {
        context.diagnostics.push_back(
            makeWarning("edit.approximated", {},
                        "The motion of {} is approximate: under non-uniform or zero scale it needs a shear, which no "
                        "track can store. Check the clips.",
                        formatList(names))
                .attachBone(names.front()));
    }
}

}  // namespace rigtailor::editing
