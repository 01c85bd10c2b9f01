#include "core/source/trick/RagdollAudit.h"

#include "core/source/References.h"
#include "core/source/trick/BoneMaximum.h"

namespace rigtailor::source {

std::optional<Diagnostic> checkDoubleDelta(const studio::StudioSkeleton& bones, const AuditedRagdoll& ragdoll,
                                           const DeltaLayer& layer) {
    BoneMaximum errorBefore;
    BoneMaximum errorAfter;
    for (size_t index = 0; index < ragdoll.pose.size(); ++index) {
        const studio::StudioBone& bone = bones[index];
        if (bone.parent != noBone && isCoreBone(bone.name)) {
            const Vector3d difference = ragdoll.pose[index].translation() - bone.parentFromBone.translation();
            errorBefore.updateMaximum(difference.norm(), bone.name);
            errorAfter.updateMaximum((difference + layer.delta[index].translation()).norm(), bone.name);
        }
    }
    if (errorAfter.magnitude <= 0.1 || errorBefore.magnitude >= errorAfter.magnitude / 2) {
        return std::nullopt;
    }
    return makeWarning("ragdoll.double-delta", ragdoll.location,
                       "The ragdoll '{}' already has the model's proportions, and the trick is added "
                       "on top, so {} is {:.2f} units off. Let it play the trick's reference file.",
                       ragdoll.name, getShortBoneName(errorAfter.name), errorAfter.magnitude)
        .attachBone(errorAfter.name);
}

}  // namespace rigtailor::source
