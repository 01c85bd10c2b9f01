#pragma once

#include "core/base/Result.h"

#include <functional>

namespace rigtailor::inline base {

/// Calls `task` for each index below `count`, on all cores, starting the tasks in ascending order. Returns the error of
/// the lowest index that failed; after a failure, no further task starts. An exception from `task` is rethrown. A
/// nested call runs on its calling thread only.
Status runInParallel(size_t count, const std::function<Status(size_t index)>& task);

}  // namespace rigtailor::inline base
