#pragma once

#include <cstddef>

namespace rigtailor::bench {

/// Returns the number of calls to `operator new` in this process.
size_t getAllocationCount();

}  // namespace rigtailor::bench
