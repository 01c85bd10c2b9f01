#pragma once

#include "core/retarget/ClipEvaluation.h"
#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

/// Returns a diagnostic for each curve over its limit, and an info diagnostic where foot slide, floor distance or hand
/// distance is significantly worse than the source's.
std::vector<RetargetDiagnostic> diagnoseCurves(const ClipEvaluation& evaluation, const RetargetRig& source,
                                               const RetargetRig& target);

void sortBySeverity(std::vector<RetargetDiagnostic>& diagnostics);

}  // namespace rigtailor::retarget
