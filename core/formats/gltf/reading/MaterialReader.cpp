#include "core/formats/gltf/reading/MaterialReader.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <set>

namespace rigtailor::gltf {
namespace {

std::string getImageName(const json& image, const std::string& uri, size_t index) {
    if (std::string name = getString(image, {"name"}); !name.empty()) {
        return name;
    }
    const bool isFile = !uri.empty() && !uri.starts_with("data:");
    return isFile ? formatPath(parseFileReference(uri).stem()) : std::format("image_{}", index);
}

/// Copies the images out of the buffers if they are the smaller part, so that the model does not keep the buffers
/// allocated. The copy takes less memory than the vertex data that an export adds.
void detachEmbeddedImages(Document& document) {
    std::set<int> views;
    size_t byteCount = 0;
    for (const json& image : listItems(*document.root, {"images"})) {
        if (const int view = getInteger(image, {"bufferView"}); view >= 0 && views.insert(view).second) {
            byteCount += document.views[view].bytes.size();
        }
    }
    if (2 * byteCount >= document.totalBytes) {
        return;
    }
    for (const int view : views) {
        document.views[view].bytes = SharedBytes(std::string(document.views[view].bytes.view()));
    }
}

/// Returns the file name of each image, or its name if it is embedded.
std::vector<std::string> readImages(Document& document, SourceFile& file, Diagnostics& diagnostics) {
    detachEmbeddedImages(document);
    std::vector<std::string> fileNames;
    filterPath(*document.root, "images/[]", [&](json& image) {
        const std::string uri = getString(image, {"uri"});
        image.erase("uri");
        Texture& texture = file.images.emplace_back(getImageName(image, uri, fileNames.size()));
        const std::string fileName = getUriFileName(uri);
        fileNames.push_back(fileName.empty() ? texture.name : fileName);
        const int view = getInteger(image, {"bufferView"});
        const auto bytes =
            view >= 0 ? std::optional(document.views[view].bytes) : document.uris.readImage(uri, diagnostics);
        if (!bytes && bytes.error().code == "file.missing" && !fileName.empty()) {
            file.missingImageUris.emplace(static_cast<int>(file.images.size()) - 1, toContainedUri(uri));
        }
        if (bytes && (!*bytes || !(*bytes)->empty())) {
            texture.bytes = bytes->value_or(SharedBytes());
        } else {
            diagnostics.push_back(makeWarning("gltf.missing-texture", document.location,
                                              "The image of the texture '{}' could not be loaded. {}", texture.name,
                                              bytes ? "Its image is empty: save it again." : bytes.error().message));
        }
        return true;
    });
    return fileNames;
}

/// Prefers an image that is loaded, and then the formats that can be decoded.
int selectTextureImage(const json& texture, std::span<const Texture> images) {
    int selected = getInteger(texture, {"source"});
    for (const char* name : {"EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"}) {
        const int image = getIndex(texture, {"extensions", name, "source"}, images.size());
        selected = image >= 0 && (selected < 0 || images[selected].bytes.empty()) ? image : selected;
    }
    return selected;
}

/// Returns a slot whose `texture` is an index into the textures of `root`, or -1.
TextureSlot readSlot(const json& root, int texture, const json& reference) {
    const json& sampler = findItem(root, {"samplers"}, getInteger(findItem(root, {"textures"}, texture), {"sampler"}));
    const auto readWrap = [&](const char* key) {
        const int code = getInteger(sampler, {key});
        return code == 33071 ? TextureWrap::Clamp : code == 33648 ? TextureWrap::Mirror : TextureWrap::Repeat;
    };
    const json& transform = findMember(reference, {"extensions", "KHR_texture_transform"});
    return {std::max(texture, -1),
            {.uvSet = std::max(getInteger(transform, {"texCoord"}, getInteger(reference, {"texCoord"})), 0),
             .offset = getVector(transform, {"offset"}, Vector2f(0, 0)),
             .scale = getVector(transform, {"scale"}, Vector2f(1, 1)),
             .rotation = getFloat(transform, {"rotation"}, 0),
             .wrapU = readWrap("wrapS"),
             .wrapV = readWrap("wrapT")}};
}

TextureSlot readSlot(const json& root, const json& owner, const char* key) {
    return readSlot(root, getInteger(owner, {key, "index"}), findMember(owner, {key}));
}

ToonShading readMtoon1(const json& root, const json& mtoon) {
    // A width in screen coordinates is a fraction of the screen's height, which is about a meter for a portrait.
    const bool hasOutline = getString(mtoon, {"outlineWidthMode"}, "none") != "none";
    return {.shadeColor = getVector(mtoon, {"shadeColorFactor"}, Vector3f(1, 1, 1)),
            .shadeTexture = readSlot(root, mtoon, "shadeMultiplyTexture"),
            .shadingShift = getFloat(mtoon, {"shadingShiftFactor"}, 0),
            .toony = getFloat(mtoon, {"shadingToonyFactor"}, 0.9F),
            .sphereTexture = readSlot(root, mtoon, "matcapTexture"),
            .sphereColor = getVector(mtoon, {"matcapFactor"}, Vector3f(1, 1, 1)),
            .outlineWidth = hasOutline ? getFloat(mtoon, {"outlineWidthFactor"}, 0) : 0,
            .outlineColor = getVector(mtoon, {"outlineColorFactor"}, Vector3f(0, 0, 0))};
}

ToonShading readMtoon0(const json& root, const json& properties, const TextureMapping& baseMapping) {
    const auto readColor = [&](const char* key, const Vector3f& fallback) -> Vector3f {
        return getVector(properties, {"vectorProperties", key}, fallback).unaryExpr([](float srgb) {
            srgb = std::clamp(srgb, 0.0F, 1.0F);
            return srgb <= 0.04045F ? srgb / 12.92F : std::pow((srgb + 0.055F) / 1.055F, 2.4F);
        });
    };
    const json& numbers = findMember(properties, {"floatProperties"});
    // MToon 0 blends from shade to lit while dot(normal, light) rises from `start` to `end`.
    const float start = std::clamp(getFloat(numbers, {"_ShadeShift"}, 0), -1.0F, 1.0F);
    const float end = std::lerp(1.0F, start, std::clamp(getFloat(numbers, {"_ShadeToony"}, 0.9F), 0.0F, 1.0F));
    const bool hasOutline = getFloat(numbers, {"_OutlineWidthMode"}, 0) > 0;
    return {.shadeColor = readColor("_ShadeColor", {0.97F, 0.81F, 0.86F}),
            .shadeTexture = {std::max(getInteger(properties, {"textureProperties", "_ShadeTexture"}), -1), baseMapping},
            .shadingShift = -(start + end) / 2,
            .toony = 1 - (end - start) / 2,
            .sphereTexture = readSlot(root, getInteger(properties, {"textureProperties", "_SphereAdd"}), json()),
            .outlineWidth = hasOutline ? getFloat(numbers, {"_OutlineWidth"}, 0) / 100 : 0,
            .outlineColor = readColor("_OutlineColor", {0, 0, 0})};
}

Material parseMaterial(const json& root, int index) {
    const json& source = findItem(root, {"materials"}, index);
    const json& surface = findMember(source, {"pbrMetallicRoughness"});
    const json& extensions = findMember(source, {"extensions"});
    const json& glossy = findMember(extensions, {"KHR_materials_pbrSpecularGlossiness"});
    const bool isGlossy = !glossy.is_null();
    const TextureSlot base =
        readSlot(root, isGlossy ? glossy : surface, isGlossy ? "diffuseTexture" : "baseColorTexture");
    const std::string name = getString(source, {"name"});
    const std::string alphaMode = getString(source, {"alphaMode"});
    Material material{.name = name.empty() ? std::format("material_{}", index) : name,
                      .baseColor = getVector(isGlossy ? glossy : surface,
                                             {isGlossy ? "diffuseFactor" : "baseColorFactor"}, Vector4f(1, 1, 1, 1)),
                      .texture = base.texture,
                      .alphaMode = alphaMode == "MASK"    ? AlphaMode::Mask
                                   : alphaMode == "BLEND" ? AlphaMode::Blend
                                                          : AlphaMode::Opaque,
                      .alphaCutoff = getFloat(source, {"alphaCutoff"}, 0.5F),
                      .isDoubleSided = getBoolean(source, {"doubleSided"}),
                      .textureMapping = base.mapping,
                      .normalTexture = readSlot(root, source, "normalTexture"),
                      .normalScale = getFloat(source, {"normalTexture", "scale"}, 1),
                      .emissiveColor = getVector(source, {"emissiveFactor"}, Vector3f(0, 0, 0)) *
                                       getFloat(extensions, {"KHR_materials_emissive_strength", "emissiveStrength"}, 1),
                      .emissiveTexture = readSlot(root, source, "emissiveTexture"),
                      .metallic = isGlossy ? 0 : getFloat(surface, {"metallicFactor"}, 1),
                      .roughness = getFloat(surface, {"roughnessFactor"}, 1),
                      .metallicRoughnessTexture = readSlot(root, surface, "metallicRoughnessTexture"),
                      .occlusionTexture = readSlot(root, source, "occlusionTexture"),
                      .isUnlit = extensions.contains("KHR_materials_unlit")};
    const json& properties = findItem(root, {"extensions", "VRM", "materialProperties"}, index);
    if (const json& mtoon = findMember(extensions, {"VRMC_materials_mtoon"}); !mtoon.is_null()) {
        material.toon = readMtoon1(root, mtoon);
    } else if (getString(properties, {"shader"}) == "VRM/MToon") {
        material.toon = readMtoon0(root, properties, base.mapping);
    }
    return material;
}

}  // namespace

void readMaterials(Document& document, const std::shared_ptr<SourceFile>& file, Diagnostics& diagnostics,
                   Model& model) {
    const json& root = *document.root;
    const std::vector<std::string> fileNames = readImages(document, *file, diagnostics);
    for (const json& texture : listItems(root, {"textures"})) {
        file->imageOfTexture.push_back(selectTextureImage(texture, file->images));
    }
    std::map<std::pair<const char*, size_t>, int> textureOfBytes;
    for (int index = 0; index < std::ssize(listItems(root, {"materials"})); ++index) {
        Material& material = model.materials.emplace_back(file->materials.emplace_back(parseMaterial(root, index)));
        const auto formatData = createSource(file, findItem(root, {"materials"}, index), index);
        material.formatData = formatData;
        for (int* texture : listTextureIndices(material)) {
            const int source = std::exchange(*texture, -1);
            const int image =
                source >= 0 && source < std::ssize(file->imageOfTexture) ? file->imageOfTexture[source] : -1;
            if (image < 0 && source >= 0) {
                diagnostics.push_back(makeWarning("gltf.missing-texture", document.location,
                                                  "A texture of '{}' is omitted. Export its image as PNG or JPEG.",
                                                  material.name));
            }
            if (image >= 0 && texture == &material.texture) {
                material.textureFileName = fileNames[image];
            }
            if (const std::string_view bytes = image >= 0 ? file->images[image].bytes.view() : ""; !bytes.empty()) {
                const auto [entry, isNew] =
                    textureOfBytes.try_emplace({bytes.data(), bytes.size()}, model.textures.size());
                *texture = entry->second;
                if (isNew) {
                    model.textures.push_back(file->images[image]);
                }
            } else if (source >= 0 && (texture != &material.texture || image < 0)) {
                // A material stores the name of a missing image only for its base color.
                ++formatData->features["missing texture"];
            }
        }
        // Without its map, the whole surface would emit light. A glTF export keeps the factor of the definition.
        if (Material& original = file->materials.back();
            original.emissiveTexture.texture >= 0 && material.emissiveTexture.texture < 0) {
            original.emissiveColor.setZero();
            material.emissiveColor.setZero();
        }
    }
    if (const size_t count = std::ranges::count_if(model.textures, isKtx2, &Texture::bytes); count > 0) {
        diagnostics.push_back(makeWarning("gltf.ktx2-texture", document.location,
                                          "KTX2 cannot be decoded, so the model is shown and ported without {}. A glTF "
                                          "export copies the images. Export them as PNG or JPEG for other uses.",
                                          formatCount(count, "texture")));
    }
}

bool isKtx2(std::string_view bytes) {
    return bytes.starts_with("\xABKTX 20\xBB");
}

}  // namespace rigtailor::gltf
