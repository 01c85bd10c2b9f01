#pragma once

#include "core/source/port/CoreBones.h"

namespace rigtailor::source {

/// Returns, per bone of `skeleton`, the index of the bone in `core` that it duplicates, or `noBone`. A duplicate
/// belongs to a second armature or limb at the same joints, such as a garment's armature or MMD's deform legs. Helper
/// bones that only share one joint with a core bone are not duplicates.
std::vector<BoneIndex> findDuplicateBones(std::span<const PortBone> core, const Skeleton& skeleton,
                                          const SourceBody& body);

}  // namespace rigtailor::source
