#include "core/formats/fbx_writer/MaterialWriter.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx_writer/ImageFiles.h"
#include "core/formats/fbx_writer/NodeWriter.h"

#include <algorithm>
#include <set>

namespace rigtailor::fbx::writer {
namespace {

/// The lowest factor that has no visible effect on an 8-bit texture.
constexpr float minNeutralFactor = 0.995F;

struct VideoReference {
    ObjectId id = 0;  ///< 0 if the image is not in the file.
    std::string relativePath;
};

/// The objects that the textures of a material refer to.
struct TextureSources {
    std::span<const VideoReference> videos;
    int roughnessVideo = -1;  ///< An index into `videos`, or -1.
    int metallicVideo = -1;
    std::vector<const Mesh*> meshes;  ///< Those that use the material.
};

/// Returns the name of `uvSet` in `meshes`. If they name their first sets differently, "default" selects that set.
std::string findSharedUvSetName(std::span<const Mesh* const> meshes, int uvSet) {
    const std::string name = meshes.empty() ? getUvSetName(Mesh(), uvSet) : getUvSetName(*meshes[0], uvSet);
    const bool isShared =
        std::ranges::all_of(meshes, [&](const Mesh* mesh) { return getUvSetName(*mesh, uvSet) == name; });
    return isShared || uvSet > 0 ? name : std::string("default");
}

std::span<const RetainedTexture> listRetainedTextures(const Material& material) {
    const auto* data = dynamic_cast<const MaterialData*>(material.formatData.get());
    return data != nullptr ? std::span<const RetainedTexture>(data->textures) : std::span<const RetainedTexture>();
}

std::string_view getFileName(std::string_view relativePath) {
    return relativePath.substr(relativePath.rfind('/') + 1);
}

/// Writes a Video object. If `bytes` is empty, it only names the file.
VideoReference writeVideo(SceneEncoder& scene, const std::string& relativePath, const SharedBytes& bytes) {
    const ObjectId id = scene.beginObject("Video", "Video", getFileName(relativePath), "Clip");
    scene.writeRecord("Type", "Clip");
    scene.beginRecord("Properties70");
    scene.writeRecord("P", "Path", "KString", "XRefUrl", "", relativePath);
    scene.endRecord();
    scene.writeRecord("UseMipMap", 0);
    scene.writeRecord("Filename", relativePath);
    scene.writeRecord("RelativeFilename", relativePath);
    if (!bytes.empty()) {
        scene.writeRecord("Content", bytes);
    }
    scene.endRecord();
    return {id, relativePath};
}

ObjectId writeTexture(SceneEncoder& scene, std::string_view name, const VideoReference& video,
                      const TextureMapping& mapping, std::string_view uvSetName) {
    // The V axis of FBX points upward, so its origin is (0, 1) in the model's coordinates.
    const Vector2f origin = mapping.matrix() * Vector2f(0, 1);
    const ObjectId id = scene.beginObject("Texture", "Texture", name, "");
    scene.writeRecord("Type", "TextureVideoClip");
    scene.writeRecord("Version", 202);
    scene.writeRecord("TextureName", std::string(name).append("\0\1Texture", 9));
    scene.beginRecord("Properties70");
    scene.writeText("UVSet", uvSetName);
    scene.writeBool("UseMaterial", true);
    scene.writeEnum("WrapModeU", mapping.wrapU == TextureWrap::Clamp ? 1 : 0);
    scene.writeEnum("WrapModeV", mapping.wrapV == TextureWrap::Clamp ? 1 : 0);
    if (mapping.hasTransform()) {
        scene.writeRecord("P", "Translation", "Vector", "", "A", origin.x(), 1 - origin.y(), 0.0);
        scene.writeRecord("P", "Rotation", "Vector", "", "A", 0.0, 0.0, toDegrees<double>(mapping.rotation));
        scene.writeRecord("P", "Scaling", "Vector", "", "A", mapping.scale.x(), mapping.scale.y(), 1.0);
    }
    scene.endRecord();
    scene.writeRecord("Media", std::string(getFileName(video.relativePath)).append("\0\1Video", 7));
    scene.writeRecord("FileName", video.relativePath);
    scene.writeRecord("RelativeFilename", video.relativePath);
    scene.endRecord();
    scene.connectObjects(video.id, id);
    return id;
}

/// Writes the ambient, specular and reflection properties. `source` is null unless the material was read from FBX. The
/// metallic and roughness factors are stored as Blender reads them.
void writeReflectionProperties(SceneEncoder& scene, const Material& material, const MaterialData* source,
                               bool hasMetallicMap) {
    std::map<std::string, Vector3f> colors{{"AmbientColor", Vector3f(Vector3f::Zero())}};
    std::map<std::string, double> factors{{"SpecularFactor", 0.25}};
    if (source != nullptr) {
        colors = source->phongColors;
        factors = source->phongFactors;
    }
    if (source == nullptr || source->hasPbrFactors) {
        const double shininess = 100.0 * (1 - material.roughness) * (1 - material.roughness);
        factors["Shininess"] = shininess;
        factors["ShininessExponent"] = shininess;
        // The factor of a metallic map is usually 1, which without the map would make the whole surface metallic.
        const bool isMapMissing = material.metallicRoughnessTexture.texture >= 0 && !hasMetallicMap;
        factors["ReflectionFactor"] = isMapMissing ? 0.0F : material.metallic;
    } else {
        scene.writeBool(phongFactorsProperty, true);
    }
    for (const auto& [name, color] : colors) {
        scene.writeColor(name, color);
    }
    for (const auto& [name, factor] : factors) {
        if (name == "Shininess") {
            scene.writeDouble(name, factor);
        } else {
            scene.writeNumber(name, factor);
        }
    }
}

ObjectId writePhongMaterial(SceneEncoder& scene, const Material& material, std::string_view name, bool hasMetallicMap) {
    const auto* source = dynamic_cast<const MaterialData*>(material.formatData.get());
    const double opacity = material.alphaMode == AlphaMode::Opaque ? 1.0F : material.baseColor.w();
    // A texture replaces the emissive color but not the factor, which must then hold the brightness.
    const float brightness = material.emissiveColor.maxCoeff();
    const bool hasEmissiveMap = material.emissiveTexture.texture >= 0 && brightness > 0;
    float emissiveFactor = hasEmissiveMap ? brightness : std::max(1.0F, brightness);
    if (source != nullptr && source->missingEmissiveMapFactor) {
        emissiveFactor = *source->missingEmissiveMapFactor;
    }
    const ObjectId id = scene.beginObject("Material", "Material", name, "");
    scene.writeRecord("Version", 102);
    scene.writeRecord("ShadingModel", std::string_view(source != nullptr && source->isLambert ? "lambert" : "phong"));
    scene.writeRecord("MultiLayer", 0);
    scene.beginRecord("Properties70");
    scene.writeColor("DiffuseColor", material.untexturedColor.value_or(Vector3f(material.baseColor.head<3>())));
    scene.writeNumber("DiffuseFactor", 1);
    scene.writeColor("EmissiveColor", material.emissiveColor / emissiveFactor);
    scene.writeNumber("EmissiveFactor", emissiveFactor);
    scene.writeColor("TransparentColor", Vector3f::Constant(opacity < 1 ? 1.0F : 0.0F));
    scene.writeNumber("TransparencyFactor", 1 - opacity);
    scene.writeDouble("Opacity", opacity);
    scene.writeDouble("BumpFactor", material.normalScale);
    writeReflectionProperties(scene, material, source, hasMetallicMap);
    if (material.isDoubleSided) {
        scene.writeBool(doubleSidedProperty, true);
    }
    if (source != nullptr) {
        writeCustomProperties(scene, source->customProperties);
    }
    scene.endRecord();
    scene.endRecord();
    return id;
}

void writeTextureSlots(SceneEncoder& scene, const Material& material, ObjectId materialId, std::string_view name,
                       const TextureSources& sources, FeatureCounts& dropped) {
    const std::span<const VideoReference> videos = sources.videos;
    const auto connectVideo = [&](std::string_view property, const VideoReference& video,
                                  const TextureMapping& mapping) {
        const ObjectId id = writeTexture(scene, std::format("{}_{}", name, property), video, mapping,
                                         findSharedUvSetName(sources.meshes, mapping.uvSet));
        scene.connectObjects(id, materialId, property);
    };
    const auto connectSlot = [&](std::string_view property, const TextureSlot& slot) {
        if (slot.texture < 0 || videos[slot.texture].id == 0) {
            return false;
        }
        connectVideo(property, videos[slot.texture], slot.mapping);
        if (slot.mapping.wrapU == TextureWrap::Mirror || slot.mapping.wrapV == TextureWrap::Mirror) {
            ++dropped["mirrored texture wrap"];
        }
        return true;
    };
    if (connectSlot("DiffuseColor", {material.texture, material.textureMapping})) {
        const bool isOpacityMapMissing = std::ranges::any_of(
            listRetainedTextures(material), [](const auto& texture) { return texture.property == "TransparentColor"; });
        if (material.alphaMode != AlphaMode::Opaque && !isOpacityMapMissing) {
            connectVideo("TransparentColor", videos[material.texture], material.textureMapping);
            if (material.baseColor.w() < minNeutralFactor) {
                ++dropped["opacity factor"];
            }
        }
        // In FBX a texture replaces the diffuse color instead of multiplying it.
        if (material.baseColor.head<3>().minCoeff() < minNeutralFactor) {
            ++dropped["texture tint"];
        }
    } else if (material.texture < 0 && !material.textureFileName.empty()) {
        // The name of a file that was not found lets an importer search for it.
        const VideoReference video = writeVideo(scene, makePortableFileName(material.textureFileName), {});
        connectVideo("DiffuseColor", video, material.textureMapping);
    }
    connectSlot("NormalMap", material.normalTexture);
    connectSlot("ShininessExponent", {sources.roughnessVideo, material.metallicRoughnessTexture.mapping});
    connectSlot("ReflectionFactor", {sources.metallicVideo, material.metallicRoughnessTexture.mapping});
    const Vector3f& emission = material.emissiveColor;
    if (emission.maxCoeff() <= 0) {
        // An importer would apply the map in full, although the material emits no light.
        if (material.emissiveTexture.texture >= 0) {
            ++dropped["emissive map"];
        }
    } else if (connectSlot("EmissiveColor", material.emissiveTexture) &&
               emission.minCoeff() < minNeutralFactor * emission.maxCoeff()) {
        ++dropped["texture tint"];
    }
}

void reportSkippedTexture(std::string_view name, const Diagnostic& cause, const fs::path& output, WriteReport& report) {
    ++report.dropped["texture"];
    report.diagnostics.push_back(makeWarning("fbx.texture-skipped", {output},
                                             "The texture '{}' could not be converted to PNG, so it is omitted. {}",
                                             name, cause.message));
}

/// Writes the textures that only the format data of materials has. Each image is embedded once.
class RetainedTextureWriter {
public:
    RetainedTextureWriter(SceneEncoder& scene, const fs::path& output, WriteReport& report)
        : m_scene(scene), m_output(output), m_report(report), m_directory(getImageDirectoryName(output)) {}

    /// Registers an image that is already in the file.
    void addVideo(const VideoReference& video, const SharedBytes& bytes) {
        m_videoOfImage.try_emplace(bytes.view(), video);
        m_lowerCasePaths.insert(toLowerCase(video.relativePath));
    }

    void writeTextures(const Material& material, ObjectId materialId, std::string_view name,
                       std::span<const Mesh* const> meshes) {
        for (const RetainedTexture& texture : listRetainedTextures(material)) {
            const ObjectId id =
                writeTexture(m_scene, std::format("{}_{}", name, texture.property), resolveVideo(texture),
                             texture.mapping, findSharedUvSetName(meshes, texture.mapping.uvSet));
            m_scene.connectObjects(id, materialId, texture.property);
        }
    }

private:
    VideoReference resolveVideo(const RetainedTexture& texture) {
        if (texture.bytes.empty()) {
            return writeVideo(m_scene, makePortableFileName(texture.fileName), {});
        }
        const auto [entry, isNew] = m_videoOfImage.try_emplace(texture.bytes.view());
        if (isNew) {
            entry->second = embedImage(texture);
        }
        return entry->second;
    }

    /// Writes only the reference if the image cannot be converted.
    VideoReference embedImage(const RetainedTexture& texture) {
        const Result<ImportableImage> converted = convertToImportableImage(texture.bytes);
        if (!converted) {
            reportSkippedTexture(texture.fileName, converted.error(), m_output, m_report);
            return writeVideo(m_scene, makePortableFileName(texture.fileName), {});
        }
        const std::string fileName = makeImageStem(texture.fileName).append(converted->extension);
        std::string path = std::format("{}/{}", m_directory, fileName);
        while (!m_lowerCasePaths.insert(toLowerCase(path)).second) {
            path = std::format("{}/{}_{}", m_directory, ++m_renamedCount, fileName);
        }
        return writeVideo(m_scene, path, converted->bytes);
    }

    SceneEncoder& m_scene;
    const fs::path& m_output;
    WriteReport& m_report;
    std::string m_directory;
    std::map<std::string_view, VideoReference> m_videoOfImage;
    std::set<std::string> m_lowerCasePaths;
    size_t m_renamedCount = 0;
};

bool needsDefaultMaterial(const Mesh& mesh) {
    const auto hasMaterial = [](const MeshPart& part) { return part.material >= 0; };
    return std::ranges::any_of(mesh.parts, hasMaterial) && !std::ranges::all_of(mesh.parts, hasMaterial);
}

}  // namespace

std::string getUvSetName(const Mesh& mesh, int uvSet) {
    if (const MeshData* data = findMeshData(mesh)) {
        const std::vector<std::string>& names = data->geometry->uvSetNames;
        if (uvSet >= 0 && uvSet < std::ssize(names) && !names[uvSet].empty()) {
            return toValidUtf8(names[uvSet]);
        }
    }
    return uvSet == 0 ? std::string("UVMap") : std::format("UVMap{}", uvSet);
}

std::vector<ObjectId> writeMaterials(SceneEncoder& scene, const Model& model, const fs::path& output,
                                     WriteReport& report) {
    std::vector<VideoReference> videos;
    RetainedTextureWriter retainedTextures(scene, output, report);
    const std::vector<ImageFile> files = prepareImageFiles(model, output);
    for (const ImageFile& file : files) {
        if (file.error) {
            reportSkippedTexture(file.textureName, *file.error, output, report);
        }
        videos.push_back(file.bytes.empty() ? VideoReference() : writeVideo(scene, file.relativePath, file.bytes));
        retainedTextures.addVideo(videos.back(), file.bytes);
    }
    std::vector<Material> materials = model.materials;
    for (Material& material : materials) {
        // Without its map, the whole surface would emit light.
        if (const int texture = material.emissiveTexture.texture; texture >= 0 && videos[texture].id == 0) {
            material.emissiveColor.setZero();
            material.emissiveTexture = {};
        }
    }
    if (std::ranges::any_of(model.meshes, needsDefaultMaterial)) {
        materials.push_back({.name = "Default"});
    }
    const std::vector<std::string> names = listObjectNames(materials, "Material");
    std::vector<TextureSources> sources(materials.size(), TextureSources{videos});
    for (const Mesh& mesh : model.meshes) {
        for (const MeshPart& part : mesh.parts) {
            if (part.material >= 0) {
                sources[part.material].meshes.push_back(&mesh);
            }
        }
    }
    const std::map<ChannelMap, size_t> channelMaps = indexChannelMaps(model);
    const auto findVideo = [&](const ChannelMap& map) {
        return map.texture >= 0 && videos[channelMaps.at(map)].id != 0 ? static_cast<int>(channelMaps.at(map)) : -1;
    };
    std::vector<ObjectId> ids;
    for (size_t index = 0; index < materials.size(); ++index) {
        const auto [roughnessMap, metallicMap] = listChannelMaps(materials[index]);
        sources[index].roughnessVideo = findVideo(roughnessMap);
        sources[index].metallicVideo = findVideo(metallicMap);
        ids.push_back(writePhongMaterial(scene, materials[index], names[index], sources[index].metallicVideo >= 0));
        writeTextureSlots(scene, materials[index], ids.back(), names[index], sources[index], report.dropped);
        retainedTextures.writeTextures(materials[index], ids.back(), names[index], sources[index].meshes);
    }
    return ids;
}

}  // namespace rigtailor::fbx::writer
