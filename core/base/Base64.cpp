#include "core/base/Base64.h"

#include <array>

namespace rigtailor::inline base {
namespace {

constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::optional<std::string> decodeBase64(std::string_view text) {
    static constexpr auto digitValues = [] {
        std::array<int, 256> table{};
        table.fill(-1);
        for (size_t value = 0; value < base64Digits.size(); ++value) {
            table[static_cast<unsigned char>(base64Digits[value])] = static_cast<int>(value);
        }
        return table;
    }();
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    unsigned bits = 0;
    int bitCount = 0;
    for (const unsigned char character : text) {
        if (digitValues[character] >= 0) {
            bits = bits << 6U | digitValues[character];
            bitCount += 6;
        } else if (character != '=' && character > ' ') {
            return std::nullopt;
        }
        if (bitCount >= 8) {
            bitCount -= 8;
            bytes += static_cast<char>(bits >> bitCount);
        }
    }
    return bytes;
}

std::string encodeBase64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    char* next = text.data();
    unsigned bits = 0;
    int bitCount = 0;
    for (const unsigned char byte : bytes) {
        bits = bits << 8U | byte;
        for (bitCount += 8; bitCount >= 6; bitCount -= 6) {
            *next++ = base64Digits[bits >> (bitCount - 6) & 63U];
        }
    }
    if (bitCount > 0) {
        *next = base64Digits[bits << (6 - bitCount) & 63U];
    }
    return text;
}

}  // namespace rigtailor::inline base
