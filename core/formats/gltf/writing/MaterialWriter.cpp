#include "core/formats/gltf/writing/MaterialWriter.h"

#include "core/formats/gltf/writing/SourceSpace.h"
#include "core/formats/gltf/writing/TextureWriter.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Calls `isKept` for each texture reference in `material`, and removes the reference if it returns false. glTF and its
/// material extensions all name such a member "...Texture".
void filterTextureReferences(json& material, const std::function<bool(json&)>& isKept) {
    visitObjects(material, [&](json& object) {
        for (auto member = object.begin(); member != object.end();) {
            const bool isReference = member.key().contains("Texture") && member->contains("index");
            member = !isReference || isKept(*member) ? std::next(member) : object.erase(member);
        }
    });
}

/// Marks a reference whose index is already an output index, until `appendMaterial` removes the mark.
constexpr const char* outputIndexMark = "";

/// Remaps the texture references of `material` from `file`, which may be null if it has none.
int appendMaterial(OutputDocument& output, const SourceFile* file, json material) {
    int uvSetCount = 0;
    filterTextureReferences(material, [&](json& reference) {
        int texture = getInteger(reference, {"index"});
        if (reference.erase(outputIndexMark) == 0 && texture >= 0 && file != nullptr) {
            texture = output.resolveReference(*file, ObjectKind::Texture, texture);
            output.countDropped("texture", texture < 0 ? 1 : 0);
        }
        reference["index"] = texture;
        const int uvSet = std::max(getInteger(reference, {"texCoord"}, 0),
                                   getInteger(reference, {"extensions", "KHR_texture_transform", "texCoord"}));
        uvSetCount = texture >= 0 ? std::max(uvSetCount, std::min(uvSet, maxUvSetCount - 1) + 1) : uvSetCount;
        return texture >= 0;
    });
    if (file != nullptr) {
        SourceSpace(output.model, *file).scaleLengths(material);
    }
    output.uvSetCountOfMaterial.push_back(uvSetCount);
    return output.appendObject({}, "materials", std::move(material));
}

json toUnitNumber(float number) {
    return toJsonNumber(std::clamp(number, 0.0F, 1.0F));
}

template <int Size>
json toUnitColor(const Eigen::Matrix<float, Size, 1>& color) {
    return toJsonArray(color.cwiseMax(0).cwiseMin(1).eval());
}

/// Applies the differences between a material and `m_original` to the JSON that `m_original` was read from.
class MaterialUpdater {
public:
    MaterialUpdater(OutputDocument& output, const Material& material, json& definition)
        : m_output(output), m_material(material), m_source(findSource(material.formatData)),
          m_original(m_source != nullptr ? m_source->file->materials[m_source->index] : Material{.metallic = 1}),
          m_definition(definition) {}

    void updateSurface() {
        const bool isGlossy = !findMember(m_definition, {"extensions", glossyName}).is_null();
        json& surface = ensureObject(m_definition, {"pbrMetallicRoughness"});
        json& diffuse = isGlossy ? ensureObject(m_definition, {"extensions", glossyName}) : surface;
        if (isChanged(&Material::baseColor)) {
            diffuse[isGlossy ? "diffuseFactor" : "baseColorFactor"] = toUnitColor(m_material.baseColor);
        }
        updateSlot(diffuse, isGlossy ? "diffuseTexture" : "baseColorTexture",
                   {m_material.texture, m_material.textureMapping}, {m_original.texture, m_original.textureMapping});
        if (isChanged(&Material::metallic)) {
            surface["metallicFactor"] = toUnitNumber(m_material.metallic);
        }
        if (isChanged(&Material::roughness)) {
            surface["roughnessFactor"] = toUnitNumber(m_material.roughness);
        }
        updateSlot(surface, "metallicRoughnessTexture", m_material.metallicRoughnessTexture,
                   m_original.metallicRoughnessTexture);
        updateSlot(m_definition, "occlusionTexture", m_material.occlusionTexture, m_original.occlusionTexture);
        updateSlot(m_definition, "emissiveTexture", m_material.emissiveTexture, m_original.emissiveTexture);
        updateSlot(m_definition, "normalTexture", m_material.normalTexture, m_original.normalTexture);
        if (isChanged(&Material::normalScale) && m_material.normalTexture.texture >= 0) {
            ensureObject(m_definition, {"normalTexture"})["scale"] = toJsonNumber(m_material.normalScale);
        }
        if (isChanged(&Material::emissiveColor)) {
            const float strength = std::max(m_material.emissiveColor.maxCoeff(), 1.0F);
            m_definition["emissiveFactor"] = toUnitColor<3>(m_material.emissiveColor / strength);
            setExtension("KHR_materials_emissive_strength",
                         strength > 1 ? json{{"emissiveStrength", toJsonNumber(strength)}} : json());
        }
    }

    void updateRenderState() {
        if (isChanged(&Material::alphaMode) || isChanged(&Material::alphaCutoff)) {
            const AlphaMode mode = m_material.alphaMode;
            m_definition["alphaMode"] = mode == AlphaMode::Mask    ? "MASK"
                                        : mode == AlphaMode::Blend ? "BLEND"
                                                                   : "OPAQUE";
            m_definition.erase("alphaCutoff");
            if (mode == AlphaMode::Mask) {
                m_definition["alphaCutoff"] = toJsonNumber(std::max(m_material.alphaCutoff, 0.0F));
            }
        }
        if (isChanged(&Material::isDoubleSided)) {
            m_definition["doubleSided"] = m_material.isDoubleSided;
        }
        if (isChanged(&Material::isUnlit)) {
            setExtension("KHR_materials_unlit", m_material.isUnlit ? json::object() : json());
        }
    }

    void updateMtoon() {
        if (!m_material.toon) {
            setExtension(mtoonName, json());
            return;
        }
        const ToonShading& toon = *m_material.toon;
        const bool isNew = findMember(m_definition, {"extensions", mtoonName}).is_null();
        const ToonShading original = isNew ? ToonShading() : m_original.toon.value_or(ToonShading());
        json& mtoon = ensureObject(m_definition, {"extensions", mtoonName});
        const auto updateValue = [&](const char* key, auto member, json value) {
            if (isNew || toon.*member != original.*member) {
                mtoon[key] = std::move(value);
            }
        };
        mtoon.emplace("specVersion", "1.0");
        updateValue("shadeColorFactor", &ToonShading::shadeColor, toUnitColor(toon.shadeColor));
        updateValue("shadingShiftFactor", &ToonShading::shadingShift, toJsonNumber(toon.shadingShift));
        updateValue("shadingToonyFactor", &ToonShading::toony, toUnitNumber(toon.toony));
        updateValue("matcapFactor", &ToonShading::sphereColor, toUnitColor(toon.sphereColor));
        updateValue("outlineColorFactor", &ToonShading::outlineColor, toUnitColor(toon.outlineColor));
        updateValue("outlineWidthMode", &ToonShading::outlineWidth,
                    toon.outlineWidth > 0 ? "worldCoordinates" : "none");
        updateValue("outlineWidthFactor", &ToonShading::outlineWidth, toJsonNumber(std::max(toon.outlineWidth, 0.0F)));

        // A ramp multiplies the base color, whereas MToon's shade color replaces it.
        const bool hasRamp = toon.rampTexture.texture >= 0;
        const TextureSlot baseSlot{m_material.texture, m_material.textureMapping};
        updateSlot(mtoon, "shadeMultiplyTexture",
                   hasRamp && toon.shadeTexture.texture < 0 ? baseSlot : toon.shadeTexture, original.shadeTexture);
        m_output.countDropped("toon ramp texture", hasRamp ? 1 : 0);
        if (toon.sphereBlend == SphereBlend::Add) {
            updateSlot(mtoon, "matcapTexture", toon.sphereTexture, original.sphereTexture);
        } else if (toon.sphereTexture.texture >= 0) {
            m_output.countDropped("multiplied sphere texture");
        }
    }

private:
    static constexpr const char* glossyName = "KHR_materials_pbrSpecularGlossiness";
    static constexpr const char* mtoonName = "VRMC_materials_mtoon";

    bool isChanged(auto member) const { return m_material.*member != m_original.*member; }

    /// A null `value` removes the extension.
    void setExtension(const char* name, json value) {
        if (value.is_null()) {
            eraseMember(m_definition, {"extensions", name});
        } else {
            ensureObject(m_definition, {"extensions"})[name] = std::move(value);
        }
    }

    void updateSlot(json& owner, const char* key, const TextureSlot& slot, const TextureSlot& original) {
        const bool isSameImage = m_source != nullptr && hasSourceImage(m_output.model, slot, *m_source->file, original);
        if (isSameImage && (slot.texture < 0 || slot.mapping == original.mapping)) {
            return;
        }
        if (slot.texture < 0) {
            owner.erase(key);
            return;
        }
        const TextureMapping& mapping = slot.mapping;
        json& reference = ensureObject(owner, {key});
        if (!isSameImage || mapping.wrapU != original.mapping.wrapU || mapping.wrapV != original.mapping.wrapV) {
            const int texture = writeTexture(m_output, slot);
            m_output.countDropped("texture", texture < 0 ? 1 : 0);
            reference["index"] = texture;
            reference[outputIndexMark] = true;
        }
        reference.erase("texCoord");
        if (mapping.uvSet > 0) {
            reference["texCoord"] = mapping.uvSet;
        }
        eraseMember(reference, {"extensions", "KHR_texture_transform"});
        if (mapping.hasTransform()) {
            ensureObject(reference,
                         {"extensions"})["KHR_texture_transform"] = {{"offset", toJsonArray(mapping.offset)},
                                                                     {"rotation", toJsonNumber(mapping.rotation)},
                                                                     {"scale", toJsonArray(mapping.scale)}};
        }
    }

    OutputDocument& m_output;
    const Material& m_material;
    const SourceObject* m_source;
    Material m_original;
    json& m_definition;
};

}  // namespace

void writeMaterials(OutputDocument& output) {
    convertTextures(output);
    for (const Material& material : output.model.materials) {
        const SourceObject* source = findSource(material.formatData);
        json definition = output.copyDefinition(source);
        definition["name"] = material.name;
        MaterialUpdater updater(output, material, definition);
        updater.updateSurface();
        updater.updateRenderState();
        if (output.vrmVersion == VrmVersion::Vrm1) {
            updater.updateMtoon();
        }
        const int index =
            appendMaterial(output, source != nullptr ? source->file.get() : nullptr, std::move(definition));
        if (source != nullptr) {
            output.registerObject(*source->file, ObjectKind::Material, source->index, index);
        }
    }
}

int copySourceMaterial(OutputDocument& output, const SourceFile& file, int index) {
    const json& definition = findItem(*file.root, {"materials"}, index);
    // The materials of the model keep their indices, so none is inserted before them.
    if (definition.is_null() || output.uvSetCountOfMaterial.size() < output.model.materials.size()) {
        return -1;
    }
    const int written = appendMaterial(output, &file, output.copyDefinition(file, definition));
    output.registerObject(file, ObjectKind::Material, index, written);
    return written;
}

}  // namespace rigtailor::gltf
