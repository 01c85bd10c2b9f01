#include "core/formats/fbx_writer/ImageFiles.h"

#include "core/base/Parallel.h"
#include "core/base/Paths.h"
#include "core/base/PortableNames.h"
#include "core/base/Text.h"
#include "core/formats/common/ExportNames.h"
#include "core/formats/image/Image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

namespace rigtailor::fbx::writer {
namespace {

/// Returns the extension of the image `bytes`, or an empty string if FBX importers cannot read its format.
std::string_view findImportableExtension(std::string_view bytes) {
    constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>({{"\x89PNG", ".png"},
                                                                                              {"\xFF\xD8\xFF", ".jpg"},
                                                                                              {"BM", ".bmp"},
                                                                                              {"II*", ".tif"},
                                                                                              {"MM", ".tif"},
                                                                                              {"8BPS", ".psd"},
                                                                                              {"DDS ", ".dds"},
                                                                                              {"RIFF", ""},
                                                                                              {"VTF", ""}});
    for (const auto& [signature, extension] : signatures) {
        if (bytes.starts_with(signature)) {
            return extension;
        }
    }
    // TGA has no signature.
    return image::isImage(bytes) ? std::string_view(".tga") : std::string_view();
}

void extractChannel(image::Image& decoded, const ChannelMap& map) {
    for (size_t pixel = 0; pixel < decoded.rgba.size(); pixel += 4) {
        const float value = static_cast<float>(decoded.rgba[pixel + map.channel]) * map.factor;
        std::fill_n(&decoded.rgba[pixel], 3, static_cast<std::uint8_t>(std::lround(value)));
        decoded.rgba[pixel + 3] = 255;
    }
}

}  // namespace

std::array<ChannelMap, 2> listChannelMaps(const Material& material) {
    const auto createMap = [&](size_t channel, float factor) {
        return ChannelMap{factor > 0 ? material.metallicRoughnessTexture.texture : -1, channel, std::min(factor, 1.0F)};
    };
    return {createMap(1, material.roughness), createMap(2, material.metallic)};
}

std::map<ChannelMap, size_t> indexChannelMaps(const Model& model) {
    std::map<ChannelMap, size_t> indices;
    for (const Material& material : model.materials) {
        for (const ChannelMap& map : listChannelMaps(material)) {
            if (map.texture >= 0) {
                indices.try_emplace(map, model.textures.size() + indices.size());
            }
        }
    }
    return indices;
}

std::string makePortableFileName(std::string_view name) {
    constexpr size_t maxNameBytes = 120;
    constexpr auto forbidden = std::to_array<std::string_view>({"<", ">", ":", "\"", "|", "?", "*"});
    name = name.substr(name.find_last_of("/\\") + 1);
    std::string result = formats::sanitizeExportName(name.substr(0, maxNameBytes), "Texture", forbidden);
    if (result.starts_with('.') || isDeviceName(std::string_view(result).substr(0, result.find('.')))) {
        result.insert(0, "_");
    }
    return result;
}

std::string makeImageStem(std::string_view name) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".psd", ".dds", ".tga", ".webp", ".vtf"});
    const size_t dot = name.rfind('.');
    const bool hasExtension = dot != std::string_view::npos &&
                              std::ranges::contains(extensions, std::string_view(toLowerCase(name.substr(dot))));
    return makePortableFileName(hasExtension ? name.substr(0, dot) : name);
}

Result<ImportableImage> convertToImportableImage(const SharedBytes& bytes, const ChannelMap* map) {
    if (const std::string_view extension = findImportableExtension(bytes.view());
        map == nullptr && !extension.empty()) {
        return ImportableImage{bytes, extension};
    }
    Result<image::Image> decoded = image::decodeImage(bytes.view());
    if (!decoded) {
        return decoded.error();
    }
    if (map != nullptr) {
        extractChannel(*decoded, *map);
    }
    return ImportableImage{SharedBytes(image::encodePng(*decoded)), ".png"};
}

std::string getImageDirectoryName(const fs::path& output) {
    return makePortableFileName(formatPath(output.stem())) + ".fbm";
}

std::vector<ImageFile> prepareImageFiles(const Model& model, const fs::path& output) {
    std::vector<bool> isUsed(model.textures.size());
    for (const Material& material : model.materials) {
        for (const int texture : {material.texture, material.normalTexture.texture, material.emissiveTexture.texture}) {
            if (texture >= 0) {
                isUsed[texture] = true;
            }
        }
    }
    const std::map<ChannelMap, size_t> channelMaps = indexChannelMaps(model);
    std::vector<const ChannelMap*> mapOfFile(model.textures.size() + channelMaps.size());
    for (const auto& [map, index] : channelMaps) {
        mapOfFile[index] = &map;
    }
    const auto getTexture = [&](size_t index) -> const Texture& {
        return model.textures[mapOfFile[index] != nullptr ? static_cast<size_t>(mapOfFile[index]->texture) : index];
    };
    // Names are compared in lower case, for case-insensitive file systems.
    std::vector<std::string> stems;
    std::vector<std::string> lowerStems;
    for (size_t index = 0; index < mapOfFile.size(); ++index) {
        stems.push_back(makeImageStem(getTexture(index).name));
        if (mapOfFile[index] != nullptr) {
            stems.back() += mapOfFile[index]->channel == 1 ? "_roughness" : "_metallic";
        }
        lowerStems.push_back(toLowerCase(stems.back()));
    }
    formats::deduplicateExportNames(lowerStems);
    const std::string directory = getImageDirectoryName(output);

    std::vector<ImageFile> files(mapOfFile.size());
    const Status status = runInParallel(files.size(), [&](size_t index) -> Status {
        const ChannelMap* const map = mapOfFile[index];
        if (map == nullptr && !isUsed[index]) {
            return {};
        }
        ImageFile& file = files[index];
        file.textureName = getTexture(index).name;
        const Result<ImportableImage> converted = convertToImportableImage(getTexture(index).bytes, map);
        if (converted) {
            file.bytes = converted->bytes;
            file.relativePath = std::format("{}/{}{}{}", directory, stems[index],
                                            lowerStems[index].substr(stems[index].size()), converted->extension);
        } else if (converted.error().code == image::imageOutOfMemoryCode) {
            return converted.error();
        } else {
            file.error = converted.error();
        }
        return {};
    });
    if (!status) {
        throw std::bad_alloc();
    }
    return files;
}

}  // namespace rigtailor::fbx::writer
