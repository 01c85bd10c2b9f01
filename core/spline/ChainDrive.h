#pragma once

#include "core/model/Skeleton.h"
#include "core/spline/SplineSolver.h"

/// Drives the model bones of a rig's chain. They are offset from the curve and may differ in count from the skin
/// joints, so each bone's frame is interpolated from the adjacent joints.
namespace rigtailor::spline {

/// Returns, per template joint, a frame that aims at the next joint, regardless of the bones' local axes.
std::vector<SplineFrame> computeRestBoneFrames(const SplineRig& rig);

/// Returns the rest bone frames of `rig` posed by `solution`. Scale affects only the skin and is not inherited.
std::vector<SplineFrame> computeDrivenBoneFrames(const SplineRig& rig, const SplineSolution& solution);

/// Returns the bind pose with the chain transformed to `frames`. `skeleton` must start with the model's bones.
Pose computeDrivenPose(const SplineRig& rig, const Skeleton& skeleton, std::span<const SplineFrame> frames);

/// Returns model-space bone transforms for skinning: `computeDrivenPose`, plus the frames' scale on the chain's bones.
std::vector<Affine3f> computeSkinTransforms(const SplineRig& rig, const Skeleton& skeleton,
                                            const SplineSolution& solution);

}  // namespace rigtailor::spline
