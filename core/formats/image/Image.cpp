#include "core/formats/image/Image.h"

#include "core/formats/image/ImageErrors.h"
#include "core/formats/image/JpegTables.h"
#include "core/formats/image/Psd.h"
#include "core/formats/image/Tiff.h"
#include "core/formats/image/Vtf.h"
#include "core/formats/image/Webp.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace rigtailor::image {
namespace {

/// stb_image's failure reason does not cover every allocation, so its allocator records failures here.
thread_local bool hasStbAllocationFailed = false;

void* reallocateForStb(void* block, size_t byteCount) {
    void* reallocated = std::realloc(block, byteCount);
    hasStbAllocationFailed |= reallocated == nullptr && byteCount > 0;
    return reallocated;
}

}  // namespace
}  // namespace rigtailor::image

#define STBI_MALLOC(byteCount) rigtailor::image::reallocateForStb(nullptr, byteCount)
#define STBI_REALLOC(block, byteCount) rigtailor::image::reallocateForStb(block, byteCount)
#define STBI_FREE(block) std::free(block)

// Use static linkage, so that no other copy of stb in the program conflicts.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#include <stb_image.h>

namespace rigtailor::image {
namespace {

/// Input callbacks that detect reads past the end of the data, because stb zero-pads a truncated file.
struct StbInput {
    std::string_view rest;
    int bufferBytes = 0;  ///< The size of stb's first read, the only size for which a short read is valid.
    bool isTruncated = false;

    static int read(void* self, char* target, int requestedBytes) {
        auto& input = *static_cast<StbInput*>(self);
        input.bufferBytes = input.bufferBytes == 0 ? requestedBytes : input.bufferBytes;
        const int copiedBytes = static_cast<int>(input.rest.copy(target, requestedBytes));
        input.rest.remove_prefix(copiedBytes);
        input.isTruncated |= copiedBytes < requestedBytes && (copiedBytes == 0 || requestedBytes != input.bufferBytes);
        return copiedBytes;
    }

    static void skip(void* self, int count) {
        std::string_view& rest = static_cast<StbInput*>(self)->rest;
        rest.remove_prefix(std::min<size_t>(count, rest.size()));
    }

    static int isAtEnd(void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }
};

bool readSizeWithStb(std::string_view bytes, Image& image) {
    int channels = 0;
    return stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                                 &image.width, &image.height, &channels) != 0;
}

}  // namespace

bool isImage(std::string_view bytes) {
    Image size;
    return isVtf(bytes) || isWebp(bytes) || isTiff(bytes) || isPsd(bytes) || hasOverlongJpegTable(bytes) ||
           readSizeWithStb(bytes, size);
}

Result<Image> decodeImage(std::string_view bytes) {
    RT_CHECK(checkLimit(limits::fileBytes, bytes.size(), {}));
    if (isVtf(bytes)) {
        return decodeVtf(bytes);
    }
    if (isWebp(bytes)) {
        return decodeWebp(bytes);
    }
    if (isTiff(bytes)) {
        return decodeTiff(bytes);
    }
    if (isPsd(bytes)) {
        return decodePsd(bytes);
    }
    if (hasOverlongJpegTable(bytes)) {
        return makeMalformedImageError("a Huffman table is too long");
    }
    Image image;
    if (!readSizeWithStb(bytes, image)) {
        return makeError("image.unknown-format", {},
                         "This is not a PNG, JPEG, TGA, BMP, WebP, TIFF, PSD or VTF image. Save it as one of these.");
    }
    // A BMP that is stored top row first has a negative height.
    const auto width = static_cast<std::uint64_t>(std::abs(std::int64_t{image.width}));
    const auto height = static_cast<std::uint64_t>(std::abs(std::int64_t{image.height}));
    RT_CHECK(checkImageSize(width, height, bytes.size(), maxDeflatePixelsPerByte));
    hasStbAllocationFailed = false;
    StbInput input{bytes};
    int channels = 0;
    const stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::isAtEnd};
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_callbacks(&callbacks, &input, &image.width, &image.height, &channels, 4), stbi_image_free);
    if (!pixels && hasStbAllocationFailed) {
        return makeImageOutOfMemoryError(width, height);
    }
    if (!pixels || input.isTruncated) {
        return makeMalformedImageError(input.isTruncated ? "it is truncated" : "its pixels cannot be decoded");
    }
    image.rgba.assign(pixels.get(), pixels.get() + size_t{4} * image.width * image.height);
    return image;
}

}  // namespace rigtailor::image
