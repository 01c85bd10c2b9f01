#include "core/formats/image/Psd.h"

#include "core/formats/image/ImageErrors.h"

namespace rigtailor::image {
namespace {

/// Reads big-endian data. A read past the end sets `isTruncated`, and returns the bytes that remain.
struct PsdCursor {
    std::string_view rest;
    bool isTruncated = false;

    std::string_view readBytes(size_t byteCount) {
        const std::string_view bytes = rest.substr(0, byteCount);
        isTruncated |= bytes.size() < byteCount;
        rest.remove_prefix(bytes.size());
        return bytes;
    }

    std::uint32_t readInteger(size_t byteCount) {
        return std::ranges::fold_left(readBytes(byteCount), 0U, [](std::uint32_t value, char byte) {
            return value << 8 | static_cast<std::uint8_t>(byte);
        });
    }

    std::string_view readSection() { return readBytes(readInteger(4)); }
};

/// Returns whether the merged image's alpha is the layers' transparency, which a negative layer count signifies.
bool hasMergedTransparency(std::string_view layerSection) {
    PsdCursor cursor{layerSection};
    std::string_view layers = cursor.readSection();
    cursor.readSection();  // The global layer mask.
    // A 16-bit file has its layers in a tagged block instead.
    if (const size_t tag = cursor.rest.find("8BIMLr16"); layers.empty() && tag != std::string_view::npos) {
        layers = PsdCursor{cursor.rest.substr(tag + 8)}.readSection();
    }
    return static_cast<std::int16_t>(PsdCursor{layers}.readInteger(2)) < 0;
}

/// Decodes one PackBits row into `row`, stopping when it has `byteCount` bytes or `packed` ends.
void unpackPsdRow(PsdCursor packed, size_t byteCount, std::string& row) {
    row.clear();
    while (row.size() < byteCount && !packed.rest.empty()) {
        const auto header = static_cast<std::int8_t>(packed.readInteger(1));
        if (header >= 0) {
            row += packed.readBytes(header + 1);
        } else if (header != -128) {
            row.append(1 - header, static_cast<char>(packed.readInteger(1)));
        }
    }
}

/// Photoshop stores the colors of a transparent merged image composited over white.
void removeWhiteMatte(Image& image) {
    for (auto pixel : image.rgba | std::views::chunk(4)) {
        if (const int alpha = pixel[3]; alpha > 0) {
            for (std::uint8_t& color : pixel | std::views::take(3)) {
                color = static_cast<std::uint8_t>(std::max(0, ((color + alpha - 255) * 255 + alpha / 2) / alpha));
            }
        }
    }
}

}  // namespace

bool isPsd(std::string_view bytes) {
    return bytes.starts_with(std::string_view("8BPS\0\1", 6));
}

Result<Image> decodePsd(std::string_view bytes) {
    constexpr std::uint32_t grayscaleMode = 1;
    constexpr std::uint32_t rgbMode = 3;
    constexpr std::uint64_t maxPackBitsPixelsPerByte = 64;
    PsdCursor cursor{bytes};
    cursor.readBytes(12);
    const size_t channelCount = cursor.readInteger(2);
    const size_t height = cursor.readInteger(4);
    const size_t width = cursor.readInteger(4);
    const size_t bitDepth = cursor.readInteger(2);
    const std::uint32_t mode = cursor.readInteger(2);
    cursor.readSection();  // The palette.
    cursor.readSection();  // The image resources.
    const bool hasMatte = hasMergedTransparency(cursor.readSection());
    const std::uint32_t compression = cursor.readInteger(2);
    const size_t colorCount = mode == rgbMode ? 3 : 1;
    if (cursor.isTruncated || channelCount < colorCount) {
        return makeMalformedImageError(cursor.isTruncated ? "it is truncated" : "it has too few channels");
    }
    if ((mode != rgbMode && mode != grayscaleMode) || (bitDepth != 8 && bitDepth != 16) || compression > 1) {
        return makeError("image.unsupported", {},
                         "The PSD has color mode {}, {} bits per channel and compression {}. Save it as RGB with 8 "
                         "bits per channel.",
                         mode, bitDepth, compression);
    }
    RT_CHECK(checkImageSize(width, height, bytes.size(), maxPackBitsPixelsPerByte));
    const bool isPacked = compression == 1;
    PsdCursor rowSizes{cursor.readBytes(isPacked ? 2 * channelCount * height : 0)};
    Image image{static_cast<int>(width), static_cast<int>(height), std::vector<std::uint8_t>(4 * width * height, 255)};
    const size_t sampleBytes = bitDepth / 8;
    std::string row;
    for (size_t channel = 0; channel < std::min(channelCount, colorCount + 1); ++channel) {
        const size_t firstComponent = channel == colorCount ? 3 : channel;
        const size_t componentCount = channel == 0 && mode == grayscaleMode ? 3 : 1;
        for (size_t y = 0; y < height; ++y) {
            if (isPacked) {
                unpackPsdRow({cursor.readBytes(rowSizes.readInteger(2))}, width * sampleBytes, row);
            } else {
                row = cursor.readBytes(width * sampleBytes);
            }
            if (cursor.isTruncated || row.size() < width * sampleBytes) {
                return makeMalformedImageError("it is truncated");
            }
            for (size_t x = 0; x < width; ++x) {
                std::fill_n(&image.rgba[4 * (y * width + x) + firstComponent], componentCount,
                            static_cast<std::uint8_t>(row[x * sampleBytes]));
            }
        }
    }
    if (hasMatte) {
        removeWhiteMatte(image);
    }
    return image;
}

}  // namespace rigtailor::image
