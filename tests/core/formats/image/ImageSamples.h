#pragma once

#include <webp/encode.h>

#include <cstdint>
#include <string>
#include <vector>

namespace rigtailor::test {

using std::string_literals::operator""s;

/// Two pixels, of which the second is translucent.
inline const std::vector<std::uint8_t> translucentPixels{200, 100, 50, 255, 40, 20, 10, 51};

inline std::string createWebp() {
    std::uint8_t* data = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(translucentPixels.data(), 2, 1, 8, &data);
    const std::string bytes(data, data + size);
    WebPFree(data);
    return bytes;
}

/// Returns `translucentPixels` as a TIFF of 1x2 pixels. `alphaType` is 1 for premultiplied alpha, or 2 for straight.
inline std::string createTiff(char alphaType) {
    const std::vector<std::pair<int, char>> tags{{256, 1},   {257, 2}, {258, 8}, {262, 2},
                                                 {273, 110}, {277, 4}, {279, 8}, {338, alphaType}};
    std::string bytes = "II*\0\x08\0\0\0\x08\0"s;
    for (const auto& [tag, value] : tags) {
        bytes += std::string{static_cast<char>(tag), 1, 3, 0, 1, 0, 0, 0, value, 0, 0, 0};
    }
    return bytes + std::string(4, '\0') + std::string(translucentPixels.begin(), translucentPixels.end());
}

/// An uncompressed RGB image of 2x1 pixels, stored channel by channel.
inline const std::string planarPsd =
    "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\2\0\x08\0\3"s + std::string(14, '\0') + "\1\4\2\5\3\6";

/// Returns a PackBits RGBA image of 2x1 equal pixels. A negative `layerCount` makes the alpha a transparency.
inline std::string createPackedPsd(std::int8_t layerCount) {
    return "8BPS\0\1\0\0\0\0\0\0\0\4\0\0\0\1\0\0\0\2\0\x08\0\3"s + std::string(8, '\0') + "\0\0\0\6\0\0\0\2"s +
           (layerCount < 0 ? '\xFF' : '\0') + static_cast<char>(layerCount) +
           "\0\1\0\2\0\2\0\2\0\3\xFF\xFF\xFF\xE0\xFF\x10\1\x33\x33"s;
}

}  // namespace rigtailor::test
