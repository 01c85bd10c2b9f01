#pragma once

#include "core/formats/image/Image.h"

namespace rigtailor::image {

enum class ImageContent {
    Color,  ///< sRGB. It is filtered in linear space, weighted by alpha so that transparent pixels do not bleed.
    Data,   ///< Four independent linear channels.
};

/// Filters on all cores. Halving uses a box filter, and other ratios a cubic one. Both sizes must be at least 1x1.
Image resizeImage(const Image& image, int width, int height, ImageContent content = ImageContent::Color);

}  // namespace rigtailor::image
