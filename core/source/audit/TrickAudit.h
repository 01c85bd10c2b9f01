#pragma once

#include "core/source/Reference.h"
#include "core/source/audit/AuditInput.h"

namespace rigtailor::source {

/// Returns the "trick.*" and "ragdoll.*" diagnostics.
Diagnostics auditTrick(const AuditInput& input, const Reference& reference);

/// Whether the model has exactly one trick, and that gives it its own proportions under the animations of `reference`.
bool isTrickCorrect(const AuditInput& input, const Reference& reference);

}  // namespace rigtailor::source
