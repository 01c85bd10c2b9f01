#include "core/formats/common/TextureSearch.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/common/TextureConversion.h"
#include "core/formats/image/Image.h"

namespace rigtailor::formats {
namespace {

/// Clamps the components of `color` to [0, `maximum`], with NaN as 0.
Vector3f clampColor(const Vector3f& color, float maximum) {
    return (color.array() > 0).select(color.cwiseMin(maximum), 0);
}

}  // namespace

std::vector<fs::path> listFallbackDirectories(const fs::path& modelFile) {
    return {modelFile.parent_path(), fs::path(modelFile).replace_extension(".fbm"),
            modelFile.parent_path() / "textures"};
}

TextureSearch::TextureSearch(fs::path modelFile, EmbeddedImages embedded, ReadContext& context)
    : m_modelFile(std::move(modelFile)), m_embedded(std::move(embedded)), m_context(context),
      m_scope(m_modelFile, context.files), m_stemIndex(m_modelFile, context.files) {}

Material TextureSearch::convertMaterial(const PhongMaterial& source) {
    Material material{.name = source.name};
    convertBaseColor(source, material);
    convertMetallicRoughness(source, material);
    material.normalTexture = convertNormalTexture(source);
    const bool hasNormalReference = !source.normalTexture.fileName.empty() || !source.bumpTexture.fileName.empty();
    if (hasNormalReference && std::isfinite(source.normalScale)) {
        material.normalScale = source.normalScale;
    }
    material.emissiveTexture = {findTexture(source.emissiveTexture.fileName), source.emissiveTexture.mapping};
    // Without its texture, the whole surface would glow.
    if (source.emissiveTexture.fileName.empty() || material.emissiveTexture.texture >= 0) {
        material.emissiveColor = clampColor(source.emissiveColor, 1e6F);
    }
    // A material stores the name of a missing image only for its base color.
    for (const auto* reference : {&source.normalTexture, &source.bumpTexture, &source.emissiveTexture,
                                  &source.opacityTexture, &source.roughnessTexture, &source.metallicTexture}) {
        if (!reference->fileName.empty() && findImage(reference->fileName) == nullptr) {
            ++m_unreadFeatures["missing texture"];
        }
    }
    for (const auto& [feature, count] : source.unreadFeatures) {
        m_unreadFeatures[feature] += count;
    }
    return material;
}

void TextureSearch::convertBaseColor(const PhongMaterial& source, Material& material) {
    LoadedImage* const color = findImage(source.textureReference);
    const LoadedImage* const opacity = findImage(source.opacityTexture.fileName);
    LoadedImage* merged = nullptr;
    if (opacity != nullptr && opacity != color) {
        const bool isAligned = color == nullptr || source.textureMapping == source.opacityTexture.mapping;
        merged = isAligned ? mergeOpacity(color, *opacity) : nullptr;
        if (merged == nullptr) {
            ++m_unreadFeatures["opacity map"];
        }
    } else if (opacity != nullptr) {
        // The image is its own merge result, which is decoded once for all materials.
        if (m_mergedImages.try_emplace({color, color}, color).second) {
            color->isTranslucent = isTranslucentImage(color->texture.bytes);
        }
        merged = color;
    }
    material.texture = addTexture(merged != nullptr ? merged : color);
    material.textureMapping =
        color == nullptr && merged != nullptr ? source.opacityTexture.mapping : source.textureMapping;
    material.textureFileName = formatPath(parseFileReference(source.textureReference).filename());
    // In the tools that write these formats, a texture replaces the diffuse color, which they leave black or gray.
    if (color == nullptr) {
        material.baseColor.head<3>() = clampColor(source.diffuseColor, 1);
    } else {
        material.untexturedColor = clampColor(source.diffuseColor, 1);
    }
    // Some exporters invert transparency, so an opacity near 0 is treated as opaque.
    if (source.opacity > 0.001F && source.opacity < 0.999F) {
        material.baseColor.w() = source.opacity;
        material.alphaMode = AlphaMode::Blend;
    } else if (merged != nullptr && merged->isTranslucent) {
        material.alphaMode = AlphaMode::Blend;
    } else if (material.texture >= 0 && (source.hasOpacityTexture || !source.opacityTexture.fileName.empty())) {
        material.alphaMode = AlphaMode::Mask;
    }
}

TextureSearch::LoadedImage* TextureSearch::mergeOpacity(const LoadedImage* color, const LoadedImage& opacity) {
    const auto [entry, isNew] = m_mergedImages.try_emplace({color, &opacity});
    if (isNew) {
        if (auto merged =
                mergeOpacityImage(color != nullptr ? color->texture.bytes.view() : "", opacity.texture.bytes)) {
            const fs::path name = parsePath((color != nullptr ? *color : opacity).texture.name).stem();
            entry->second = &m_images.emplace_back(Texture{formatPath(name) + "_alpha.png", std::move(merged->png)});
            entry->second->isTranslucent = merged->isTranslucent;
        }
    }
    return entry->second;
}

void TextureSearch::convertMetallicRoughness(const PhongMaterial& source, Material& material) {
    material.roughness = source.roughness;
    material.metallic = source.metallic;
    const LoadedImage* const roughness = findImage(source.roughnessTexture.fileName);
    const LoadedImage* metallic = findImage(source.metallicTexture.fileName);
    if (roughness != nullptr && metallic != nullptr &&
        source.roughnessTexture.mapping != source.metallicTexture.mapping) {
        ++m_unreadFeatures["metallic map"];
        metallic = nullptr;
    }
    if (roughness == nullptr && metallic == nullptr) {
        return;
    }
    const auto [entry, isNew] = m_metallicRoughnessImages.try_emplace({roughness, metallic});
    if (isNew) {
        const auto getBytes = [](const LoadedImage* loaded) {
            return loaded != nullptr ? loaded->texture.bytes.view() : std::string_view();
        };
        if (auto png = mergeMetallicRoughnessImages(getBytes(roughness), getBytes(metallic))) {
            const fs::path name = parsePath((roughness != nullptr ? roughness : metallic)->texture.name).stem();
            entry->second = &m_images.emplace_back(Texture{formatPath(name) + "_packed.png", *std::move(png)});
        }
    }
    if (entry->second == nullptr) {
        ++m_unreadFeatures["metallic-roughness map"];
        return;
    }
    material.metallicRoughnessTexture = {
        addTexture(entry->second), (roughness != nullptr ? source.roughnessTexture : source.metallicTexture).mapping};
    material.roughness = roughness != nullptr ? 1 : source.roughness;
    material.metallic = metallic != nullptr ? 1 : source.metallic;
}

TextureSlot TextureSearch::convertNormalTexture(const PhongMaterial& source) {
    const std::string& bumpFileName = source.bumpTexture.fileName;
    if (!source.normalTexture.fileName.empty()) {
        if (bumpFileName != source.normalTexture.fileName && hasImage(bumpFileName)) {
            ++m_unreadFeatures["bump map"];
        }
        return {findTexture(source.normalTexture.fileName), source.normalTexture.mapping};
    }
    LoadedImage* const bump = findImage(bumpFileName);
    if (bump == nullptr) {
        return {};
    }
    if (!bump->isNormalMap) {
        bump->isNormalMap = isNormalMapImage(bump->texture.bytes);
    }
    if (!*bump->isNormalMap) {
        ++m_unreadFeatures["bump map"];
        return {};
    }
    return {addTexture(bump), source.bumpTexture.mapping};
}

int TextureSearch::findTexture(const std::string& reference) {
    return addTexture(findImage(reference));
}

SharedBytes TextureSearch::loadOptionalImage(const std::string& reference) {
    const auto [entry, isNew] = m_optionalImages.try_emplace(reference);
    if (isNew) {
        if (const LoadedImage* found = searchImage(reference, formatPath(parseFileReference(reference).filename()))) {
            entry->second = found->texture.bytes;
        }
    }
    return entry->second;
}

TextureSearch::LoadedImage* TextureSearch::findImage(const std::string& reference) {
    const auto [entry, isNew] = m_imageOfReference.try_emplace(reference);
    if (isNew && !reference.empty()) {
        const std::string name = formatPath(parseFileReference(reference).filename());
        const size_t skippedCount = m_scope.skippedTextureCount();
        entry->second = searchImage(reference, name);
        if (entry->second == nullptr && m_scope.skippedTextureCount() == skippedCount) {
            m_missing.push_back(name);
        }
    }
    return entry->second;
}

TextureSearch::LoadedImage* TextureSearch::searchImage(const std::string& reference, const std::string& name) {
    if (const auto found = m_embedded.find(reference); found != m_embedded.end() && image::isImage(found->second)) {
        return &m_images.emplace_back(Texture{name, std::string(found->second)});
    }
    std::vector<fs::path> directories = listFallbackDirectories(m_modelFile);
    directories.push_back(m_modelFile.parent_path() / ".." / "textures");
    directories.append_range(m_context.files.textureDirectories());
    std::vector<fs::path> candidates = m_scope.listCandidates(reference, directories);
    candidates.append_range(m_stemIndex.findImagesByStem(parseFileReference(reference), candidates));
    return loadFirstFile(std::move(candidates), name);
}

TextureSearch::LoadedImage* TextureSearch::loadFirstFile(std::vector<fs::path> candidates, const std::string& name) {
    while (const auto file = m_scope.locateTexture(candidates, m_context.diagnostics)) {
        const auto [entry, isNew] = m_imageOfFile.try_emplace(*file);
        if (isNew) {
            if (auto bytes = m_context.files.read(*file); bytes && image::isImage(*bytes)) {
                entry->second = &m_images.emplace_back(Texture{name, *std::move(bytes)});
            }
        }
        if (entry->second != nullptr) {
            return entry->second;
        }
        std::erase_if(candidates, [&](const auto& candidate) { return m_context.files.findFile(candidate) == file; });
    }
    return nullptr;
}

int TextureSearch::addTexture(LoadedImage* image) {
    if (image == nullptr) {
        return -1;
    }
    if (image->index < 0) {
        image->index = static_cast<int>(m_textures.size());
        m_textures.push_back(image->texture);
    }
    return image->index;
}

std::vector<Texture> TextureSearch::finish() && {
    if (!m_missing.empty()) {
        m_context.diagnostics.push_back(
            makeWarning("import.missing-texture", {m_modelFile},
                        "Found no readable image for {}: {}. Put each in the model's "
                        "directory or a 'textures' directory, as PNG, JPEG, TGA, BMP, PSD, TIFF or WebP.",
                        formatCount(m_missing.size(), "texture"), formatList(m_missing)));
    }
    return std::move(m_textures);
}

}  // namespace rigtailor::formats
