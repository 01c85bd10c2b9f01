#pragma once

#include "core/source/compiler/BoneTable.h"

#include <span>

namespace rigtailor::source {

/// Converts `fileFrame` to local transforms of `model`. Bones are matched by name in model space, so the hierarchies
/// may differ; a bone missing from the file keeps its bind transform. `fixups` may be empty. `rootTransform` is applied
/// to the file's roots: the QC's origin, then its rotation.
studio::StudioPose mapPoseToModel(const studio::StudioSkeleton& model, std::span<const Isometry3d> fixups,
                                  const studio::StudioSkeleton& fileFrame, const Isometry3d& rootTransform);

/// Returns `frame` of `qc.clips[clip]` as studiomdl compiles it, before any subtraction.
Result<studio::StudioPose> compilePose(const QcDescription& qc, const BoneTable& table, size_t clip, int frame,
                                       ReadContext& context);

/// The per-bone rotation and translation that a delta sequence adds.
struct DeltaLayer {
    studio::StudioPose delta;
    bool isPostMultiplied = false;  ///< True for `delta` (pose * rotation), false for `predelta`.
};

/// Returns the first frame of the delta `sequence`. Fails if a file is missing, or with "trick.not-modelled" if the
/// sequence uses an unsupported option.
Result<DeltaLayer> compileDelta(const QcDescription& qc, const BoneTable& table, size_t sequence, ReadContext& context);

void addLayer(std::span<Isometry3d> pose, const DeltaLayer& layer);

}  // namespace rigtailor::source
