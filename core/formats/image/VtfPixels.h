#pragma once

#include "core/formats/image/Image.h"

#include <span>

namespace rigtailor::image {

/// Returns up to eight `bytes` as an unsigned integer.
std::uint64_t readLittleEndian(std::string_view bytes);

/// Whether `format`, the format ID in a VTF header, is supported.
bool isKnownVtfFormat(std::uint64_t format);

/// Returns the stored size of one image. `format` must be a known format.
std::uint64_t computeVtfImageBytes(std::uint64_t format, std::uint64_t width, std::uint64_t height);

/// Decodes `bytes` from `format` to RGBA. `bytes` must contain at least `computeVtfImageBytes` bytes.
Image unpackVtfPixels(std::uint64_t format, int width, int height, std::string_view bytes);

/// Replaces each green value in `bytes`, which are pixels in `format`, with its complement. DXT is not recompressed.
void invertVtfPixelsGreen(std::uint64_t format, std::span<char> bytes);

}  // namespace rigtailor::image
