#pragma once

#include "core/formats/image/VtfWriter.h"
#include "core/model/Material.h"

namespace rigtailor::source {

enum class TextureKind {
    Color,          ///< `source` times `factor`, which is linear RGBA.
    Emission,       ///< The same, and omitted from the VMT if it is black.
    Normal,         ///< `source` with green inverted, and `factor.x()` as the scale.
    PhongExponent,  ///< From the metallic-roughness image `source`, and the factors in `roughness` and `metallic`.
    LightWarp,      ///< From the vertical ramp `source`, or else from `factor` as the shade color and `shadeRange`.
    Copy,           ///< A texture of a Source material: a VTF is copied, and another image is encoded unchanged.
};

/// The complete input of one VTF. Equal recipes give equal files, so a texture is identified without decoding it.
struct TextureRecipe {
    TextureKind kind = TextureKind::Color;
    Texture source;  ///< If it has no bytes or cannot be decoded, the result is derived from the factors alone.
    Vector4f factor = Vector4f::Ones();
    Vector3f fallbackColor = Vector3f::Ones();  ///< Linear RGB. Replaces the RGB of `factor` if there is no image.
    bool keepsAlpha = false;
    /// For `Normal`: the metallic-roughness image from which the phong mask in alpha derives.
    Texture phongMaskSource;
    float roughness = 1;
    float metallic = 0;
    Vector2f shadeRange = Vector2f(-1, 1);  ///< The values of dot(normal, light) that are fully shaded and fully lit.
    bool clampsU = false;
    bool clampsV = false;
    bool isAveraged = false;  ///< The image is reduced to its mean color.
    /// If not empty, the result is an atlas of these images, by row from the top left.
    std::vector<TextureRecipe> cells;

    std::uint64_t computeHash() const;
    /// Returns the total size of the encoded input images, as an estimate of their resolution.
    size_t countSourceBytes() const;
    image::VtfOptions getVtfOptions(int maxSide) const;
};

/// The fraction of an atlas cell, on each side, that repeats the image's edge to prevent bleeding.
inline constexpr float atlasMarginFraction = 1.0F / 32;
inline constexpr size_t maxAtlasCells = 1024;

int countAtlasColumns(size_t cellCount);

/// The `$phongboost` of a material whose normal map has a phong mask.
inline constexpr float maskedPhongBoost = 6;

/// Returns the `$phongexponent`, in [1, 150], whose highlight is as wide as that of glTF's `roughness`.
float convertRoughnessToPhongExponent(float roughness);
float convertPhongExponentToRoughness(float exponent);
/// Returns the `$phongboost` that conserves the energy of the highlight.
float computePhongBoost(float roughness, float metallic);

struct BakedTexture {
    image::Image image;
    std::vector<std::string> decodeErrors;  ///< One sentence per image that was replaced, with its name.
};

/// Decodes and transforms the images of `recipe`. Fails only if memory is insufficient.
Result<BakedTexture> bakeTexture(const TextureRecipe& recipe);

}  // namespace rigtailor::source
