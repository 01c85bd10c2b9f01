#pragma once

#include "core/formats/image/Image.h"

#include <algorithm>

namespace rigtailor::image {

inline Diagnostic makeMalformedImageError(std::string_view cause) {
    return makeError("image.damaged", {}, "The image is malformed ({}). Save it again.", cause);
}

inline Diagnostic makeImageOutOfMemoryError(std::uint64_t width, std::uint64_t height) {
    return makeError(imageOutOfMemoryCode, {},
                     "There is not enough memory to decode an image of {} by {} pixels. Close other programs, or "
                     "reduce the image's size.",
                     width, height);
}

/// Fails if the size in an image's header is zero, above the limit, or implausible for a file of `byteCount` bytes.
inline Status checkImageSize(std::uint64_t width, std::uint64_t height, std::uint64_t byteCount,
                             std::uint64_t maxPixelsPerByte) {
    RT_CHECK(checkLimit(limits::imageSide, std::max(width, height), {}));
    if (width * height == 0 || width * height > byteCount * maxPixelsPerByte) {
        return makeMalformedImageError(std::format("{} bytes cannot hold {} by {} pixels", byteCount, width, height));
    }
    return {};
}

/// The compression ratio of a blank 1-bit image under Deflate.
inline constexpr std::uint64_t maxDeflatePixelsPerByte = std::uint64_t{8} * 1032;

}  // namespace rigtailor::image
