#include "core/formats/mmd/TextConverter.h"

#include <cerrno>
#include <cstdint>
#include <format>
#include <system_error>

namespace rigtailor::mmd {

TextConverter::TextConverter(const char* from, const char* to) : m_descriptor(iconv_open(to, from)) {
    if (reinterpret_cast<std::intptr_t>(m_descriptor) == -1) {
        throw std::system_error(errno, std::generic_category(), std::format("iconv_open from {} to {}", from, to));
    }
}

TextConverter::~TextConverter() {
    iconv_close(m_descriptor);
}

std::string TextConverter::convert(std::string_view input) {
    std::string output(3 * input.size(), '\0');  // A half-width katakana grows from one byte to three.
    char* next = const_cast<char*>(input.data());
    char* end = output.data();
    size_t remainingCount = input.size();
    size_t capacity = output.size();
    while (remainingCount > 0 &&
           iconv(m_descriptor, &next, &remainingCount, &end, &capacity) == static_cast<size_t>(-1) && errno == EILSEQ) {
        *end++ = '?';
        --capacity;
        ++next;
        --remainingCount;
    }
    output.resize(end - output.data());
    return output;
}

}  // namespace rigtailor::mmd
