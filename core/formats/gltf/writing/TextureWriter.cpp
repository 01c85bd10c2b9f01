#include "core/formats/gltf/writing/TextureWriter.h"

#include "core/base/Parallel.h"
#include "core/formats/gltf/reading/MaterialReader.h"
#include "core/formats/image/Image.h"

#include <nlohmann/json.hpp>

#include <new>

namespace rigtailor::gltf {
namespace {

ImageKey getImageKey(std::string_view bytes) {
    return {bytes.data(), bytes.size()};
}

/// Returns an empty string for a format that glTF and its extensions do not define.
std::string_view detectMimeType(std::string_view bytes) {
    constexpr std::tuple<size_t, std::string_view, std::string_view> signatures[] = {
        {0, "\x89PNG\r\n\x1A\n", "image/png"},
        {0, "\xFF\xD8\xFF", "image/jpeg"},
        {8, "WEBP", "image/webp"},
        {4, "ftypavi", "image/avif"},
        {0, "DDS ", "image/vnd-ms.dds"}};
    for (const auto& [offset, signature, mimeType] : signatures) {
        if (bytes.size() > offset && bytes.substr(offset).starts_with(signature)) {
            return mimeType;
        }
    }
    return isKtx2(bytes) ? "image/ktx2" : "";
}

bool isCoreImage(std::string_view bytes) {
    return detectMimeType(bytes) == "image/png" || detectMimeType(bytes) == "image/jpeg";
}

Result<SharedBytes> convertToPng(std::string_view bytes) {
    const Result<image::Image> decoded = image::decodeImage(bytes);
    if (!decoded && decoded.error().code == image::imageOutOfMemoryCode) {
        throw std::bad_alloc();
    }
    RT_CHECK(decoded);
    return SharedBytes(image::encodePng(*decoded));
}

/// With `needsCoreFormat`, an image that is neither PNG nor JPEG is converted. `definition` supplies other members.
int writeImage(OutputDocument& output, const Texture& texture, bool needsCoreFormat, json definition) {
    const ImageKey key = getImageKey(texture.bytes);
    const bool isConverted = !isCoreImage(texture.bytes) && (needsCoreFormat || detectMimeType(texture.bytes).empty());
    const auto [written, isNew] = output.writtenImages.try_emplace({key, isConverted}, -1);
    if (!isNew || texture.bytes.empty()) {
        return written->second;
    }
    if (isConverted && !output.convertedImages.contains(key)) {
        output.convertedImages.emplace(key, convertToPng(texture.bytes));
    }
    const Result<SharedBytes> bytes = isConverted ? output.convertedImages.at(key) : texture.bytes;
    if (!bytes) {
        output.report.diagnostics.push_back(makeWarning("gltf.texture-not-written", output.location,
                                                        "The texture '{}' is omitted. {}", texture.name,
                                                        bytes.error().message));
        return -1;
    }
    definition["name"] = texture.name;
    definition["mimeType"] = detectMimeType(*bytes);
    definition["bufferView"] = output.buffer.addImageView(*bytes);
    written->second = output.appendObject({}, "images", std::move(definition));
    return written->second;
}

int writeSourceImage(OutputDocument& output, const SourceFile& file, int image, bool needsCoreFormat) {
    if (image < 0 || image >= std::ssize(file.images)) {
        return -1;
    }
    json definition = output.copyDefinition(file, findItem(*file.root, {"images"}, image));
    const auto missing = file.missingImageUris.find(image);
    // VRM applications load no external file, so a new avatar gets no reference to one.
    if (missing == file.missingImageUris.end() ||
        (output.vrmVersion != VrmVersion::None && output.vrmVersion != file.vrmVersion)) {
        return writeImage(output, file.images[image], needsCoreFormat, std::move(definition));
    }
    const auto [written, isNew] = output.writtenMissingImages.try_emplace({&file, image}, -1);
    if (isNew) {
        definition.erase("bufferView");
        definition["uri"] = missing->second;
        written->second = output.appendObject({}, "images", std::move(definition));
    }
    return written->second;
}

int toWrapCode(TextureWrap wrap) {
    return wrap == TextureWrap::Clamp ? 33071 : wrap == TextureWrap::Mirror ? 33648 : 10497;
}

}  // namespace

void convertTextures(OutputDocument& output) {
    std::map<ImageKey, std::string_view> uniqueImages;
    for (Material material : output.model.materials) {
        if (output.vrmVersion != VrmVersion::Vrm1) {
            material.toon.reset();
        } else if (material.toon) {
            material.toon->rampTexture = {};
        }
        for (const int* texture : listTextureIndices(material)) {
            const std::string_view bytes = *texture >= 0 ? output.model.textures[*texture].bytes.view() : "";
            if (!bytes.empty() && findSource(material.formatData) == nullptr && !isCoreImage(bytes) && !isKtx2(bytes)) {
                uniqueImages.emplace(getImageKey(bytes), bytes);
            }
        }
    }
    const auto images = uniqueImages | std::views::values | std::ranges::to<std::vector>();
    std::vector<Result<SharedBytes>> converted(images.size());
    std::ignore = runInParallel(images.size(), [&](size_t index) {
        converted[index] = convertToPng(images[index]);
        return Status();
    });
    for (size_t index = 0; index < images.size(); ++index) {
        output.convertedImages.emplace(getImageKey(images[index]), std::move(converted[index]));
    }
}

int copySourceImage(OutputDocument& output, const SourceFile& file, int image) {
    return writeSourceImage(output, file, image, true);
}

void copyUnusedTextureData(OutputDocument& output, const SourceFile& file) {
    for (const int texture : file.unused.textures) {
        output.countDropped("unused texture", output.resolveReference(file, ObjectKind::Texture, texture) < 0 ? 1 : 0);
    }
    for (const int image : file.unused.images) {
        output.countDropped("unused image", writeSourceImage(output, file, image, false) < 0 ? 1 : 0);
    }
    for (const int sampler : file.unused.samplers) {
        output.resolveReference(file, ObjectKind::Sampler, sampler);
    }
}

int copySourceTexture(OutputDocument& output, const SourceFile& file, int texture) {
    json copy = output.copyDefinition(file, findItem(*file.root, {"textures"}, texture));
    bool hasImage = false;
    const auto remapImage = [&](json& source, bool needsCoreFormat) {
        const int image = writeSourceImage(output, file, getInteger(source, {}), needsCoreFormat);
        source = image;
        hasImage = hasImage || image >= 0;
        return image >= 0;
    };
    filterPath(copy, "source", [&](json& source) { return remapImage(source, true); });
    filterPath(copy, "extensions/{}", [&](json& extension) {
        return getInteger(extension, {"source"}) < 0 || remapImage(extension["source"], false);
    });
    if (!hasImage) {
        return -1;
    }
    filterPath(copy, "sampler", [&](json& sampler) {
        const int index = output.resolveReference(file, ObjectKind::Sampler, getInteger(sampler, {}));
        sampler = index;
        return index >= 0;
    });
    return output.appendObject({}, "textures", std::move(copy));
}

int writeTexture(OutputDocument& output, const TextureSlot& slot) {
    const Texture& texture = output.model.textures[slot.texture];
    const TextureMapping& mapping = slot.mapping;
    const auto [written, isNew] =
        output.writtenTextures.try_emplace({getImageKey(texture.bytes), mapping.wrapU, mapping.wrapV}, -1);
    const bool isBasis = isKtx2(texture.bytes);
    if (const int image = isNew ? writeImage(output, texture, !isBasis, json::object()) : -1; image >= 0) {
        json definition;
        (isBasis ? ensureObject(definition, {"extensions", "KHR_texture_basisu"}) : definition)["source"] = image;
        if (mapping.wrapU != TextureWrap::Repeat || mapping.wrapV != TextureWrap::Repeat) {
            definition["sampler"] = output.appendObject(
                {}, "samplers", {{"wrapS", toWrapCode(mapping.wrapU)}, {"wrapT", toWrapCode(mapping.wrapV)}});
        }
        written->second = output.appendObject({}, "textures", std::move(definition));
    }
    return written->second;
}

bool hasSourceImage(const Model& model, const TextureSlot& slot, const SourceFile& file,
                    const TextureSlot& sourceSlot) {
    const int texture = sourceSlot.texture;
    const int image = texture >= 0 && texture < std::ssize(file.imageOfTexture) ? file.imageOfTexture[texture] : -1;
    if (image < 0 || file.images[image].bytes.empty()) {
        return slot.texture < 0;
    }
    return slot.texture >= 0 &&
           getImageKey(model.textures[slot.texture].bytes) == getImageKey(file.images[image].bytes);
}

}  // namespace rigtailor::gltf
