#include "core/source/port/materials/MaterialPlan.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/port/PortSettings.h"
#include "core/source/port/materials/VmtMaterial.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// A rougher surface has no visible highlight.
constexpr float maxPhongRoughness = 0.8F;

/// Garry's Mod's proxy, which writes the player's color to `$color2`.
constexpr std::string_view playerColorProxy = "        \"PlayerColor\" {\n"
                                              "            \"resultVar\" \"$color2\"\n"
                                              "            \"default\" \"1 1 1\"\n"
                                              "        }\n";

void addUniqueName(std::vector<std::string>& names, const std::string& name) {
    if (!std::ranges::contains(names, name)) {
        names.push_back(name);
    }
}

/// Returns the linear color that `material` has without its texture.
Vector3f computeUntexturedColor(const Material& material) {
    constexpr float maxBlackLevel = 0.005F;
    constexpr float midGrayLevel = 0.2158F;  // 128 in sRGB.
    const Vector3f color = material.untexturedColor.value_or(material.baseColor.head<3>());
    const bool hasTexture = material.texture >= 0 || !material.textureFileName.empty();
    return hasTexture && color.maxCoeff() <= maxBlackLevel ? Vector3f::Constant(midGrayLevel) : color;
}

/// Replaces the parameters and textures of `target` whose names start with one of `prefixes` by those of `source`.
void replaceVmtFeature(VmtPlan& target, const VmtPlan& source, std::initializer_list<std::string_view> prefixes) {
    const auto isReplaced = [&](const auto& entry) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.first.starts_with(prefix); });
    };
    const auto replaceEntries = [&](auto& to, const auto& from) {
        std::erase_if(to, isReplaced);
        std::ranges::copy_if(from, std::inserter(to, to.end()), isReplaced);
    };
    replaceEntries(target.vmt.parameters, source.vmt.parameters);
    replaceEntries(target.textures, source.textures);
}

class MaterialPlanner {
public:
    MaterialPlanner(const Model& model, Material material, const PortMaterialSettings& settings, MaterialLosses& losses)
        : m_textures(model.textures), m_material(std::move(material)), m_settings(settings), m_losses(losses),
          m_source(dynamic_cast<const VmtMaterialData*>(m_material.formatData.get())) {
        // A patch whose included material is missing has no shader.
        m_source = m_source != nullptr && m_source->vmt.shader == "patch" ? nullptr : m_source;
    }

    Result<MaterialPlan> createPlan(FileSource& files) && {
        RT_CHECK(applyTextureSettings(files));
        applyShadingSettings();
        m_plan.vmt = {"VertexLitGeneric", {{"$halflambert", "1"}}};
        convertBaseColor();
        convertEmission();
        convertToonShading();
        convertNormalsAndPhong();
        reportDroppedFeatures();
        MaterialPlan plan{m_material.name,         m_plan, std::nullopt, m_material.alphaMode, m_material.alphaCutoff,
                          m_material.isDoubleSided};
        if (m_source != nullptr) {
            plan.original = copyOriginalVmt();
            applySettingsToOriginal(*plan.original);
            const vmt::Vmt& vmt = m_source->vmt;
            plan.isMergeable = vmt.shader == "vertexlitgeneric" && vmt.proxies.empty() && !vmt.isEnabled("$additive");
        }
        if (m_settings.usesPlayerColor) {
            plan.converted.vmt.proxies = playerColorProxy;
            if (plan.original && !toLowerCase(plan.original->vmt.proxies).contains("\"playercolor\"")) {
                plan.original->vmt.proxies += playerColorProxy;
            }
        }
        return plan;
    }

private:
    Result<int> loadTexture(const fs::path& path, FileSource& files) {
        RT_TRY(std::string bytes, files.read(path));
        if (!image::isImage(bytes)) {
            return makeError("port.texture-setting", {path},
                             "'{}', which is assigned to the material '{}', is not a PNG, JPEG, TGA, BMP, WebP, TIFF, "
                             "PSD or VTF image. Assign another file.",
                             formatPath(path.filename()), m_material.name);
        }
        m_textures.push_back({formatPath(path.filename()), std::move(bytes)});
        return static_cast<int>(m_textures.size() - 1);
    }

    Status applyTextureSettings(FileSource& files) {
        if (!m_settings.baseTexture.empty()) {
            // Without a texture the base color is the surface's color, and not a tint.
            if (m_material.texture < 0) {
                m_material.baseColor.head<3>().setOnes();
            }
            RT_TRY(m_material.texture, loadTexture(m_settings.baseTexture, files));
            m_material.textureFileName.clear();
        }
        if (!m_settings.normalTexture.empty()) {
            RT_TRY(const int texture, loadTexture(m_settings.normalTexture, files));
            m_material.normalTexture = {texture, m_material.textureMapping};
            m_material.normalScale = 1;
        }
        if (!m_settings.emissiveTexture.empty()) {
            RT_TRY(const int texture, loadTexture(m_settings.emissiveTexture, files));
            m_material.emissiveTexture = {texture, m_material.textureMapping};
            m_material.emissiveColor.setOnes();
        }
        return {};
    }

    bool hasPhongSettings() const { return m_settings.roughness || m_settings.metallic; }

    void applyShadingSettings() {
        if (hasPhongSettings()) {
            m_material.metallicRoughnessTexture = {};
        }
        m_material.roughness = static_cast<float>(m_settings.roughness.value_or(m_material.roughness));
        m_material.metallic = static_cast<float>(m_settings.metallic.value_or(m_material.metallic));
        m_material.isDoubleSided = m_settings.isDoubleSided.value_or(m_material.isDoubleSided);
        if (m_settings.alphaMode) {
            const AlphaMode transparentMode = m_settings.alphaMode == "mask" ? AlphaMode::Mask : AlphaMode::Blend;
            m_material.alphaMode = m_settings.alphaMode == "opaque" ? AlphaMode::Opaque : transparentMode;
        }
        if (m_settings.isToon == false) {
            m_material.toon.reset();
            m_material.isUnlit = false;
        } else if (m_settings.isToon == true && !m_material.toon) {
            m_material.toon = ToonShading{.shadeColor = 0.6F * m_material.baseColor.head<3>()};
        }
    }

    void addLoss(const std::string& feature) {
        if (m_source == nullptr) {
            addUniqueName(m_losses.materialsByFeature[feature], m_material.name);
        }
    }

    /// Returns a recipe for the image of `slot`. It has no source if the slot is empty, or if its UVs differ from those
    /// of the base texture, because a Source model has one UV set.
    TextureRecipe createRecipe(TextureKind kind, const TextureSlot& slot) {
        const TextureMapping& base = m_material.textureMapping;
        TextureRecipe recipe{.kind = kind};
        if (slot.texture >= 0 && (slot.mapping.uvSet != base.uvSet || !slot.mapping.matrix().isApprox(base.matrix()))) {
            addLoss("Textures with other UVs than the base texture");
        } else if (slot.texture >= 0) {
            recipe.source = m_textures[slot.texture];
            recipe.clampsU = slot.mapping.wrapU == TextureWrap::Clamp;
            recipe.clampsV = slot.mapping.wrapV == TextureWrap::Clamp;
        }
        return recipe;
    }

    void convertBaseColor() {
        TextureRecipe recipe = createRecipe(TextureKind::Color, {m_material.texture, m_material.textureMapping});
        if (!m_material.textureFileName.empty()) {
            if (m_material.texture >= 0) {
                recipe.source.name = m_material.textureFileName;
            } else {
                addUniqueName(m_losses.missingFiles, m_material.textureFileName);
            }
        }
        recipe.factor = m_material.baseColor;
        recipe.fallbackColor = computeUntexturedColor(m_material);
        recipe.keepsAlpha = m_material.alphaMode != AlphaMode::Opaque;
        m_plan.textures["$basetexture"] = std::move(recipe);
        auto& parameters = m_plan.vmt.parameters;
        if (m_material.alphaMode == AlphaMode::Mask) {
            parameters["$alphatest"] = "1";
            parameters["$alphatestreference"] = formatFixed(m_material.alphaCutoff, 2);
        } else if (m_material.alphaMode == AlphaMode::Blend) {
            parameters["$translucent"] = "1";
        }
        if (m_material.isDoubleSided) {
            parameters["$nocull"] = "1";
        }
    }

    /// An additive detail texture, unlike `$selfillum`, has its own colors and leaves the base alpha to transparency.
    void convertEmission() {
        if (m_material.emissiveColor.maxCoeff() <= 0) {
            return;
        }
        TextureRecipe recipe = createRecipe(TextureKind::Emission, m_material.emissiveTexture);
        const bool isTextured = m_material.emissiveTexture.texture >= 0;
        recipe.factor << m_material.emissiveColor, 1;
        recipe.fallbackColor = isTextured ? Vector3f(0, 0, 0) : m_material.emissiveColor;
        m_plan.textures["$detail"] = std::move(recipe);
        m_plan.vmt.parameters.insert({{"$detailblendmode", "5"}, {"$detailblendfactor", "1"}, {"$detailscale", "1"}});
    }

    void convertToonShading() {
        if (!m_material.toon && !m_material.isUnlit) {
            return;
        }
        // An unlit material gets a constant warp: it has no shading, but still darkens with the map's lighting.
        TextureRecipe recipe{.kind = TextureKind::LightWarp};
        if (const std::optional<ToonShading>& toon = m_material.toon; toon && toon->rampTexture.texture >= 0) {
            recipe.source = m_textures[toon->rampTexture.texture];
        } else if (toon) {
            const float halfWidth = std::max(1 - toon->toony, 0.02F);
            const Vector3f litColor = m_material.baseColor.head<3>().cwiseMax(1e-3F);
            recipe.factor << toon->shadeColor.cwiseQuotient(litColor).cwiseMin(1.0F), 1;
            recipe.shadeRange = Vector2f(-halfWidth - toon->shadingShift, halfWidth - toon->shadingShift);
        }
        m_plan.textures["$lightwarptexture"] = std::move(recipe);
    }

    void convertNormalsAndPhong() {
        TextureRecipe normals = createRecipe(TextureKind::Normal, m_material.normalTexture);
        normals.factor.x() = m_material.normalScale;
        const bool isLit = !m_plan.textures.contains("$lightwarptexture");
        TextureRecipe exponents =
            createRecipe(TextureKind::PhongExponent, isLit ? m_material.metallicRoughnessTexture : TextureSlot());
        auto& parameters = m_plan.vmt.parameters;
        const auto enablePhong = [&](float boost) {
            parameters.insert(
                {{"$phong", "1"}, {"$phongboost", formatFixed(boost, 2)}, {"$phongfresnelranges", "[0.5 0.75 1]"}});
        };
        if (!exponents.source.bytes.empty()) {
            enablePhong(maskedPhongBoost);
            parameters["$phongalbedotint"] = "1";
            normals.phongMaskSource = exponents.source;
            normals.roughness = exponents.roughness = m_material.roughness;
            normals.metallic = exponents.metallic = m_material.metallic;
            m_plan.textures["$phongexponenttexture"] = std::move(exponents);
        } else if ((isLit || hasPhongSettings()) && m_material.roughness <= maxPhongRoughness) {
            enablePhong(computePhongBoost(m_material.roughness, m_material.metallic));
            parameters["$phongexponent"] = formatFixed(convertRoughnessToPhongExponent(m_material.roughness), 1);
            // The shader reads the tint's strength from the exponent texture, and ignores the tint without one.
            if (m_material.metallic >= 0.5F) {
                parameters["$phongalbedotint"] = "1";
                m_plan.textures["$phongexponenttexture"] = {.kind = TextureKind::PhongExponent,
                                                            .roughness = m_material.roughness,
                                                            .metallic = m_material.metallic};
            }
        }
        // The phong shader requires a normal map.
        if (!normals.source.bytes.empty() || parameters.contains("$phong")) {
            m_plan.textures["$bumpmap"] = std::move(normals);
        }
    }

    void reportDroppedFeatures() {
        if (const std::optional<ToonShading>& toon = m_material.toon) {
            if (toon->sphereTexture.texture >= 0) {
                addLoss("Sphere maps");
            }
            if (toon->outlineWidth > 0) {
                addLoss("Outlines");
            }
            if (toon->shadeTexture.texture >= 0 && toon->shadeTexture.texture != m_material.texture &&
                m_settings.baseTexture.empty()) {
                addLoss("Shade textures");
            }
        }
        if (m_material.occlusionTexture.texture >= 0) {
            addLoss("Occlusion maps");
        }
        const TextureMapping& mapping = m_material.textureMapping;
        if (m_material.texture >= 0 && (mapping.wrapU == TextureWrap::Mirror || mapping.wrapV == TextureWrap::Mirror)) {
            addLoss("Mirrored texture repetition");
        }
    }

    VmtPlan copyOriginalVmt() {
        VmtPlan plan{m_source->vmt};
        plan.vmt.parameters.erase("include");
        const std::string baseParameter = getBaseTextureParameter(plan.vmt);
        for (const auto& [parameter, path] : m_source->vmt.parameters) {
            const bool isBase = parameter == baseParameter;
            if (const auto found = m_source->textures.find(parameter); found != m_source->textures.end()) {
                plan.textures[parameter] = {.kind = TextureKind::Copy,
                                            .source = found->second,
                                            .fallbackColor = parameter == "$bumpmap" ? Vector3f(0.2158F, 0.2158F, 1)
                                                                                     : Vector3f::Constant(0.2158F),
                                            .keepsAlpha = isBase};
            } else if (isBase && !path.empty()) {
                // The VMT still has its tint, so the flat color is white.
                plan.textures[parameter] = {};
            } else if (isTextureReference(parameter, path)) {
                addUniqueName(m_losses.externalTextures, path);
            }
        }
        return plan;
    }

    void applySettingsToOriginal(VmtPlan& plan) const {
        if (!m_settings.baseTexture.empty()) {
            plan.textures[getBaseTextureParameter(plan.vmt)] = {
                .kind = TextureKind::Copy, .source = m_textures[m_material.texture], .keepsAlpha = true};
        }
        if (!m_settings.normalTexture.empty()) {
            replaceVmtFeature(plan, m_plan, {"$bumpmap"});
        }
        if (!m_settings.emissiveTexture.empty()) {
            replaceVmtFeature(plan, m_plan, {"$detail", "$selfillum"});
        }
        if (hasPhongSettings()) {
            replaceVmtFeature(plan, m_plan, {"$phong"});
            if (m_plan.textures.contains("$bumpmap") && !plan.vmt.parameters.contains("$bumpmap")) {
                replaceVmtFeature(plan, m_plan, {"$bumpmap"});
            }
        }
        if (m_settings.isToon && *m_settings.isToon != plan.textures.contains("$lightwarptexture")) {
            replaceVmtFeature(plan, m_plan, {"$lightwarptexture"});
        }
        if (m_settings.isDoubleSided) {
            replaceVmtFeature(plan, m_plan, {"$nocull"});
        }
        if (m_settings.alphaMode) {
            replaceVmtFeature(plan, m_plan, {"$alpha", "$translucent"});
        }
    }

    std::vector<Texture> m_textures;
    Material m_material;
    const PortMaterialSettings& m_settings;
    MaterialLosses& m_losses;
    const VmtMaterialData* m_source;  ///< Null unless the input is a Source material.
    VmtPlan m_plan;
};

}  // namespace

TextureRecipe createNeutralTexture(const std::string& parameter, const VmtPlan& plan) {
    if (parameter == "$bumpmap") {
        return {.kind = TextureKind::Normal};
    }
    if (parameter == "$phongexponenttexture") {
        const auto exponent = static_cast<float>(plan.vmt.getNumber("$phongexponent", 1));
        return {.kind = TextureKind::PhongExponent, .roughness = convertPhongExponentToRoughness(exponent)};
    }
    return {.kind = TextureKind::Emission, .fallbackColor = Vector3f::Zero()};
}

Result<MaterialPlan> planMaterial(const Model& model, Material material, const PortMaterialSettings& settings,
                                  MaterialLosses& losses, FileSource& files) {
    return MaterialPlanner(model, std::move(material), settings, losses).createPlan(files);
}

}  // namespace rigtailor::source
