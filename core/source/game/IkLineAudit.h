#pragma once

#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Reports errors in `$ikchain` and `$ikautoplaylock` lines, without repairs, since the intended values are unknown. A
/// lock on an unknown chain is fatal in studiomdl but not in the preview, so the caller sets `unknownChainSeverity`.
Diagnostics auditIkLines(const QcDescription& qc, Severity unknownChainSeverity);

}  // namespace rigtailor::source
