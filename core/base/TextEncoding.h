#pragma once

#include "core/base/FileSource.h"

#include <string>
#include <string_view>

namespace rigtailor::inline base {

/// A text file's encoding; covers the encodings that Notepad and other editors write.
struct TextEncoding {
    enum class Units { Bytes, Utf16LittleEndian, Utf16BigEndian, Utf32LittleEndian, Utf32BigEndian };

    Units units = Units::Bytes;  ///< `Bytes` covers UTF-8 and all code pages, which are not converted.
    bool hasByteOrderMark = false;

    bool operator==(const TextEncoding&) const = default;
};

struct DecodedText {
    std::string text;  ///< Without the byte order mark. UTF-16 and UTF-32 are converted to UTF-8.
    TextEncoding encoding;
};

/// Decodes `bytes` by their byte order mark. Without a mark, or with invalid code units, they are returned unchanged.
/// `encodeText` restores `bytes`, except for a repeated UTF-8 mark and an incomplete character at the end.
DecodedText decodeText(std::string bytes);

/// As `decodeText`, but fails for UTF-16 or UTF-32 that is invalid or has no byte order mark. Binary formats that start
/// with an ASCII signature pass through. `file` is the error's location.
Result<DecodedText> decodeTextChecked(std::string bytes, const fs::path& file);

/// Reads `path` and returns its text from `decodeTextChecked`.
Result<std::string> readTextFile(const fs::path& path, FileSource& files);

/// For UTF-16 and UTF-32, each byte of `text` that is not valid UTF-8 is written as U+FFFD.
std::string encodeText(std::string_view text, TextEncoding encoding);

/// Returns the first line ending in `text` ("\r\n", "\n" or "\r"), or `fallback` if there is none.
std::string_view detectLineEnding(std::string_view text, std::string_view fallback = "\n");

}  // namespace rigtailor::inline base
