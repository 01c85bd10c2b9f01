#include "core/formats/image/Image.h"
#include "core/formats/image/JpegWriter.h"

#include <libdeflate.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace rigtailor::image {
namespace {

/// Returns a zlib stream that stb releases with `std::free`, or null if an allocation fails.
unsigned char* compressForStb(unsigned char* data, int byteCount, int* compressedByteCount, int /*quality*/) {
    constexpr int compressionLevel = 2;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(compressionLevel), libdeflate_free_compressor);
    const size_t capacity = libdeflate_zlib_compress_bound(compressor.get(), byteCount);
    auto* const compressed = compressor ? static_cast<unsigned char*>(std::malloc(capacity)) : nullptr;
    if (compressed != nullptr) {
        *compressedByteCount =
            static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, byteCount, compressed, capacity));
    }
    return compressed;
}

}  // namespace
}  // namespace rigtailor::image

#define STBIW_ZLIB_COMPRESS rigtailor::image::compressForStb
#define STBIW_CRC32(data, byteCount) libdeflate_crc32(0, data, byteCount)
// Use static linkage, so that no other copy of stb in the program conflicts.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace rigtailor::image {

std::string encodePng(const Image& image) {
    // By default stb evaluates all five filters on each row, which takes longer than the compression.
    constexpr int upFilter = 2;
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = upFilter;
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, image.rgba.data(), 4 * image.width) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

std::string encodeJpeg(const Image& image) {
    constexpr int quality = 90;  // Above 90, stb does not subsample chroma.
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    stbi_write_jpg_to_func(append, &bytes, image.width, image.height, 4, image.rgba.data(), quality);
    return bytes;
}

}  // namespace rigtailor::image
