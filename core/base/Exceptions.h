#pragma once

#include "core/base/Diagnostic.h"

namespace rigtailor::inline base {

Diagnostic makeOutOfMemoryError();

/// Converts the exception that is being handled to an error. Call it only inside a `catch` block.
Diagnostic describeCurrentException();

}  // namespace rigtailor::inline base
