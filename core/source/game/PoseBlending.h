#pragma once

#include "core/formats/studio/StudioModel.h"

namespace rigtailor::source {

/// Interpolates the position linearly and the rotation spherically.
Isometry3d blendTransforms(const Isometry3d& from, const Isometry3d& to, double weight);

/// Returns the pose at the fractional `frame`, which is clamped. `frames` must not be empty.
studio::StudioPose samplePose(std::span<const studio::StudioPose> frames, double frame);

/// Returns the model-space transforms of `pose`.
std::vector<Isometry3d> computeModelSpacePose(const studio::StudioSkeleton& bones, const studio::StudioPose& pose);

}  // namespace rigtailor::source
