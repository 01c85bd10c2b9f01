#pragma once

#include "core/base/Result.h"
#include "core/spline/SplineSettings.h"

namespace rigtailor::spline {

/// Interpolates each pose value independently. `frame` is clamped to the range of the keys.
SplinePose sampleSplinePose(const SplineAnimation& animation, double frame);

/// Returns the frame of the last key of `animation`, or 0 if it has no keys.
int getLastKeyFrame(const SplineAnimation& animation);

bool hasKeyAt(const SplineAnimation& animation, int frame);

/// Replaces any existing key at `frame`.
void setKey(SplineAnimation& animation, int frame, SplinePose pose);

/// Fails if there is no key at `from`, or a different key at `to`.
Status moveKey(SplineAnimation& animation, int from, int to);

/// Deletes the key at `frame`. If it is the only key, its pose becomes `animation.staticPose`.
Status deleteKey(SplineAnimation& animation, int frame);

}  // namespace rigtailor::spline
