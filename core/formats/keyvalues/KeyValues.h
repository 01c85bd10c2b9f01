#pragma once

#include "core/base/FileSource.h"
#include "core/base/Limits.h"

#include <string>
#include <vector>

/// Valve's KeyValues text format: gameinfo.txt, Steam's VDF and ACF files, and the text section of a PHY.
namespace rigtailor::keyvalues {

inline constexpr Limit nestingLimit{"nested KeyValues blocks", 64};
inline constexpr Limit keyLimit{"keys in a KeyValues file", 1'000'000};

/// A key with either a value or a block of children. Keys may repeat.
struct KeyValue {
    std::string key;
    std::string value;
    std::vector<KeyValue> children;
    bool isBlock = false;
    int line = 0;

    /// Returns the first child whose key equals `name` ignoring case, or an empty node if there is none.
    const KeyValue& getChild(std::string_view name) const;
};

/// Steam escapes backslashes and quotes in its files; the engine does not.
enum class Escapes { Literal, Interpreted };

/// Returns a block of the top-level keys. Keys with a condition that is false on Windows, such as `[$X360]`, are
/// omitted. As in the engine, trailing closing braces are optional and a NUL ends the text.
Result<KeyValue> parseKeyValues(std::string_view text, const fs::path& file, Escapes escapes = Escapes::Literal);

/// Reads `path` in any supported text encoding.
Result<KeyValue> readKeyValues(const fs::path& path, FileSource& files, Escapes escapes = Escapes::Literal);

}  // namespace rigtailor::keyvalues
