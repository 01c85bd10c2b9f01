#include "core/formats/image/VtfPixels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace rigtailor::image {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

enum class Packing { Unorm, BlueScreen, HalfFloats, Dxt1, Dxt3, Dxt5 };

struct ChannelBits {
    int shift = 0;
    int count = 0;  ///< 0 if the format has no such channel.
};

struct PixelFormat {
    std::uint64_t number;
    int bytes;  ///< Per pixel, or per 4x4 block for DXT.
    Packing packing;
    std::array<ChannelBits, 4> rgba{};

    bool hasBlocks() const { return packing >= Packing::Dxt1; }
};

constexpr PixelFormat bgr565{17, 2, Packing::Unorm, {{{11, 5}, {5, 6}, {0, 5}}}};

constexpr auto pixelFormats = std::to_array<PixelFormat>({
    {0, 4, Packing::Unorm, {{{0, 8}, {8, 8}, {16, 8}, {24, 8}}}},             // RGBA8888
    {1, 4, Packing::Unorm, {{{24, 8}, {16, 8}, {8, 8}, {0, 8}}}},             // ABGR8888
    {2, 3, Packing::Unorm, {{{0, 8}, {8, 8}, {16, 8}}}},                      // RGB888
    {3, 3, Packing::Unorm, {{{16, 8}, {8, 8}, {0, 8}}}},                      // BGR888
    {4, 2, Packing::Unorm, {{{0, 5}, {5, 6}, {11, 5}}}},                      // RGB565
    {5, 1, Packing::Unorm, {{{0, 8}, {0, 8}, {0, 8}}}},                       // I8
    {6, 2, Packing::Unorm, {{{0, 8}, {0, 8}, {0, 8}, {8, 8}}}},               // IA88
    {8, 1, Packing::Unorm, {{{}, {}, {}, {0, 8}}}},                           // A8
    {9, 3, Packing::BlueScreen, {{{0, 8}, {8, 8}, {16, 8}}}},                 // RGB888_BLUESCREEN
    {10, 3, Packing::BlueScreen, {{{16, 8}, {8, 8}, {0, 8}}}},                // BGR888_BLUESCREEN
    {11, 4, Packing::Unorm, {{{8, 8}, {16, 8}, {24, 8}, {0, 8}}}},            // ARGB8888
    {12, 4, Packing::Unorm, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}}},            // BGRA8888
    {13, 8, Packing::Dxt1},                                                   // DXT1
    {14, 16, Packing::Dxt3},                                                  // DXT3
    {15, 16, Packing::Dxt5},                                                  // DXT5
    {16, 4, Packing::Unorm, {{{16, 8}, {8, 8}, {0, 8}}}},                     // BGRX8888
    bgr565,                                                                   // BGR565
    {18, 2, Packing::Unorm, {{{10, 5}, {5, 5}, {0, 5}}}},                     // BGRX5551
    {19, 2, Packing::Unorm, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}}},             // BGRA4444
    {20, 8, Packing::Dxt1},                                                   // DXT1_ONEBITALPHA
    {21, 2, Packing::Unorm, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}},            // BGRA5551
    {22, 2, Packing::Unorm, {{{0, 8}, {8, 8}}}},                              // UV88
    {23, 4, Packing::Unorm, {{{0, 8}, {8, 8}, {16, 8}, {24, 8}}}},            // UVWQ8888
    {24, 8, Packing::HalfFloats, {{{0, 16}, {16, 16}, {32, 16}, {48, 16}}}},  // RGBA16161616F
    {25, 8, Packing::Unorm, {{{0, 16}, {16, 16}, {32, 16}, {48, 16}}}},       // RGBA16161616
    {26, 4, Packing::Unorm, {{{0, 8}, {8, 8}, {16, 8}, {24, 8}}}},            // UVLX8888
});

const PixelFormat* findPixelFormat(std::uint64_t number) {
    const auto found = std::ranges::find(pixelFormats, number, &PixelFormat::number);
    return found == pixelFormats.end() ? nullptr : &*found;
}

/// Clamps `half` to [0, 1].
std::uint8_t convertHalfToByte(unsigned half) {
    const float value = std::ldexp(1024.0F + (half & 1023U), static_cast<int>(half >> 10U & 31U) - 25);
    return half >= 0x8000 ? 0 : std::lround(std::min(value, 1.0F) * 255);
}

Rgba unpackPixel(const PixelFormat& format, std::uint64_t bits) {
    Rgba pixel{0, 0, 0, 255};
    for (size_t channel = 0; channel < pixel.size(); ++channel) {
        if (const auto [shift, count] = format.rgba[channel]; count > 0) {
            const unsigned maxValue = (1U << count) - 1;
            const unsigned value = bits >> shift & maxValue;
            pixel[channel] = format.packing == Packing::HalfFloats ? convertHalfToByte(value)
                                                                   : (value * 255 + maxValue / 2) / maxValue;
        }
    }
    return format.packing == Packing::BlueScreen && pixel == Rgba{0, 0, 255, 255} ? Rgba{} : pixel;
}

std::array<Rgba, 4> buildDxtColorPalette(std::uint64_t bits, bool allowsTransparency) {
    const unsigned first = bits & 0xFFFFU;
    const unsigned second = bits >> 16U & 0xFFFFU;
    std::array<Rgba, 4> colors{unpackPixel(bgr565, first), unpackPixel(bgr565, second)};
    for (size_t channel = 0; channel < 4; ++channel) {
        const int a = colors[0][channel];
        const int b = colors[1][channel];
        const bool hasTransparency = allowsTransparency && first <= second;
        colors[2][channel] = hasTransparency ? (a + b) / 2 : (2 * a + b) / 3;
        colors[3][channel] = hasTransparency ? 0 : (a + 2 * b) / 3;
    }
    return colors;
}

std::array<std::uint8_t, 8> buildDxtAlphaPalette(std::uint8_t first, std::uint8_t second) {
    std::array<std::uint8_t, 8> alphas{first, second, 0, 0, 0, 0, 0, 255};
    const int steps = first > second ? 7 : 5;
    for (int step = 1; step < steps; ++step) {
        alphas[step + 1] = ((steps - step) * first + step * second) / steps;
    }
    return alphas;
}

std::array<Rgba, 16> unpackBlock(Packing packing, std::string_view block) {
    const std::uint64_t colorBits = readLittleEndian(block.substr(block.size() - 8));
    const std::uint64_t alphaBits = readLittleEndian(block.substr(0, 8));
    const auto colors = buildDxtColorPalette(colorBits, packing == Packing::Dxt1);
    const auto alphas = buildDxtAlphaPalette(block[0], block[1]);
    std::array<Rgba, 16> pixels{};
    for (unsigned index = 0; index < pixels.size(); ++index) {
        pixels[index] = colors[colorBits >> (32 + 2 * index) & 3U];
        if (packing == Packing::Dxt3) {
            pixels[index][3] = (alphaBits >> (4 * index) & 15U) * 17;
        } else if (packing == Packing::Dxt5) {
            pixels[index][3] = alphas[alphaBits >> (16 + 3 * index) & 7U];
        }
    }
    return pixels;
}

/// Returns the DXT color block `bits` with inverted green. The order of the endpoints selects the block's mode, so they
/// are swapped if the inversion reverses it.
std::uint64_t invertColorBlockGreen(std::uint64_t bits, Packing packing) {
    constexpr std::uint64_t lowIndexBits = 0x5555'5555'0000'0000;
    const auto hasFourColors = [](std::uint64_t block) { return (block & 0xFFFFU) > (block >> 16U & 0xFFFFU); };
    const std::uint64_t inverted = bits ^ 0x07E0'07E0U;
    if (packing != Packing::Dxt1 || hasFourColors(inverted) == hasFourColors(bits)) {
        return inverted;
    }
    const std::uint64_t swapped = (inverted & ~0xFFFF'FFFFULL) | std::rotl(static_cast<std::uint32_t>(inverted), 16);
    return swapped ^ (hasFourColors(bits) ? lowIndexBits : ~bits >> 1U & lowIndexBits);
}

}  // namespace

std::uint64_t readLittleEndian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (size_t index = 0; index < bytes.size(); ++index) {
        value |= std::uint64_t{static_cast<std::uint8_t>(bytes[index])} << (8 * index);
    }
    return value;
}

bool isKnownVtfFormat(std::uint64_t format) {
    return findPixelFormat(format) != nullptr;
}

std::uint64_t computeVtfImageBytes(std::uint64_t format, std::uint64_t width, std::uint64_t height) {
    const PixelFormat& layout = *findPixelFormat(format);
    return layout.bytes * (layout.hasBlocks() ? ((width + 3) / 4) * ((height + 3) / 4) : width * height);
}

Image unpackVtfPixels(std::uint64_t format, int width, int height, std::string_view bytes) {
    const PixelFormat& layout = *findPixelFormat(format);
    Image image{width, height, std::vector<std::uint8_t>(size_t{4} * width * height)};
    const auto setPixel = [&](int x, int y, const Rgba& pixel) {
        if (x < width && y < height) {
            std::ranges::copy(pixel, &image.rgba[4 * (static_cast<size_t>(y) * width + x)]);
        }
    };
    const int step = layout.hasBlocks() ? 4 : 1;
    for (int y = 0; y < height; y += step) {
        for (int x = 0; x < width; x += step, bytes.remove_prefix(layout.bytes)) {
            const std::string_view stored = bytes.substr(0, layout.bytes);
            if (!layout.hasBlocks()) {
                setPixel(x, y, unpackPixel(layout, readLittleEndian(stored)));
                continue;
            }
            const auto pixels = unpackBlock(layout.packing, stored);
            for (int index = 0; index < 16; ++index) {
                setPixel(x + index % 4, y + index / 4, pixels[index]);
            }
        }
    }
    return image;
}

void invertVtfPixelsGreen(std::uint64_t format, std::span<char> bytes) {
    const PixelFormat& layout = *findPixelFormat(format);
    const size_t fieldBytes = std::min(layout.bytes, 8);
    const auto [shift, count] = layout.rgba[1];
    for (size_t end = layout.bytes; end <= bytes.size(); end += layout.bytes) {
        char* const field = &bytes[end - fieldBytes];
        std::uint64_t bits = readLittleEndian({field, fieldBytes});
        bits = layout.hasBlocks() ? invertColorBlockGreen(bits, layout.packing) : bits ^ ((1ULL << count) - 1) << shift;
        for (size_t index = 0; index < fieldBytes; ++index) {
            field[index] = static_cast<char>(bits >> (8 * index));
        }
    }
}

}  // namespace rigtailor::image
