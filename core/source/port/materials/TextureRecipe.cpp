#include "core/source/port/materials/TextureRecipe.h"

#include "core/formats/image/ContentHash.h"
#include "core/formats/image/Srgb.h"

#include <algorithm>
#include <bit>

namespace rigtailor::source {
namespace {

/// Increment it if a recipe's result changes, so that the files of earlier ports are not reused.
constexpr std::uint64_t textureRecipeVersion = 1;
constexpr float maxPhongExponent = 150;

using ChannelTable = std::array<std::uint8_t, 256>;

/// Tabulates `function`, which maps [0, 1] to a value that is clamped to [0, 1].
ChannelTable buildChannelTable(const auto& function) {
    ChannelTable table{};
    for (size_t byte = 0; byte < table.size(); ++byte) {
        table[byte] = std::lround(255 * std::clamp<double>(function(static_cast<float>(byte) / 255), 0, 1));
    }
    return table;
}

/// Sets each channel N of `image` to `tables[N]` of its channel `sourceChannels[N]`.
void mapChannels(image::Image& image, const std::array<ChannelTable, 4>& tables,
                 const std::array<size_t, 4> sourceChannels = {0, 1, 2, 3}) {
    std::uint8_t* const end = image.rgba.data() + image.rgba.size();
    for (std::uint8_t* pixel = image.rgba.data(); pixel != end; pixel += 4) {
        const std::array mapped{tables[0][pixel[sourceChannels[0]]], tables[1][pixel[sourceChannels[1]]],
                                tables[2][pixel[sourceChannels[2]]], tables[3][pixel[sourceChannels[3]]]};
        std::ranges::copy(mapped, pixel);
    }
}

ChannelTable buildConstantTable(float value) {
    return buildChannelTable([=](float) { return value; });
}

void applyTint(image::Image& image, const Vector3f& tint, std::optional<float> opacity) {
    if (tint == Vector3f::Ones() && opacity.value_or(1) == 1 && (opacity || image::isOpaque(image))) {
        return;
    }
    const auto buildTintTable = [](float factor) {
        return buildChannelTable(
            [=](float value) { return image::convertLinearToSrgb(image::convertSrgbToLinear(value) * factor); });
    };
    mapChannels(image, {buildTintTable(tint[0]), buildTintTable(tint[1]), buildTintTable(tint[2]),
                        buildChannelTable([&](float alpha) { return opacity ? alpha * *opacity : 1; })});
}

/// Writes the highlight's intensity, relative to `maskedPhongBoost`, to the alpha of `normals`.
void applyPhongMask(image::Image& normals, const image::Image& metallicRoughness, const TextureRecipe& recipe) {
    if (normals.rgba.size() < metallicRoughness.rgba.size()) {
        normals =
            image::resizeImage(normals, metallicRoughness.width, metallicRoughness.height, image::ImageContent::Data);
    }
    const image::Image mask =
        image::resizeImage(metallicRoughness, normals.width, normals.height, image::ImageContent::Data);
    std::vector<ChannelTable> tablesByMetallic(16);
    for (size_t level = 0; level < tablesByMetallic.size(); ++level) {
        tablesByMetallic[level] = buildChannelTable([&](float roughness) {
            return computePhongBoost(roughness * recipe.roughness, static_cast<float>(level) / 15 * recipe.metallic) /
                   maskedPhongBoost;
        });
    }
    for (size_t pixel = 0; pixel < normals.rgba.size(); pixel += 4) {
        normals.rgba[pixel + 3] = tablesByMetallic[mask.rgba[pixel + 2] / 16][mask.rgba[pixel + 1]];
    }
}

/// The game indexes a light warp by half-Lambert, and doubles it in linear space.
image::Image buildLightWarp(const TextureRecipe& recipe, const std::optional<image::Image>& ramp) {
    constexpr int width = 256;
    constexpr int height = 4;
    image::Image warp{width, height, std::vector<std::uint8_t>(4UZ * width * height, 255)};
    for (size_t pixel = 0; pixel < warp.rgba.size() / 4; ++pixel) {
        const float halfLambert = (static_cast<float>(pixel % width) + 0.5F) / width;
        const Vector2f& range = recipe.shadeRange;
        const float litFraction = std::clamp((2 * halfLambert - 1 - range[0]) / (range[1] - range[0]), 0.0F, 1.0F);
        for (int channel = 0; channel < 3; ++channel) {
            double level = std::lerp(recipe.factor[channel], 1.0F, litFraction);
            if (ramp) {
                const auto row = static_cast<size_t>((1 - halfLambert) * static_cast<float>(ramp->height));
                level =
                    image::convertSrgbToLinear(ramp->rgba[4 * (row * ramp->width + ramp->width / 2) + channel] / 255.0);
            }
            warp.rgba[4 * pixel + channel] = std::lround(127.5 * std::clamp(level, 0.0, 1.0));
        }
    }
    return warp;
}

void drawAtlasImage(image::Image& atlas, const image::Image& image, int left, int top, int margin) {
    const int cellSize = image.width + 2 * margin;
    for (int y = 0; y < cellSize; ++y) {
        for (int x = 0; x < cellSize; ++x) {
            const size_t from = static_cast<size_t>(std::clamp(y - margin, 0, image.height - 1)) * image.width +
                                std::clamp(x - margin, 0, image.width - 1);
            const size_t to = static_cast<size_t>(top + y) * atlas.width + left + x;
            std::copy_n(&image.rgba[4 * from], 4, &atlas.rgba[4 * to]);
        }
    }
}

class TextureBaker {
public:
    std::vector<std::string> decodeErrors;

    Result<image::Image> bakeImage(const TextureRecipe& recipe) {
        RT_TRY(image::Image image, recipe.cells.empty() ? bakeSingleImage(recipe) : bakeAtlas(recipe));
        if (recipe.isAveraged) {
            return image::resizeImage(image, 1, 1, recipe.getVtfOptions(image::maxVtfSide).content);
        }
        return image;
    }

private:
    Result<std::optional<image::Image>> decodeSource(const Texture& texture) {
        if (texture.bytes.empty() && texture.name.empty()) {
            return std::nullopt;
        }
        Result<image::Image> decoded = image::decodeImage(texture.bytes);
        if (decoded) {
            return *std::move(decoded);
        }
        if (decoded.error().code == image::imageOutOfMemoryCode) {
            return decoded.error();
        }
        decodeErrors.push_back(
            std::format("The texture '{}' is replaced by a flat color. {}", texture.name, decoded.error().message));
        return std::nullopt;
    }

    Result<image::Image> bakeSingleImage(const TextureRecipe& recipe) {
        RT_TRY(std::optional<image::Image> decoded, decodeSource(recipe.source));
        if (recipe.kind == TextureKind::LightWarp) {
            return buildLightWarp(recipe, decoded);
        }
        const bool hasImage = decoded.has_value();
        image::Image image = std::move(decoded).value_or(image::Image{1, 1, {255, 255, 255, 255}});
        if (recipe.kind == TextureKind::Normal) {
            const float scale = hasImage ? recipe.factor.x() : 0;
            mapChannels(image, {buildChannelTable([=](float x) { return 0.5F + (x - 0.5F) * scale; }),
                                buildChannelTable([=](float y) { return 0.5F - (y - 0.5F) * scale; }),
                                buildChannelTable(std::identity()), buildConstantTable(1)});
            RT_TRY(const std::optional<image::Image> mask, decodeSource(recipe.phongMaskSource));
            if (mask) {
                applyPhongMask(image, *mask, recipe);
            }
        } else if (recipe.kind == TextureKind::PhongExponent) {
            const auto encodeExponent = [&](float roughness) {
                return (convertRoughnessToPhongExponent(roughness * recipe.roughness) - 1) / (maxPhongExponent - 1);
            };
            mapChannels(image,
                        {buildChannelTable(encodeExponent),
                         buildChannelTable([&](float metallic) { return metallic * recipe.metallic; }),
                         buildConstantTable(0), buildConstantTable(1)},
                        {1, 2, 2, 3});
        } else if (recipe.kind != TextureKind::Copy || !hasImage) {
            applyTint(image, hasImage ? recipe.factor.head<3>() : recipe.fallbackColor,
                      recipe.keepsAlpha ? std::optional(recipe.factor.w()) : std::nullopt);
        }
        return image;
    }

    Result<image::Image> bakeAtlas(const TextureRecipe& recipe) {
        const int columnCount = countAtlasColumns(recipe.cells.size());
        const int maxCellSize = image::maxVtfSide / columnCount;
        const image::ImageContent content = recipe.getVtfOptions(image::maxVtfSide).content;
        int cellSize = 64;
        std::vector<image::Image> images;
        for (const TextureRecipe& cell : recipe.cells) {
            RT_TRY(const image::Image image, bakeImage(cell));
            images.push_back(image::resizeImage(image, std::min(image.width, maxCellSize),
                                                std::min(image.height, maxCellSize), content));
            cellSize = std::max({cellSize, images.back().width, images.back().height});
        }
        cellSize = static_cast<int>(std::bit_ceil(static_cast<unsigned>(cellSize)));
        const auto margin = static_cast<int>(static_cast<float>(cellSize) * atlasMarginFraction);
        const int side = cellSize * columnCount;
        // Unused cells are opaque black, so that they add neither an alpha channel nor emission.
        image::Image atlas{side, side, std::vector<std::uint8_t>(4UZ * side * side)};
        applyTint(atlas, Vector3f::Zero(), std::nullopt);
        for (int cell = 0; cell < std::ssize(images); ++cell) {
            drawAtlasImage(atlas,
                           image::resizeImage(images[cell], cellSize - 2 * margin, cellSize - 2 * margin, content),
                           cell % columnCount * cellSize, cell / columnCount * cellSize, margin);
        }
        return atlas;
    }
};

}  // namespace

std::uint64_t TextureRecipe::computeHash() const {
    const std::string values =
        std::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", static_cast<int>(kind), factor[0], factor[1],
                    factor[2], factor[3], fallbackColor[0], fallbackColor[1], fallbackColor[2], keepsAlpha, roughness,
                    metallic, shadeRange[0], shadeRange[1], clampsU, clampsV, isAveraged);
    std::uint64_t hash = image::hashBytes(values, textureRecipeVersion);
    hash = image::hashBytes(phongMaskSource.bytes, image::hashBytes(source.bytes, hash));
    for (const TextureRecipe& cell : cells) {
        hash = image::hashBytes(std::to_string(cell.computeHash()), hash);
    }
    return hash;
}

size_t TextureRecipe::countSourceBytes() const {
    size_t byteCount = source.bytes.size() + phongMaskSource.bytes.size();
    for (const TextureRecipe& cell : cells) {
        byteCount += cell.countSourceBytes();
    }
    return byteCount;
}

image::VtfOptions TextureRecipe::getVtfOptions(int maxSide) const {
    const bool isColor =
        kind == TextureKind::Color || kind == TextureKind::Emission || (kind == TextureKind::Copy && keepsAlpha);
    const bool isLightWarp = kind == TextureKind::LightWarp;
    return {.content = isColor ? image::ImageContent::Color : image::ImageContent::Data,
            .isNormalMap = kind == TextureKind::Normal,
            .clampsU = clampsU || isLightWarp,
            .clampsV = clampsV || isLightWarp,
            .isLossless = isLightWarp,
            .maxSide = isLightWarp ? image::maxVtfSide : maxSide};
}

int countAtlasColumns(size_t cellCount) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(std::sqrt(cellCount)))));
}

float convertRoughnessToPhongExponent(float roughness) {
    // The Blinn-Phong exponent is 2 / roughness^4, and Source's Phong lobe needs a quarter of it.
    return std::clamp(0.5F / std::pow(std::max(roughness, 0.01F), 4.0F), 1.0F, maxPhongExponent);
}

float convertPhongExponentToRoughness(float exponent) {
    return std::pow(0.5F / std::clamp(exponent, 1.0F, maxPhongExponent), 0.25F);
}

float computePhongBoost(float roughness, float metallic) {
    // A metal keeps its diffuse color, since there is no environment map, so it gets less than its true reflectance.
    const float reflectance = std::lerp(0.04F, 0.2F, std::clamp(metallic, 0.0F, 1.0F));
    return std::min((convertRoughnessToPhongExponent(roughness) + 2) * reflectance, maskedPhongBoost);
}

Result<BakedTexture> bakeTexture(const TextureRecipe& recipe) {
    TextureBaker baker;
    RT_TRY(image::Image image, baker.bakeImage(recipe));
    return BakedTexture{std::move(image), std::move(baker.decodeErrors)};
}

}  // namespace rigtailor::source
