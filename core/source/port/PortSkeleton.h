#pragma once

#include "core/source/port/CoreBones.h"
#include "core/source/port/PortReport.h"

namespace rigtailor::source {

struct PortSkeleton {
    std::vector<PortBone> bones;  ///< Core bones, then custom bones; parents first.
    /// Per source bone: the ported bone that receives its weights.
    std::vector<BoneIndex> boneRemap;
    /// Per bone: itself if it is a core bone, otherwise its nearest core ancestor.
    std::vector<BoneIndex> driverBones;
    /// Per bone: whether it deforms the body (a twist bone) rather than an accessory (a skirt bone).
    std::vector<bool> isBodyDeformBone;

    Vector3d getJointPosition(BoneIndex bone) const { return bones[bone].modelFromBone.translation(); }
    /// Returns the index of "ValveBiped.Bip01_" + `shortName`, or `noBone`.
    BoneIndex findCoreBone(std::string_view shortName) const { return source::findCoreBone(bones, shortName); }
    /// Returns the bone that represents `sourceBone`, or `noBone` if that was merged into another or dropped.
    BoneIndex findPortedBone(BoneIndex sourceBone) const;
    studio::StudioSkeleton toStudioSkeleton() const;
};

/// The vectors are indexed by source bone.
struct CustomBoneRequest {
    size_t boneLimit = 0;
    std::vector<bool> hasPriority;  ///< Kept before all other custom bones.
    std::vector<bool> isSimulated;  ///< Kept even if unweighted, provided that a descendant has weights.
};

/// Adds the other weighted bones of `skeleton` to `core`, each parented to its nearest retained ancestor, or else to
/// the core bone nearest to its vertices. Duplicates of core bones are merged into those. Beyond the limit, the
/// lowest-weight bones are merged into their parents.
PortSkeleton addCustomBones(std::vector<PortBone> core, const Skeleton& skeleton, const SourceBody& body,
                            const CustomBoneRequest& request, PortReport& report, Diagnostics& diagnostics);

}  // namespace rigtailor::source
