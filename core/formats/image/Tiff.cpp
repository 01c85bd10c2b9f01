#include "core/formats/image/Tiff.h"

#include "core/formats/image/ImageErrors.h"

#include <tiffio.h>

#include <array>
#include <bit>
#include <memory>

namespace rigtailor::image {
namespace {

/// The callbacks through which libtiff reads from memory.
struct TiffInput {
    std::string_view bytes;
    toff_t offset = 0;
    bool isTruncated = false;

    static tmsize_t read(thandle_t self, void* target, tmsize_t requestedBytes) {
        auto& input = *static_cast<TiffInput*>(self);
        const auto copiedBytes = static_cast<tmsize_t>(input.bytes.copy(
            static_cast<char*>(target), requestedBytes, std::min<toff_t>(input.offset, input.bytes.size())));
        input.offset += copiedBytes;
        input.isTruncated |= copiedBytes < requestedBytes;
        return copiedBytes;
    }

    static toff_t seek(thandle_t self, toff_t distance, int origin) {
        auto& input = *static_cast<TiffInput*>(self);
        const toff_t start = origin == SEEK_CUR ? input.offset : 0;
        return input.offset = distance + (origin == SEEK_END ? input.bytes.size() : start);
    }

    static toff_t getSize(thandle_t self) { return static_cast<TiffInput*>(self)->bytes.size(); }
};

using TiffHandle = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

TiffHandle openTiff(TiffInput& input) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    // Without handlers, libtiff prints to standard error.
    const auto discardMessage = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), discardMessage, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), discardMessage, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::fileBytes.maximum);
    return {TIFFClientOpenExt(
                "image", "r", &input, TiffInput::read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
                TiffInput::seek, [](thandle_t) { return 0; }, TiffInput::getSize, nullptr, nullptr, options.get()),
            TIFFClose};
}

/// libtiff premultiplies unassociated alpha, which loses the color of transparent pixels. Declaring it associated makes
/// libtiff copy the samples. Returns whether the samples are premultiplied in the file.
bool disableTiffPremultiplication(TIFF* tiff) {
    std::uint16_t count = 0;
    std::uint16_t* types = nullptr;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &types) == 0 || count == 0) {
        return false;
    }
    std::vector<std::uint16_t> declaredTypes(types, types + count);
    const bool isPremultiplied = std::exchange(declaredTypes[0], EXTRASAMPLE_ASSOCALPHA) == EXTRASAMPLE_ASSOCALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, count, declaredTypes.data());
    return isPremultiplied;
}

void unpremultiplyAlpha(Image& image) {
    for (size_t first = 0; first < image.rgba.size(); first += 4) {
        const int alpha = image.rgba[first + 3];
        for (size_t index = first; index < first + 3 && alpha > 0; ++index) {
            image.rgba[index] = static_cast<std::uint8_t>(std::min((image.rgba[index] * 255 + alpha / 2) / alpha, 255));
        }
    }
}

}  // namespace

bool isTiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::contains(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4));
}

Result<Image> decodeTiff(std::string_view bytes) {
    static_assert(std::endian::native == std::endian::little, "libtiff packs red into the low byte of a pixel.");
    TiffInput input{bytes};
    const TiffHandle tiff = openTiff(input);
    if (!tiff) {
        return makeMalformedImageError(input.isTruncated ? "it is truncated" : "its TIFF directory is invalid");
    }
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    RT_CHECK(checkImageSize(width, height, bytes.size(), maxDeflatePixelsPerByte));
    if (std::array<char, 1024> cause{}; TIFFRGBAImageOK(tiff.get(), cause.data()) == 0) {
        return makeError("image.unsupported", {},
                         "The TIFF image cannot be decoded ({}). Save it as RGB with 8 or 16 bits per channel.",
                         std::string_view(cause.data()));
    }
    const bool isPremultiplied = disableTiffPremultiplication(tiff.get());
    Image image{static_cast<int>(width), static_cast<int>(height),
                std::vector<std::uint8_t>(size_t{4} * width * height)};
    if (TIFFReadRGBAImageOriented(tiff.get(), width, height, reinterpret_cast<std::uint32_t*>(image.rgba.data()),
                                  ORIENTATION_TOPLEFT, 1) == 0 ||
        input.isTruncated) {
        return makeMalformedImageError(input.isTruncated ? "it is truncated" : "its pixels cannot be decoded");
    }
    if (isPremultiplied) {
        unpremultiplyAlpha(image);
    }
    return image;
}

}  // namespace rigtailor::image
