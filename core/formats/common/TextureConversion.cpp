#include "core/formats/common/TextureConversion.h"

#include "core/formats/image/Image.h"
#include "core/formats/image/ImageResize.h"

#include <algorithm>
#include <array>

namespace rigtailor::formats {
namespace {

/// Throws if memory runs out, which must not be mistaken for a malformed image.
std::optional<image::Image> decodeTextureImage(std::string_view bytes) {
    Result<image::Image> decoded = image::decodeImage(bytes);
    if (!decoded && decoded.error().code == image::imageOutOfMemoryCode) {
        throw std::bad_alloc();
    }
    return decoded ? std::optional(*std::move(decoded)) : std::nullopt;
}

/// Moves the brightness of `opacity` into its alpha channel, unless that has transparency.
void moveOpacityToAlpha(image::Image& opacity) {
    std::vector<std::uint8_t>& rgba = opacity.rgba;
    for (size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
        if (rgba[pixel + 3] != 255) {
            return;
        }
    }
    for (size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
        rgba[pixel + 3] = static_cast<std::uint8_t>((rgba[pixel] + rgba[pixel + 1] + rgba[pixel + 2]) / 3);
    }
}

bool hasTranslucentAlpha(const image::Image& decoded) {
    size_t translucentCount = 0;
    for (size_t pixel = 0; pixel < decoded.rgba.size(); pixel += 4) {
        translucentCount += decoded.rgba[pixel + 3] > 16 && decoded.rgba[pixel + 3] < 240 ? 1 : 0;
    }
    // The antialiased edges of a cutout cover less than a twentieth of the pixels.
    return 20 * translucentCount > decoded.rgba.size() / 4;
}

}  // namespace

std::optional<MergedOpacity> mergeOpacityImage(std::string_view color, std::string_view opacity) {
    std::optional<image::Image> mask = decodeTextureImage(opacity);
    if (!mask) {
        return std::nullopt;
    }
    std::optional<image::Image> merged =
        color.empty() ? image::Image{mask->width, mask->height, std::vector<std::uint8_t>(mask->rgba.size(), 255)}
                      : decodeTextureImage(color);
    if (!merged) {
        return std::nullopt;
    }
    moveOpacityToAlpha(*mask);
    const image::Image& larger = mask->rgba.size() > merged->rgba.size() ? *mask : *merged;
    const int width = larger.width;
    const int height = larger.height;
    for (size_t pixel = 0; pixel < merged->rgba.size(); pixel += 4) {
        merged->rgba[pixel + 3] = 255;  // Resizing weights colors by alpha.
    }
    for (image::Image* layer : {&*mask, &*merged}) {
        if (layer->width != width || layer->height != height) {
            *layer = image::resizeImage(*layer, width, height);
        }
    }
    for (size_t pixel = 0; pixel < merged->rgba.size(); pixel += 4) {
        merged->rgba[pixel + 3] = mask->rgba[pixel + 3];
    }
    return MergedOpacity{image::encodePng(*merged), hasTranslucentAlpha(*merged)};
}

std::optional<std::string> mergeMetallicRoughnessImages(std::string_view roughness, std::string_view metallic) {
    std::array<std::optional<image::Image>, 2> layers;
    image::Image merged{1, 1, {}};
    for (size_t index = 0; index < layers.size(); ++index) {
        if (const std::string_view bytes = index == 0 ? roughness : metallic; !bytes.empty()) {
            layers[index] = decodeTextureImage(bytes);
            if (!layers[index]) {
                return std::nullopt;
            }
            if (layers[index]->rgba.size() > merged.rgba.size()) {
                merged = {layers[index]->width, layers[index]->height,
                          std::vector<std::uint8_t>(layers[index]->rgba.size(), 255)};
            }
        }
    }
    for (size_t index = 0; index < layers.size(); ++index) {
        std::optional<image::Image>& layer = layers[index];
        if (layer && (layer->width != merged.width || layer->height != merged.height)) {
            layer = image::resizeImage(*layer, merged.width, merged.height);
        }
        for (size_t offset = index + 1; layer && offset < merged.rgba.size(); offset += 4) {
            merged.rgba[offset] = layer->rgba[offset];
        }
    }
    return image::encodePng(merged);
}

bool isTranslucentImage(std::string_view bytes) {
    const std::optional<image::Image> decoded = decodeTextureImage(bytes);
    return decoded && hasTranslucentAlpha(*decoded);
}

bool isNormalMapImage(std::string_view bytes) {
    const std::optional<image::Image> decoded = decodeTextureImage(bytes);
    if (!decoded) {
        return false;
    }
    std::array<double, 4> sums{};
    for (size_t index = 0; index < decoded->rgba.size(); ++index) {
        sums[index % 4] += decoded->rgba[index];
    }
    // The mean normal is +Z, which is encoded as (0.5, 0.5, 1). A height map is gray.
    return sums[2] > 1.3 * std::max(sums[0], sums[1]);
}

}  // namespace rigtailor::formats
