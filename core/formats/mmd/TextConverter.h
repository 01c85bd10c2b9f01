#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace rigtailor::mmd {

/// Converts many short strings between two iconv encodings.
class TextConverter {
public:
    TextConverter(const char* from, const char* to);
    ~TextConverter();
    TextConverter(const TextConverter&) = delete;
    TextConverter& operator=(const TextConverter&) = delete;

    /// Replaces each byte that cannot be converted with '?'. Drops an incomplete last character, which is common in
    /// fixed-length names.
    std::string convert(std::string_view input);

private:
    iconv_t m_descriptor;
};

}  // namespace rigtailor::mmd
