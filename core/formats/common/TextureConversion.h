#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::formats {

struct MergedOpacity {
    std::string png;
    bool isTranslucent = false;  ///< False if alpha is a cutout: nearly all pixels are transparent or opaque.
};

/// Returns the encoded image `color`, or white if it is empty, with the encoded image `opacity` as its alpha. That is
/// the alpha channel of `opacity` if it has transparency, and otherwise its brightness. Returns `std::nullopt` if
/// either cannot be decoded.
std::optional<MergedOpacity> mergeOpacityImage(std::string_view color, std::string_view opacity);

/// Returns a PNG with the encoded image `roughness` in green and `metallic` in blue. One may be empty, for white. Each
/// is read from the channel that it is written to, so it may be grayscale or already packed. Returns `std::nullopt` if
/// one cannot be decoded.
std::optional<std::string> mergeMetallicRoughnessImages(std::string_view roughness, std::string_view metallic);

/// Whether the alpha channel of the encoded image `bytes` needs blending, as `MergedOpacity::isTranslucent`.
bool isTranslucentImage(std::string_view bytes);

/// Whether the encoded image `bytes` holds tangent-space normals. Bump map slots hold either those or heights.
bool isNormalMapImage(std::string_view bytes);

}  // namespace rigtailor::formats
