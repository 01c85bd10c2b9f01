#pragma once

#include "core/formats/image/Image.h"

namespace rigtailor::image {

bool isPsd(std::string_view bytes);

/// Decodes the merged image of an RGB or grayscale PSD with 8 or 16 bits per channel. The first channel after the
/// colors is the alpha. stb_image cannot be used: it removes a white matte even if that channel is not a transparency.
Result<Image> decodePsd(std::string_view bytes);

}  // namespace rigtailor::image
