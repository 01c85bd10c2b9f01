#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::inline base {

/// Returns `std::nullopt` if `text` has a character that is neither a base64 digit, padding nor whitespace.
std::optional<std::string> decodeBase64(std::string_view text);

std::string encodeBase64(std::string_view bytes);

}  // namespace rigtailor::inline base
