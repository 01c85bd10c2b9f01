#pragma once

#include "core/retarget/BodyTrace.h"
#include "core/retarget/Retargeter.h"

namespace rigtailor::retarget {

/// Returns per-frame corrections that keep the target's soles on the floor whenever the source's are, with no more
/// slide than the source has. `target` is the trace of the transferred clip.
std::vector<PoseCorrection> plantFeet(const Retargeter& retargeter, const BodyTrace& source, const BodyTrace& target,
                                      float framesPerSecond);

/// Returns the per-frame body-space offset that removes root motion from `trace`. Some sway is preserved, because the
/// feet would slide under locked hips.
std::vector<Vector3f> computeInPlaceOffsets(const BodyTrace& trace, std::span<const float> times, float hipHeight);

}  // namespace rigtailor::retarget
