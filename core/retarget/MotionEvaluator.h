#pragma once

#include "core/retarget/BodyTrace.h"
#include "core/retarget/ClipEvaluation.h"

namespace rigtailor::retarget {

inline constexpr float defaultLimbLimitDegrees = 5;

/// The source and target traces, sampled at the same times.
struct EvaluationInput {
    const RetargetRig& sourceRig;
    const RetargetRig& targetRig;
    const BodyTrace& source;
    const BodyTrace& transferred;  ///< The target before foot planting, which bends the legs intentionally.
    const BodyTrace& corrected;    ///< The target as it is displayed and exported.
};

/// A mean limb angle above `limbLimitDegrees` is rated `Warning`, and above three times that limit `Fail`.
ClipEvaluation evaluateMotion(const EvaluationInput& motion, std::string name, std::vector<float> times,
                              float limbLimitDegrees);

/// Returns the clip-independent diagnostics of both maps and reference poses, errors first.
std::vector<RetargetDiagnostic> collectRigDiagnostics(const RetargetRig& source, const RetargetRig& target);

}  // namespace rigtailor::retarget
