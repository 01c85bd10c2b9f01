#pragma once

#include "core/formats/image/ImageResize.h"

namespace rigtailor::image {

inline constexpr int maxVtfSide = 4096;

struct VtfOptions {
    ImageContent content = ImageContent::Color;
    bool isNormalMap = false;
    bool clampsU = false;
    bool clampsV = false;
    /// For lookup tables and icons: BGRA8888, which the game does not reduce at low texture quality.
    bool isLossless = false;
    int maxSide = maxVtfSide;  ///< At least 4. It is rounded down to a power of two.
};

/// Returns whether every pixel of `image` has an alpha of 255.
bool isOpaque(const Image& image);

/// Returns VTF 7.2, which every Source game reads, with mipmaps and a thumbnail: DXT1, or DXT5 if a pixel is not
/// opaque. Sides are resized to the next power of two in [4, `options.maxSide`]. `image` must have at least one pixel.
/// Filters and compresses on all cores.
std::string encodeVtf(Image image, const VtfOptions& options = {});

}  // namespace rigtailor::image
