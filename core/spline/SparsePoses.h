#pragma once

#include "core/spline/SplineSettings.h"

/// Converts between the sparse poses of `SplineSettings` and the complete ones that the solver takes.
namespace rigtailor::spline {

SplinePose getRestPose(const SplineOptions& options);

/// Returns `pose` with the values that `changes` specifies. Fails if a list of `changes` repeats an index.
Result<SplinePose> applyPoseChanges(SplinePose pose, const SparsePose& changes, const SourceLocation& location = {});

/// Fails if `settings` repeats a frame or a control index.
Result<SplineAnimation> expandAnimation(const SplineSettings& settings, const SourceLocation& location = {});

/// Replaces `pose` and `keys` in `settings`. Stores each key's stretch, and other values only if they are not at rest.
void storeAnimation(const SplineAnimation& animation, SplineSettings& settings);

}  // namespace rigtailor::spline
