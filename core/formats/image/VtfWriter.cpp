#include "core/formats/image/VtfWriter.h"

#include "core/base/Parallel.h"
#include "core/formats/image/VtfPixels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <ranges>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

namespace rigtailor::image {
namespace {

constexpr std::uint32_t bgra8888Format = 12;
constexpr std::uint32_t dxt1Format = 13;
constexpr std::uint32_t dxt5Format = 15;
constexpr std::uint32_t writtenHeaderBytes = 80;
constexpr int maxThumbnailSide = 16;

void appendLittleEndian(std::string& bytes, std::uint32_t value, int size) {
    for (int index = 0; index < size; ++index) {
        bytes += static_cast<char>(value >> (8 * index));
    }
}

/// A range of rows of one image, and their offset in the file.
struct VtfStrip {
    const Image* image;
    std::uint32_t format;
    int firstRow;
    int endRow;
    size_t offset;
};

void compressStrip(const VtfStrip& strip, unsigned char* target) {
    const Image& image = *strip.image;
    const bool hasAlpha = strip.format == dxt5Format;
    alignas(16) std::array<std::uint8_t, 64> pixels{};
    for (int top = strip.firstRow; top < strip.endRow; top += 4) {
        for (int left = 0; left < image.width; left += 4, target += hasAlpha ? 16 : 8) {
            // A mip level smaller than a block is tiled to fill it. Its sides are powers of two.
            for (size_t row = 0; row < 4; ++row) {
                const std::uint8_t* source = &image.rgba[4 * (((top + row) & (image.height - 1)) * image.width + left)];
                if (image.width >= 4) {
                    std::memcpy(&pixels[16 * row], source, 16);
                    continue;
                }
                for (size_t byte = 0; byte < 16; ++byte) {
                    pixels[16 * row + byte] = source[byte % (4UZ * image.width)];
                }
            }
            stb_compress_dxt_block(target, pixels.data(), hasAlpha ? 1 : 0, STB_DXT_NORMAL);
        }
    }
}

void copyStripAsBgra(const VtfStrip& strip, unsigned char* target) {
    const size_t rowBytes = 4UZ * strip.image->width;
    for (size_t byte = rowBytes * strip.firstRow; byte < rowBytes * strip.endRow; byte += 4) {
        for (const size_t channel : {2, 1, 0, 3}) {
            *target++ = strip.image->rgba[byte + channel];
        }
    }
}

/// Returns the mip levels of `image`, from the largest down to 1x1.
std::vector<Image> buildMipLevels(Image image, const VtfOptions& options) {
    const int maxSide = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(options.maxSide, maxVtfSide))));
    const auto roundToPowerOfTwo = [&](int side) {
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(side, 4, maxSide))));
    };
    const int width = roundToPowerOfTwo(image.width);
    const int height = roundToPowerOfTwo(image.height);
    std::vector<Image> levels;
    levels.push_back(width == image.width && height == image.height
                         ? std::move(image)
                         : resizeImage(image, width, height, options.content));
    while (levels.back().width > 1 || levels.back().height > 1) {
        const Image& last = levels.back();
        levels.push_back(resizeImage(last, std::max(last.width / 2, 1), std::max(last.height / 2, 1), options.content));
    }
    return levels;
}

std::uint32_t computeVtfFlags(const VtfOptions& options, bool hasAlpha) {
    constexpr std::uint32_t clampU = 0x4;
    constexpr std::uint32_t clampV = 0x8;
    constexpr std::uint32_t normalMap = 0x80;
    constexpr std::uint32_t noLevelOfDetail = 0x200;
    constexpr std::uint32_t eightBitAlpha = 0x2000;
    return (options.clampsU ? clampU : 0) | (options.clampsV ? clampV : 0) | (options.isNormalMap ? normalMap : 0) |
           (options.isLossless ? noLevelOfDetail : 0) | (hasAlpha ? eightBitAlpha : 0);
}

std::string encodeVtfHeader(const std::vector<Image>& levels, const Image& thumbnail, std::uint32_t format,
                            std::uint32_t flags) {
    std::string bytes("VTF\0", 4);
    for (const std::uint32_t value : {7U, 2U, writtenHeaderBytes}) {
        appendLittleEndian(bytes, value, 4);
    }
    appendLittleEndian(bytes, levels.front().width, 2);
    appendLittleEndian(bytes, levels.front().height, 2);
    appendLittleEndian(bytes, flags, 4);
    appendLittleEndian(bytes, 1, 2);  // Frame count.
    bytes.resize(32);
    for (size_t channel = 0; channel < 3; ++channel) {
        const float reflectivity = std::pow(static_cast<float>(levels.back().rgba[channel]) / 255, 2.2F);
        appendLittleEndian(bytes, std::bit_cast<std::uint32_t>(reflectivity), 4);
    }
    bytes.resize(48);
    appendLittleEndian(bytes, std::bit_cast<std::uint32_t>(1.0F), 4);  // Bump map scale.
    appendLittleEndian(bytes, format, 4);
    appendLittleEndian(bytes, levels.size(), 1);
    appendLittleEndian(bytes, dxt1Format, 4);
    appendLittleEndian(bytes, thumbnail.width, 1);
    appendLittleEndian(bytes, thumbnail.height, 1);
    appendLittleEndian(bytes, 1, 2);  // Depth.
    bytes.resize(writtenHeaderBytes);
    return bytes;
}

}  // namespace

bool isOpaque(const Image& image) {
    // Four pixels per iteration, which compiles to one vector operation.
    std::array<std::uint8_t, 16> common{};
    common.fill(255);
    const size_t vectorBytes = image.rgba.size() / common.size() * common.size();
    for (size_t offset = 0; offset < vectorBytes; offset += common.size()) {
        for (size_t index = 0; index < common.size(); ++index) {
            common[index] &= image.rgba[offset + index];
        }
    }
    for (size_t index = vectorBytes; index < image.rgba.size(); ++index) {
        common[index % 4] &= image.rgba[index];
    }
    return (common[3] & common[7] & common[11] & common[15]) == 255;
}

std::string encodeVtf(Image image, const VtfOptions& options) {
    const bool hasAlpha = !isOpaque(image);
    const std::uint32_t compressedFormat = hasAlpha ? dxt5Format : dxt1Format;
    const std::uint32_t format = options.isLossless ? bgra8888Format : compressedFormat;
    const std::vector<Image> levels = buildMipLevels(std::move(image), options);
    const auto isThumbnail = [](const Image& level) { return std::max(level.width, level.height) <= maxThumbnailSide; };
    const Image& thumbnail = *std::ranges::find_if(levels, isThumbnail);

    std::string bytes = encodeVtfHeader(levels, thumbnail, format, computeVtfFlags(options, hasAlpha));
    std::vector<VtfStrip> strips;
    size_t byteCount = bytes.size();
    const auto addStrips = [&](const Image& level, std::uint32_t levelFormat) {
        constexpr int rowsPerStrip = 32;
        for (int row = 0; row < level.height; row += rowsPerStrip) {
            strips.push_back({&level, levelFormat, row, std::min(row + rowsPerStrip, level.height), byteCount});
            byteCount += computeVtfImageBytes(levelFormat, level.width, strips.back().endRow - row);
        }
    };
    addStrips(thumbnail, dxt1Format);
    for (const Image& level : levels | std::views::reverse) {
        addStrips(level, format);
    }
    bytes.resize(byteCount);
    auto* const file = reinterpret_cast<unsigned char*>(bytes.data());
    std::ignore = runInParallel(strips.size(), [&](size_t index) {
        const VtfStrip& strip = strips[index];
        (strip.format == bgra8888Format ? copyStripAsBgra : compressStrip)(strip, file + strip.offset);
        return Status();
    });
    return bytes;
}

}  // namespace rigtailor::image
