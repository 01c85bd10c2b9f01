#pragma once

#include "core/base/SharedBytes.h"
#include "core/math/Transform.h"
#include "core/model/FormatData.h"

#include <optional>
#include <string>
#include <vector>

namespace rigtailor::inline model {

/// An encoded image. Decoding is deferred until pixels are needed, so an export can copy `bytes`.
struct Texture {
    std::string name;
    SharedBytes bytes;  ///< A complete image file. `image::decodeImage` may not support its format, as for KTX2.
    FormatDataPointer formatData;
};

enum class TextureWrap { Repeat, Clamp, Mirror };

/// Maps a UV set to image coordinates: `scale`, then `rotation`, then `offset`, as in KHR_texture_transform.
struct TextureMapping {
    int uvSet = 0;
    Vector2f offset = Vector2f::Zero();
    Vector2f scale = Vector2f::Ones();
    float rotation = 0;  ///< Radians, counterclockwise.
    TextureWrap wrapU = TextureWrap::Repeat;
    TextureWrap wrapV = TextureWrap::Repeat;

    bool hasTransform() const;
    Eigen::Affine2f matrix() const;
    bool operator==(const TextureMapping&) const = default;
};

struct TextureSlot {
    int texture = -1;  ///< An index into the model's textures, or -1.
    TextureMapping mapping;
};

enum class AlphaMode { Opaque, Mask, Blend };

enum class SphereBlend { Add, Multiply };

/// Cel shading, from MToon or MMD. Colors are linear RGB.
struct ToonShading {
    Vector3f shadeColor = Vector3f::Constant(0.6F);  ///< The color of the unlit side; multiplies `shadeTexture`.
    TextureSlot shadeTexture;
    float shadingShift = 0;  ///< Added to dot(normal, light) before the threshold at 0; in [-1, 1].
    float toony = 0.9F;      ///< The sharpness of that threshold, from 0 (linear) to 1 (step).
    /// MMD's toon texture, which multiplies the base color: top row lit, bottom row unlit. It replaces the shade color.
    TextureSlot rampTexture;
    TextureSlot sphereTexture;  ///< A matcap, indexed by the view-space normal.
    SphereBlend sphereBlend = SphereBlend::Add;
    Vector3f sphereColor = Vector3f::Ones();  ///< Multiplies `sphereTexture`.
    float outlineWidth = 0;                   ///< Meters; 0 for no outline.
    Vector3f outlineColor = Vector3f::Zero();
};

struct Material {
    std::string name;
    Vector4f baseColor = Vector4f::Ones();  ///< Linear RGBA; multiplies the texture.
    int texture = -1;                       ///< The base color texture: an index into the model's textures, or -1.
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    bool isDoubleSided = false;
    /// The name of the texture file that the model refers to. It is also set if the file could not be loaded.
    std::string textureFileName;
    /// Linear RGB to use if the texture cannot be decoded, for formats in which a texture replaces the base color.
    std::optional<Vector3f> untexturedColor;
    TextureMapping textureMapping;  ///< For `texture`.

    TextureSlot normalTexture;  ///< Tangent space, with green pointing to the image's top.
    float normalScale = 1;
    Vector3f emissiveColor = Vector3f::Zero();  ///< Linear RGB, which may exceed 1; multiplies `emissiveTexture`.
    TextureSlot emissiveTexture;
    float metallic = 0;
    float roughness = 1;
    TextureSlot metallicRoughnessTexture;  ///< Roughness in green and metalness in blue.
    TextureSlot occlusionTexture;          ///< Occlusion in red.
    bool isUnlit = false;
    std::optional<ToonShading> toon;
    FormatDataPointer formatData;
};

/// Returns the address of each texture index of `material`, including those that are -1. Use it to reindex textures.
std::vector<int*> listTextureIndices(Material& material);
std::vector<const int*> listTextureIndices(const Material& material);

}  // namespace rigtailor::inline model
