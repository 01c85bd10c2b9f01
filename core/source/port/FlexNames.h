#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::source {

/// Returns the English name of a standard MMD morph, or `std::nullopt`.
std::optional<std::string> translateMmdMorphName(std::string_view name);

/// Returns `name` as a flex name: lower-case ASCII words joined by underscores, without a leading digit or an
/// exporter's prefix, and no keyword of a flex rule. Empty if nothing of `name` is ASCII.
std::string toFlexName(std::string_view name);

}  // namespace rigtailor::source
