#pragma once

#include "core/base/Limits.h"
#include "core/base/Result.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::image {

/// The error code of `decodeImage` if an allocation fails. It does not imply that the image is invalid.
inline constexpr const char* imageOutOfMemoryCode = "input.out-of-memory";

struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;  ///< Four bytes per pixel, top row first; alpha is not premultiplied.
};

/// Whether `bytes` has the header of a format that `decodeImage` supports. Decodes no pixels.
bool isImage(std::string_view bytes);

/// Decodes PNG, JPEG, TGA, BMP, WebP, TIFF, PSD or VTF, detected by content. Of a VTF, returns the first frame at full
/// size. Errors have no location, because `bytes` may be embedded in another file.
Result<Image> decodeImage(std::string_view bytes);

/// Encodes `image`, which must have at least one pixel, as PNG.
std::string encodePng(const Image& image);

}  // namespace rigtailor::image
