#pragma once

#include "core/base/JobControl.h"
#include "core/retarget/MotionEvaluator.h"
#include "core/retarget/Retargeter.h"

namespace rigtailor::retarget {

struct RetargetOptions {
    bool plantsFeet = false;
    bool isInPlace = false;  ///< Removes the hips' root motion. Foot slide is measured before the removal.
    float framesPerSecond = 30;
    float limbLimitDegrees = defaultLimbLimitDegrees;
};

struct RetargetedClip {
    Clip clip;  ///< For the target skeleton, keyed at `evaluation.times`. Sample it with `samplePose`.
    ClipEvaluation evaluation;
};

/// Transfers `clip` without foot planting or evaluation. Fails only with "input.limit".
Result<Clip> transferClip(const Retargeter& retargeter, const Clip& clip, float framesPerSecond);

/// `clip` must belong to the source. Its name, duration, first frame and last frame are preserved.
Result<RetargetedClip> retargetClip(const Retargeter& retargeter, const Clip& clip,
                                    const RetargetOptions& options = {});

/// Retargets the source clips with the indices `clips`, on all cores. The results are in the same order.
Result<std::vector<RetargetedClip>> retargetClips(const Retargeter& retargeter, std::span<const size_t> clips,
                                                  const RetargetOptions& options = {}, const JobControl& job = {});

/// Evaluates `resultClip`, which was retargeted externally. Warns if its duration differs, in which case it is
/// time-scaled, or if its end position is far from the expected one.
Result<ClipEvaluation> compareClips(const RetargetRig& source, const Clip& sourceClip, const RetargetRig& result,
                                    const Clip& resultClip, const RetargetOptions& options = {});

}  // namespace rigtailor::retarget
