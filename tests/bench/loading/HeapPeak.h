#pragma once

#include <cstddef>
#include <functional>

namespace rigtailor::bench {

/// Returns the peak number of bytes that `work` had allocated through `new`. Not thread-safe.
size_t measurePeakHeapBytes(const std::function<void()>& work);

}  // namespace rigtailor::bench
