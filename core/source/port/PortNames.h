#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rigtailor::source {

/// Returns `name` made valid as a file name on any system and in a QC, SMD, VMT and Lua: at most 40 lower-case ASCII
/// letters, digits, hyphens and underscores. Garry's Mod requires lower-case addon paths. A non-ASCII `name` gets a
/// hash suffix, to avoid collisions between addons.
std::string sanitizePortFileName(std::string_view name);

/// Returns `name` made valid for a Lua string and the game console. Case, spaces and UTF-8 are preserved.
std::string sanitizeMenuName(std::string_view name);

/// Allocates names that differ in more than ASCII case.
class UniqueNames {
public:
    /// Reserves and returns `name`, with the suffix "_2", "_3" and so on if it is in use.
    std::string allocateName(const std::string& name);

private:
    std::map<std::string, int> m_lastSuffixes;  ///< By reserved name in lower case.
};

}  // namespace rigtailor::source
