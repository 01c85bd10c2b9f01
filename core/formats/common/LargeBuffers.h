#pragma once

#include <cstddef>
#include <vector>

namespace rigtailor::formats {

/// Maps the pages of the `byteCount` bytes at `buffer`, which the caller is about to fill. One system call, with huge
/// pages where possible, is much faster than a fault per page. Does nothing for a small buffer.
void prefaultBuffer(void* buffer, size_t byteCount);

/// Reserves and prefaults `count` elements of `elements`.
template <class T>
void reservePrefaulted(std::vector<T>& elements, size_t count) {
    elements.reserve(count);
    prefaultBuffer(elements.data(), count * sizeof(T));
}

/// Returns `count` value-initialized elements, in prefaulted memory.
template <class T>
std::vector<T> createPrefaultedVector(size_t count) {
    std::vector<T> elements;
    reservePrefaulted(elements, count);
    elements.resize(count);
    return elements;
}

}  // namespace rigtailor::formats
