#pragma once

#include "core/formats/image/Image.h"

namespace rigtailor::image {

bool isWebp(std::string_view bytes);

/// Decodes a lossy or lossless WebP image. An animation is an error.
Result<Image> decodeWebp(std::string_view bytes);

}  // namespace rigtailor::image
