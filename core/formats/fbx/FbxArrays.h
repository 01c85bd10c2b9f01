#pragma once

#include "core/formats/fbx/FbxRecord.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace rigtailor::fbx {

static_assert(std::endian::native == std::endian::little, "Little-endian numbers are copied as the file stores them.");

/// Returns the number at `bytes`, which need not be aligned.
template <class T>
T loadNumber(const char* bytes, bool isBigEndian) {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (isBigEndian) {
        std::ranges::reverse(copy);
    }
    return std::bit_cast<T>(copy);
}

/// Returns the size in bytes of an element of a binary array, or 0 if `elementType` is not an array's type code.
size_t getElementSize(char elementType);

/// Decodes the array of `record` as `T`: float, double or std::int32_t. A missing record is an empty array. An element
/// that `T` cannot represent becomes NaN or the lowest integer. Returns `std::nullopt` if the data is corrupt or does
/// not have the declared length. Thread-safe.
template <class T>
std::optional<std::vector<T>> decodeFbxArray(const FbxRecord& record);

}  // namespace rigtailor::fbx
