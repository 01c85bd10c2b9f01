#pragma once

#include "core/source/trick/TrickPlan.h"

namespace rigtailor::source {

/// Calls `planTrick`, and adds `options.tuning.footLocks` to the snippet and the patch.
Result<TrickPlan> planTunedTrick(const fs::path& qcPath, const TrickOptions& options, ReadContext& context);

}  // namespace rigtailor::source
