#pragma once

#include <cstdint>
#include <string_view>

namespace rigtailor::image {

/// Returns the 64-bit XXH3 hash of `bytes`.
std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace rigtailor::image
