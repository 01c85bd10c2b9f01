#pragma once

#include "core/formats/studio/SmdLines.h"
#include "core/formats/studio/StudioModel.h"

#include <unordered_map>

namespace rigtailor::studio {

struct SmdNodes {
    StudioSkeleton bones;  ///< In ascending ID order, except that parents precede their children.
    std::unordered_map<int, BoneIndex> boneOfId;

    /// Returns the bone with `id`, or an error at the current line of `lines`.
    Result<BoneIndex> findBoneById(int id, const SmdLines& lines) const;
};

/// Both functions read a block, starting at the line after its keyword.
Result<SmdNodes> readSmdNodes(SmdLines& lines);
Result<std::vector<StudioPose>> readSmdFrames(SmdLines& lines, const SmdNodes& nodes, StudioDetail detail,
                                              Diagnostics& diagnostics);

}  // namespace rigtailor::studio
