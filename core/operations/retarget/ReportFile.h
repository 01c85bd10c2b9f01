#pragma once

#include "core/base/FilePlan.h"
#include "core/base/JsonText.h"
#include "core/retarget/Report.h"

namespace rigtailor::operations {

/// Returns the JSON report without its diagnostics. `hasCurves` adds the per-frame values.
Json serializeRetargetReport(const retarget::RetargetReport& report, bool hasCurves);

/// Plans `report` as JSON with per-frame metrics or as HTML, depending on the extension of `file`.
Result<PlannedFile> planRetargetReport(const retarget::RetargetReport& report, const fs::path& file);

}  // namespace rigtailor::operations
