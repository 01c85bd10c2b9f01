#include "core/base/TextEncoding.h"

#include "core/base/Text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace rigtailor::inline base {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
    TextEncoding::Units units;
    const char* iconvName;
    std::string_view byteOrderMark;
};

constexpr std::string_view utf8ByteOrderMark = "\xEF\xBB\xBF";

/// UTF-32 precedes UTF-16, because the UTF-16LE byte order mark is a prefix of the UTF-32LE one.
constexpr std::array<WideEncoding, 4> wideEncodings{
    {{TextEncoding::Units::Utf32LittleEndian, "UTF-32LE", "\xFF\xFE\0\0"sv},
     {TextEncoding::Units::Utf32BigEndian, "UTF-32BE", "\0\0\xFE\xFF"sv},
     {TextEncoding::Units::Utf16LittleEndian, "UTF-16LE", "\xFF\xFE"},
     {TextEncoding::Units::Utf16BigEndian, "UTF-16BE", "\xFE\xFF"}}};

/// Returns the encoding whose byte order mark starts `bytes`, or null.
const WideEncoding* findWideEncoding(std::string_view bytes) {
    const auto* const found = std::ranges::find_if(
        wideEncodings, [&](const WideEncoding& encoding) { return bytes.starts_with(encoding.byteOrderMark); });
    return found == wideEncodings.end() ? nullptr : found;
}

/// Returns `std::nullopt` if `input` is invalid in the encoding `from`. An incomplete last character is dropped.
std::optional<std::string> convertEncoding(std::string_view input, const char* from, const char* to) {
    const iconv_t converter = iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw std::system_error(errno, std::generic_category(), std::format("iconv_open from {} to {}", from, to));
    }
    std::string output;
    char* next = const_cast<char*>(input.data());
    size_t remainingCount = input.size();
    int error = E2BIG;
    for (std::array<char, 16384> buffer{}; error == E2BIG;) {
        char* end = buffer.data();
        size_t capacity = buffer.size();
        error = iconv(converter, &next, &remainingCount, &end, &capacity) == static_cast<size_t>(-1) ? errno : 0;
        output.append(buffer.data(), end);
    }
    iconv_close(converter);
    return error == EILSEQ ? std::nullopt : std::optional(std::move(output));
}

/// Whether `bytes` starts with two ASCII characters in UTF-16 or UTF-32. Used for error messages, never for decoding.
bool startsWithWideAscii(std::string_view bytes) {
    const auto matchesByte = [](char byte, char expected) { return expected == '0' ? byte == 0 : byte >= '\t'; };
    return std::ranges::any_of(std::array{"x0x0"sv, "0x0x"sv, "x000x000"sv, "000x000x"sv}, [&](auto pattern) {
        return std::ranges::equal(bytes.substr(0, pattern.size()), pattern, matchesByte);
    });
}

}  // namespace

DecodedText decodeText(std::string bytes) {
    if (const WideEncoding* wide = findWideEncoding(bytes)) {
        const std::string_view units = std::string_view(bytes).substr(wide->byteOrderMark.size());
        if (std::optional<std::string> text = convertEncoding(units, wide->iconvName, "UTF-8")) {
            return {*std::move(text), {wide->units, true}};
        }
    }
    // A tool that treats the UTF-8 byte order mark as text prepends a duplicate.
    size_t start = 0;
    while (std::string_view(bytes).substr(start).starts_with(utf8ByteOrderMark)) {
        start += utf8ByteOrderMark.size();
    }
    bytes.erase(0, start);
    return {std::move(bytes), {.hasByteOrderMark = start > 0}};
}

Result<DecodedText> decodeTextChecked(std::string bytes, const fs::path& file) {
    if (startsWithWideAscii(bytes)) {
        return makeError("text.no-byte-order-mark", {file},
                         "The text is UTF-16 or UTF-32 without a byte order mark. Save it as UTF-8, or as UTF-16 "
                         "with a byte order mark.");
    }
    const WideEncoding* const wide = findWideEncoding(bytes);
    DecodedText decoded = decodeText(std::move(bytes));
    if (wide != nullptr && decoded.encoding.units != wide->units) {
        return makeError("text.invalid-encoding", {file},
                         "The byte order mark declares {}, but the text has an invalid code unit. Save it as UTF-8.",
                         wide->iconvName);
    }
    return decoded;
}

Result<std::string> readTextFile(const fs::path& path, FileSource& files) {
    RT_TRY(std::string bytes, files.read(path));
    RT_TRY(DecodedText decoded, decodeTextChecked(std::move(bytes), path));
    return std::move(decoded.text);
}

std::string encodeText(std::string_view text, TextEncoding encoding) {
    std::string bytes = std::string(encoding.hasByteOrderMark ? utf8ByteOrderMark : "").append(text);
    const auto* const wide = std::ranges::find(wideEncodings, encoding.units, &WideEncoding::units);
    const bool isWide = wide != wideEncodings.end();
    return isWide ? convertEncoding(toValidUtf8(bytes), "UTF-8", wide->iconvName).value() : std::move(bytes);
}

std::string_view detectLineEnding(std::string_view text, std::string_view fallback) {
    // Many tools append a line feed to a file, regardless of its other line endings.
    const std::string_view lines = text.substr(0, text.find_last_not_of("\r\n") + 1);
    const bool hasOnlyCarriageReturns = !lines.contains('\n') && lines.contains('\r');
    if (const size_t lineFeed = text.find('\n'); lineFeed != std::string_view::npos && !hasOnlyCarriageReturns) {
        return lineFeed > 0 && text[lineFeed - 1] == '\r' ? "\r\n" : "\n";
    }
    return text.contains('\r') ? "\r" : fallback;
}

}  // namespace rigtailor::inline base
