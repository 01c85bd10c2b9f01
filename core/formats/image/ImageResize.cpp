#include "core/formats/image/ImageResize.h"

#include "core/base/Parallel.h"
#include "core/formats/image/Srgb.h"

#include <array>
#include <new>

#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

namespace rigtailor::image {
namespace {

/// Conversions between a stored byte and a 14-bit linear value.
struct TransferTables {
    static constexpr int maxLinear = (1 << 14) - 1;

    explicit TransferTables(ImageContent content) {
        const bool isSrgb = content == ImageContent::Color;
        for (int byte = 0; byte < 256; ++byte) {
            toLinear[byte] = std::lround(maxLinear * (isSrgb ? convertSrgbToLinear(byte / 255.0) : byte / 255.0));
        }
        for (int linear = 0; linear <= maxLinear; ++linear) {
            const double fraction = static_cast<double>(linear) / maxLinear;
            toByte[linear] = std::lround(255 * (isSrgb ? convertLinearToSrgb(fraction) : fraction));
        }
    }

    std::array<std::uint32_t, 256> toLinear{};
    std::array<std::uint8_t, maxLinear + 1> toByte{};
};

/// Computes the `rowCount` rows from `firstRow` of `half`, each of whose sides is half that of `image`, or 1.
void halveRows(const Image& image, Image& half, int firstRow, int rowCount, ImageContent content) {
    static const TransferTables colorTables(ImageContent::Color);
    static const TransferTables dataTables(ImageContent::Data);
    const TransferTables& tables = content == ImageContent::Color ? colorTables : dataTables;
    const size_t rowBytes = size_t{4} * image.width;
    const size_t right = image.width > 1 ? 4 : 0;
    const size_t below = image.height > 1 ? rowBytes : 0;
    const int width = half.width;
    for (int row = firstRow; row < firstRow + rowCount; ++row) {
        const std::uint8_t* source = &image.rgba[2 * rowBytes * row];
        std::uint8_t* target = &half.rgba[size_t{4} * width * row];
        for (int column = 0; column < width; ++column, source += 2 * right, target += 4) {
            const std::array pixels{source, source + right, source + below, source + below + right};
            const std::array<unsigned, 4> alphas{pixels[0][3], pixels[1][3], pixels[2][3], pixels[3][3]};
            const unsigned alphaSum = alphas[0] + alphas[1] + alphas[2] + alphas[3];
            const bool isWeighted = content == ImageContent::Color && alphaSum > 0 && alphaSum < 4 * 255;
            for (size_t channel = 0; channel < 3; ++channel) {
                const auto getLinear = [&](size_t index) { return tables.toLinear[pixels[index][channel]]; };
                const auto getWeighted = [&](size_t index) { return getLinear(index) * alphas[index]; };
                target[channel] =
                    tables.toByte[isWeighted
                                      ? (getWeighted(0) + getWeighted(1) + getWeighted(2) + getWeighted(3)) / alphaSum
                                      : (getLinear(0) + getLinear(1) + getLinear(2) + getLinear(3)) / 4];
            }
            target[3] = (alphaSum + 2) / 4;
        }
    }
}

void resampleRows(const Image& image, Image& resized, int firstRow, int rowCount, ImageContent content) {
    const bool isColor = content == ImageContent::Color;
    const auto getScale = [](int to, int from) { return static_cast<float>(to) / static_cast<float>(from); };
    if (stbir_resize_subpixel(
            image.rgba.data(), image.width, image.height, 0, &resized.rgba[size_t{4} * resized.width * firstRow],
            resized.width, rowCount, 0, STBIR_TYPE_UINT8, 4, isColor ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0,
            STBIR_EDGE_CLAMP, STBIR_EDGE_CLAMP, STBIR_FILTER_DEFAULT, STBIR_FILTER_DEFAULT,
            isColor ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr, getScale(resized.width, image.width),
            getScale(resized.height, image.height), 0, static_cast<float>(firstRow)) == 0) {
        throw std::bad_alloc();
    }
}

}  // namespace

Image resizeImage(const Image& image, int width, int height, ImageContent content) {
    if (width == image.width && height == image.height) {
        return image;
    }
    const auto isHalvable = [](int from, int to) { return from == 1 ? to == 1 : from % 2 == 0 && 2 * to <= from; };
    const bool isHalved = isHalvable(image.width, width) && isHalvable(image.height, height);
    Image resized{isHalved ? std::max(image.width / 2, 1) : width, isHalved ? std::max(image.height / 2, 1) : height};
    resized.rgba.resize(size_t{4} * resized.width * resized.height);
    constexpr int rowsPerTask = 128;
    std::ignore = runInParallel((resized.height + rowsPerTask - 1) / rowsPerTask, [&](size_t task) {
        const int firstRow = static_cast<int>(task) * rowsPerTask;
        (isHalved ? halveRows : resampleRows)(image, resized, firstRow,
                                              std::min(rowsPerTask, resized.height - firstRow), content);
        return Status();
    });
    if (resized.width != width || resized.height != height) {
        return resizeImage(resized, width, height, content);
    }
    return resized;
}

}  // namespace rigtailor::image
