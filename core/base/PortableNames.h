#pragma once

#include <cstdint>
#include <string_view>

namespace rigtailor::inline base {

/// Whether `stem` is a reserved Windows device name, ignoring case.
bool isDeviceName(std::string_view stem);

/// Returns a platform-independent hash of `name`, to distinguish names that differ only in non-ASCII characters.
std::uint32_t hashName(std::string_view name);

}  // namespace rigtailor::inline base
