#include "core/formats/fbx/FbxMaterials.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/common/FbxFormatData.h"

namespace rigtailor::fbx {
namespace {

/// The material properties that may hold each kind of texture, in descending precedence.
constexpr auto colorTextureProperties =
    std::to_array<std::string_view>({"3dsMax|main|base_color_map", "3dsMax|Parameters|base_color_map",
                                     "Maya|TEX_color_map", "Maya|baseColor", "Maya|DiffuseTexture", "DiffuseColor"});
constexpr auto opacityTextureProperties =
    std::to_array<std::string_view>({"3dsMax|main|opacity_map", "3dsMax|Parameters|cutout_map", "Maya|opacity",
                                     "TransparencyFactor", "TransparentColor"});
constexpr auto normalTextureProperties = std::to_array<std::string_view>(
    {"3dsMax|main|norm_map", "Maya|TEX_normal_map", "Maya|NormalMapTexture", "NormalMap"});
constexpr auto bumpTextureProperties =
    std::to_array<std::string_view>({"3dsMax|Parameters|bump_map", "Maya|normalCamera", "Bump"});
constexpr auto emissiveTextureProperties =
    std::to_array<std::string_view>({"3dsMax|main|emit_color_map", "3dsMax|Parameters|emit_color_map",
                                     "Maya|TEX_emissive_map", "Maya|emissionColor", "EmissiveColor", "EmissiveFactor"});
constexpr auto roughnessTextureProperties = std::to_array<std::string_view>({"ShininessExponent", "Shininess"});
constexpr auto metallicTextureProperties = std::to_array<std::string_view>({"ReflectionFactor"});

/// Returns the image file name in a texture or video `record`.
std::string getImageReference(const FbxRecord& record) {
    for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
        if (const std::string_view name = record[field].getString(); !name.empty()) {
            return std::string(name.substr(0, name.find('\0')));
        }
    }
    return {};
}

/// Returns the content of every video object. An image that is used twice is embedded once, in any of them.
formats::EmbeddedImages findEmbeddedImages(const FbxDocument& document) {
    formats::EmbeddedImages images;
    for (const FbxObject& video : document.findObjects("Video")) {
        if (const std::string_view content = (*video.record)["Content"].getString(); !content.empty()) {
            images.try_emplace(getImageReference(*video.record), content);
        }
    }
    return images;
}

/// Returns the plain name of the texture in the material property `property`.
std::string getTextureFeatureName(std::string_view property) {
    using Keyword = std::pair<std::string_view, const char*>;
    const std::string name = toLowerCase(property);
    for (const auto& [keyword, feature] : {Keyword("rough", "roughness map"),
                                           {"shininess", "roughness map"},
                                           {"gloss", "roughness map"},
                                           {"metal", "metallic map"},
                                           {"specular", "specular map"},
                                           {"reflection", "reflection map"},
                                           {"ambient", "ambient map"},
                                           {"ao_", "occlusion map"},
                                           {"displacement", "displacement map"}}) {
        if (name.contains(keyword)) {
            return feature;
        }
    }
    return "shader texture";
}

/// Converts the placement of `texture`, whose V axis points upward.
TextureMapping readTextureMapping(const FbxObject& texture, std::span<const std::string> uvSetNames) {
    const auto readPair = [&](std::string_view name, double fallback) -> Vector2f {
        const Vector3d value = texture.getVector(name, fallback);
        return areNumbersInRange(value.head<2>()) ? Vector2f(value.x(), value.y()) : Vector2f::Constant(fallback);
    };
    const auto readWrap = [&](std::string_view name) {
        return texture.getNumber(name, 0) == 1 ? TextureWrap::Clamp : TextureWrap::Repeat;
    };
    const auto uvSet = std::ranges::find(uvSetNames, texture.findProperty("UVSet").getString());
    const double degrees = texture.getVector("Rotation").z();
    const Vector2f scale = readPair("Scaling", 1);
    TextureMapping mapping{
        .uvSet = uvSet == uvSetNames.end() || uvSet->empty() ? 0 : static_cast<int>(uvSet - uvSetNames.begin()),
        // Some exporters write zeros for a texture without a transform.
        .scale = scale.isZero(0) ? Vector2f::Ones() : scale,
        .rotation = std::abs(degrees) < 1e6 ? static_cast<float>(toRadians(degrees)) : 0,
        .wrapU = readWrap("WrapModeU"),
        .wrapV = readWrap("WrapModeV")};
    const Vector2f scalingPivot = readPair("TextureScalingPivot", 0);
    const Vector2f rotationPivot = readPair("TextureRotationPivot", 0);
    const Vector2f scaledCorner = scalingPivot + mapping.scale.cwiseProduct(Vector2f::UnitY() - scalingPivot);
    const Vector2f topLeft = readPair("Translation", 0) + rotationPivot +
                             Eigen::Rotation2Df(mapping.rotation) * (scaledCorner - rotationPivot);
    mapping.offset = {topLeft.x(), 1 - topLeft.y()};
    return mapping;
}

bool isLambertMaterial(const FbxObject& object) {
    return equalsIgnoringCase((*object.record)["ShadingModel"].getString(), "lambert");
}

/// Reads the roughness and metalness that Blender and RigTailor store in the Phong properties of `object`.
void readPbrFactors(const FbxObject& object, formats::PhongMaterial& material) {
    const auto clampToUnit = [](double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0.0F; };
    const double shininess = object.getNumber("Shininess", object.getNumber("ShininessExponent", 0));
    material.roughness = 1 - clampToUnit(std::sqrt(shininess) / 10);
    material.metallic = clampToUnit(object.getNumber("ReflectionFactor", 0));
}

/// Whether `material` itself, and not its template, sets a specular color that is not black.
bool hasSpecularColor(const FbxObject& material) {
    const FbxObject withoutTemplate{material.record};
    return (withoutTemplate.getVector("SpecularColor") * material.getNumber("SpecularFactor", 1)).maxCoeff() > 0;
}

/// Returns the properties of `object` that `Material` does not have.
std::shared_ptr<MaterialData> readMaterialData(const FbxObject& object, bool hasPbrFactors) {
    auto data = std::make_shared<MaterialData>();
    data->format = FileFormat::Fbx;
    data->isLambert = isLambertMaterial(object);
    data->hasPbrFactors = hasPbrFactors;
    for (const char* name : {"AmbientColor", "SpecularColor", "ReflectionColor"}) {
        if (const Vector3d color = object.getVector(name);
            object.findProperty(name).exists() && areNumbersInRange(color)) {
            data->phongColors.emplace(name, color.cast<float>());
        }
    }
    for (const char* name : {"AmbientFactor", "SpecularFactor", "Shininess", "ShininessExponent", "ReflectionFactor"}) {
        if (const std::optional<double> factor = object.findProperty(name).getNumber();
            factor && std::isfinite(*factor)) {
            data->phongFactors.emplace(name, *factor);
        }
    }
    data->customProperties = object.readCustomProperties();
    if (!data->customProperties.empty()) {
        data->features["material property"] = data->customProperties.size();
    }
    if (!hasPbrFactors && hasSpecularColor(object)) {
        data->features["specular color"] = 1;
    }
    return data;
}

/// Adds `otherTextures`, and the textures of `source` whose images are missing, to `data`.
void retainTextures(const formats::PhongMaterial& source, std::vector<RetainedTexture> otherTextures,
                    formats::TextureSearch& search, MaterialData& data) {
    data.textures = std::move(otherTextures);
    for (RetainedTexture& texture : data.textures) {
        texture.bytes = search.loadOptionalImage(texture.fileName);
        ++data.features[getTextureFeatureName(texture.property)];
    }
    for (const auto& [property, reference] :
         {std::pair("NormalMap", &source.normalTexture), std::pair("Bump", &source.bumpTexture),
          std::pair("EmissiveColor", &source.emissiveTexture), std::pair("TransparentColor", &source.opacityTexture),
          std::pair("ShininessExponent", &source.roughnessTexture),
          std::pair("ReflectionFactor", &source.metallicTexture)}) {
        if (!reference->fileName.empty() && !search.hasImage(reference->fileName)) {
            data.textures.push_back({property, reference->fileName, reference->mapping});
            ++data.features["missing texture"];
            if (reference == &source.emissiveTexture && std::isnormal(source.emissiveColor.x())) {
                data.missingEmissiveMapFactor = source.emissiveColor.x();
            }
        }
    }
}

class MaterialReader {
public:
    MaterialReader(const FbxObject& material, std::span<const std::string> uvSetNames,
                   const formats::EmbeddedImages& embeddedImages)
        : m_material(material), m_uvSetNames(uvSetNames), m_embeddedImages(embeddedImages) {}

    /// `otherTextures` receives the textures of the standard properties that the result does not have.
    formats::PhongMaterial read(bool hasPbrFactors, std::vector<RetainedTexture>& otherTextures) && {
        m_result.name = m_material.name;
        readDiffuseColor();
        formats::TextureReference color = readTexture(colorTextureProperties);
        m_result.textureReference = std::move(color.fileName);
        m_result.textureMapping = color.mapping;
        m_result.opacityTexture = readTexture(opacityTextureProperties);
        // Maya's toon shaders take their alpha from the color texture.
        m_result.hasOpacityTexture = m_material.findPropertyInput("Maya|FalloffTexture") != nullptr;
        if (m_result.opacityTexture.fileName.empty()) {
            // Maya always writes a TransparencyFactor of 1, so it applies only as the multiplier of TransparentColor.
            const Vector3f transparency = readScaledColor("TransparentColor", "TransparencyFactor");
            m_result.opacity = static_cast<float>(m_material.getNumber("Opacity", 1 - transparency.mean()));
        }
        m_result.normalTexture = readTexture(normalTextureProperties);
        m_result.bumpTexture = readTexture(bumpTextureProperties);
        m_result.normalScale = readTextureFactor("BumpFactor");
        m_result.emissiveTexture = readTexture(emissiveTextureProperties);
        // A texture replaces the color.
        m_result.emissiveColor = m_result.emissiveTexture.fileName.empty()
                                     ? readScaledColor("EmissiveColor", "EmissiveFactor")
                                     : Vector3f::Constant(readTextureFactor("EmissiveFactor"));
        // A Lambert material has no such properties, but may share the template of Phong materials.
        if (hasPbrFactors && !isLambertMaterial(m_material)) {
            readPbrFactors(m_material, m_result);
            m_result.roughnessTexture = readTexture(roughnessTextureProperties);
            m_result.metallicTexture = readTexture(metallicTextureProperties);
        }
        for (const auto& [input, property] : m_material.inputs) {
            if ((!input->hasType("Texture") && !input->hasType("LayeredTexture")) ||
                m_usedProperties.contains(property) || m_usedTextures.contains(input)) {
                continue;
            }
            // The properties of a custom shader have the application's name as a prefix.
            if (input->hasType("Texture") && !property.empty() && !property.contains('|') &&
                !getFileName(*input).empty()) {
                otherTextures.push_back(
                    {std::string(property), getFileName(*input), readTextureMapping(*input, m_uvSetNames)});
            } else {
                ++m_result.unreadFeatures[getTextureFeatureName(property)];
            }
        }
        return std::move(m_result);
    }

private:
    /// Returns the product of the properties `color` and `factor`; black if `color` is missing.
    Vector3f readScaledColor(std::string_view color, std::string_view factor) const {
        return m_material.getVector(color).cast<float>() * static_cast<float>(m_material.getNumber(factor, 1));
    }

    /// Exporters write 0 for the factor of a texture that their own renderer applies in full.
    float readTextureFactor(std::string_view name) const {
        const double factor = m_material.getNumber(name, 1);
        return factor > 0 ? static_cast<float>(factor) : 1;
    }

    void readDiffuseColor() {
        // A custom shader has none of the standard properties, so its own color precedes the template's.
        const FbxObject withoutTemplate{m_material.record};
        for (const std::string_view name : {"DiffuseColor", "Diffuse", "Maya|baseColor", "Maya|base_color",
                                            "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}) {
            if (withoutTemplate.findProperty(name).getNumber(2)) {
                m_result.diffuseColor = readScaledColor(name, name == "DiffuseColor" ? "DiffuseFactor" : "");
                return;
            }
        }
        if (const Vector3f color = readScaledColor("DiffuseColor", "DiffuseFactor"); color.maxCoeff() > 0) {
            m_result.diffuseColor = color;
        }
    }

    /// Returns the texture of the first of `properties` that has one. A property's last connection takes precedence,
    /// and a layered texture yields its first layer.
    formats::TextureReference readTexture(std::span<const std::string_view> properties) {
        m_usedProperties.insert_range(properties);
        for (const std::string_view name : properties) {
            for (const auto& [input, property] : m_material.inputs | std::views::reverse) {
                if (property != name) {
                    continue;
                }
                const std::vector layers =
                    input->hasType("Texture") ? std::vector{input} : input->findInputs("Texture");
                if (layers.size() > 1) {
                    m_result.unreadFeatures["texture layer"] += layers.size() - 1;
                }
                if (!layers.empty()) {
                    m_usedTextures.insert(input);
                    return {getFileName(*layers[0]), readTextureMapping(*layers[0], m_uvSetNames)};
                }
            }
        }
        return {};
    }

    std::string getFileName(const FbxObject& texture) const {
        const std::vector<const FbxObject*> videos = texture.findInputs("Video");
        const std::string videoName = videos.empty() ? std::string() : getImageReference(*videos[0]->record);
        const std::string textureName = getImageReference(*texture.record);
        return textureName.empty() || m_embeddedImages.contains(videoName) ? videoName : textureName;
    }

    const FbxObject& m_material;
    std::span<const std::string> m_uvSetNames;
    const formats::EmbeddedImages& m_embeddedImages;
    std::set<std::string_view> m_usedProperties;
    std::set<const FbxObject*> m_usedTextures;
    formats::PhongMaterial m_result;
};

}  // namespace

FbxMaterialConverter::FbxMaterialConverter(const FbxDocument& document, ReadContext& context, Model& model)
    : m_model(model), m_hasPbrFactors(document.isFromBlender || document.isFromRigTailor),
      m_embeddedImages(findEmbeddedImages(document)), m_textures(document.location.file, m_embeddedImages, context) {}

void FbxMaterialConverter::assignMaterials(const FbxObject& node, std::span<const std::string> uvSetNames, Mesh& mesh) {
    const std::vector<const FbxObject*> materials = node.findInputs("Material");
    for (MeshPart& part : mesh.parts) {
        if (part.material < 0) {
            continue;
        }
        const FbxObject* const object = materials[part.material];
        const bool hasPbrFactors = m_hasPbrFactors && object->getNumber(phongFactorsProperty, 0) == 0;
        std::vector<RetainedTexture> otherTextures;
        const formats::PhongMaterial source =
            MaterialReader(*object, uvSetNames, m_embeddedImages).read(hasPbrFactors, otherTextures);
        const std::array uvSets{source.textureMapping.uvSet,          source.opacityTexture.mapping.uvSet,
                                source.normalTexture.mapping.uvSet,   source.bumpTexture.mapping.uvSet,
                                source.emissiveTexture.mapping.uvSet, source.roughnessTexture.mapping.uvSet,
                                source.metallicTexture.mapping.uvSet};
        const auto [entry, isNew] =
            m_indexOfMaterial.try_emplace({object, uvSets}, static_cast<int>(m_model.materials.size()));
        if (isNew) {
            Material& material = m_model.materials.emplace_back(m_textures.convertMaterial(source));
            // Exporters write CullingOff for every node, so that value does not identify a double-sided material.
            material.isDoubleSided = object->getNumber(doubleSidedProperty, 0) != 0;
            std::shared_ptr<MaterialData> data = readMaterialData(*object, hasPbrFactors);
            retainTextures(source, std::move(otherTextures), m_textures, *data);
            material.formatData = std::move(data);
        }
        part.material = entry->second;
    }
}

void FbxMaterialConverter::finish() && {
    m_model.unreadFeatures.insert_range(m_textures.unreadFeatures());
    // The format data of the materials retains and counts these.
    m_model.unreadFeatures.erase("missing texture");
    m_model.textures = std::move(m_textures).finish();
}

}  // namespace rigtailor::fbx
