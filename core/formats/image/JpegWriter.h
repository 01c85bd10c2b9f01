#pragma once

#include "core/formats/image/Image.h"

namespace rigtailor::image {

/// Encodes `image`, which must have at least one pixel, as baseline JPEG with 4:2:0 chroma. Alpha is ignored.
std::string encodeJpeg(const Image& image);

}  // namespace rigtailor::image
