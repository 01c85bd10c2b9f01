#include "ui/render/Surface.h"

#include <algorithm>
#include <format>

namespace rigtailor::render {
namespace {

/// Substituted for a pure white material color, on which shading and bones would be indistinguishable.
constexpr float defaultGray = 0.7F;

Vector3f encodeSurfaceColor(const Vector3f& linearColor) {
    return linearColor.cwiseMax(0.0F).array().pow(1 / 2.2F).matrix();
}

bool hasUvSet(const Mesh& mesh, int uvSet) {
    if (uvSet == 0) {
        return !mesh.uvs.empty();
    }
    const auto found = std::ranges::find(mesh.attributes, std::format("TEXCOORD_{}", uvSet), &VertexAttribute::name);
    return found != mesh.attributes.end() && found->components == 2;
}

void applyToonShading(Surface& surface, const ToonShading& toon) {
    const float halfWidth = std::max(1 - toon.toony, 1e-3F);
    const TextureMapping clamped{.wrapU = TextureWrap::Clamp, .wrapV = TextureWrap::Clamp};
    surface.shading = Shading::Toon;
    surface.shadeColor = encodeSurfaceColor(toon.shadeColor);
    surface.shadeRange = Vector2f(-halfWidth - toon.shadingShift, halfWidth - toon.shadingShift);
    surface.sphereColor = encodeSurfaceColor(toon.sphereColor);
    surface.sphereBlend = toon.sphereBlend;
    surface.outlineColor = encodeSurfaceColor(toon.outlineColor);
    surface.outlineWidth = toon.outlineWidth;
    surface.textures[ShadeMap] = toon.rampTexture.texture < 0 ? toon.shadeTexture : TextureSlot();
    surface.textures[RampMap] = {toon.rampTexture.texture, clamped};
    surface.textures[SphereMap] = {toon.sphereTexture.texture, clamped};
}

void applyMaterialShading(Surface& surface, const Material& material) {
    // MToon materials are also marked as unlit, as a fallback for other viewers.
    if (material.toon) {
        applyToonShading(surface, *material.toon);
    } else if (material.isUnlit) {
        surface.shading = Shading::Unlit;
        return;
    }
    constexpr float maxGlossyRoughness = 0.8F;
    if (!material.toon && material.roughness <= maxGlossyRoughness) {
        const float roughness = std::max(material.roughness, 0.24F);
        surface.specular = {0.7F * (1 - roughness) * (1 - roughness), 2 / std::pow(roughness, 4.0F)};
    }
    surface.textures[NormalMap] = material.normalTexture;
    surface.normalScale = material.normalScale;
    surface.emissiveColor = material.emissiveColor.cwiseMax(0.0F);
    if (surface.isEmissive()) {
        surface.textures[EmissiveMap] = material.emissiveTexture;
    }
}

}  // namespace

void Surface::dropTexture(size_t role) {
    textures[role] = {};
    if (role == BaseMap) {
        color.head<3>() *= defaultGray;
    } else if (role == ShadeMap) {
        shadeColor *= defaultGray;
    } else if (role == EmissiveMap) {
        emissiveColor.setZero();
    } else if (role == RampMap) {
        shading = Shading::Unlit;
    }
}

Surface createSurface(const ModelInstance& instance, size_t meshIndex, const MeshPart& part,
                      const ViewOptions& options) {
    static const Material defaultMaterial;
    const Mesh& mesh = instance.model->meshes[meshIndex];
    const MeshOverrides& overrides = instance.meshOverrides[meshIndex];
    const Material& material = part.material < 0 ? defaultMaterial : instance.model->materials[part.material];
    Surface surface{.alphaCutoff = material.alphaMode == AlphaMode::Mask ? material.alphaCutoff : 0,
                    .isBlended = material.alphaMode == AlphaMode::Blend,
                    .isDoubleSided = material.isDoubleSided,
                    .weightBone = options.showsWeights ? instance.selectedBone : noBone,
                    .hasFlatNormals = mesh.hasFlatNormals};
    surface.hasVertexColors = overrides.colors && surface.weightBone == noBone;
    surface.color << encodeSurfaceColor(material.baseColor.head<3>()), material.baseColor.w();
    if (options.showsTextures && hasUvSet(mesh, material.textureMapping.uvSet)) {
        surface.textures[BaseMap] = {material.texture, material.textureMapping};
    }
    if (options.showsTextures && surface.weightBone == noBone && !surface.hasVertexColors) {
        applyMaterialShading(surface, material);
        surface.outlineWidth *= instance.worldFromModel.linear().col(0).norm();
    }
    for (size_t role = NormalMap; role < uvRoleCount; ++role) {
        if (surface.hasTexture(role) && !hasUvSet(mesh, surface.textures[role].mapping.uvSet)) {
            surface.dropTexture(role);
        }
    }
    // The file's tangents match neither face normals nor overridden positions.
    surface.usesMeshTangents = !mesh.tangents.empty() && !mesh.hasFlatNormals && !overrides.positions;
    if (!surface.hasTexture(BaseMap) && surface.shading != Shading::Toon &&
        surface.color.head<3>().minCoeff() > 0.99F) {
        surface.color.head<3>().setConstant(defaultGray);
    }
    return surface;
}

}  // namespace rigtailor::render
