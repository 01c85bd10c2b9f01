#pragma once

#include "ui/render/DrawList.h"
#include "ui/render/ViewOptions.h"

namespace rigtailor::render {

/// Indexes `Surface::textures`, and `images` in mesh.frag.
enum TextureRole : size_t { BaseMap, NormalMap, EmissiveMap, ShadeMap, RampMap, SphereMap, TextureRoleCount };

/// The roles before `RampMap` are sampled with a UV set, and the others with the normal.
inline constexpr size_t uvRoleCount = RampMap;

enum class Shading {
    Lit,
    Unlit,
    Toon,
    Outline,  ///< Back faces, offset along their normals. The base texture supplies only alpha.
};

inline Vector2f getDefaultSpecular() {
    return {0.09F, 32};
}

/// The render state of a batch. Colors are sRGB unless stated otherwise.
struct Surface {
    Vector4f color = Vector4f::Ones();
    std::array<TextureSlot, TextureRoleCount> textures{};
    float alphaCutoff = 0;  ///< Fragments with a lower alpha are discarded.
    bool isBlended = false;
    bool writesDepth = true;
    bool isDoubleSided = false;
    bool isWireframe = false;
    BoneIndex weightBone = noBone;  ///< If set, this bone's weights replace the color.
    bool hasVertexColors = false;   ///< If true, `MeshOverrides::colors` replaces the color.

    Shading shading = Shading::Lit;
    bool hasFlatNormals = false;
    bool usesMeshTangents = false;  ///< If false, a normal map uses tangents derived from each triangle's UVs.
    float normalScale = 1;
    Vector2f specular = getDefaultSpecular();   ///< The highlight's intensity and exponent.
    Vector3f emissiveColor = Vector3f::Zero();  ///< Linear RGB.
    Vector3f shadeColor = Vector3f::Ones();
    /// The values of dot(normal, light) at which toon shading is fully shaded and fully lit.
    Vector2f shadeRange = Vector2f(-1, 1);
    Vector3f sphereColor = Vector3f::Ones();
    SphereBlend sphereBlend = SphereBlend::Add;
    Vector3f outlineColor = Vector3f::Zero();
    float outlineWidth = 0;  ///< In world space.

    bool hasTexture(size_t role) const { return textures[role].texture >= 0; }
    bool isGlossy() const { return specular != getDefaultSpecular(); }
    bool isEmissive() const { return emissiveColor.maxCoeff() > 0; }

    /// Removes the texture of `role`, which is unavailable, and substitutes a neutral value for its pixels.
    void dropTexture(size_t role);
};

/// Returns the surface of `part`, in mesh `meshIndex` of `instance`. Weights, vertex colors and disabled textures are
/// drawn with default lighting instead of the material's shading.
Surface createSurface(const ModelInstance& instance, size_t meshIndex, const MeshPart& part,
                      const ViewOptions& options);

}  // namespace rigtailor::render
