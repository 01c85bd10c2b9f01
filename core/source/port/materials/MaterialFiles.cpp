#include "core/source/port/materials/MaterialFiles.h"

#include "core/base/FileSource.h"
#include "core/base/Paths.h"
#include "core/formats/vmt/VmtWriter.h"
#include "core/source/port/PortNames.h"
#include "core/source/port/PortSettings.h"
#include "core/source/port/materials/TextureEncoder.h"
#include "core/source/port/materials/VmtMaterial.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {
namespace {

std::string getTextureSuffix(const std::string& parameter) {
    static const std::map<std::string, std::string> suffixes{{"$basetexture", ""},
                                                             {"$bumpmap", "_normal"},
                                                             {"$lightwarptexture", "_lightwarp"},
                                                             {"$phongexponenttexture", "_exponent"}};
    const auto found = suffixes.find(parameter);
    return found == suffixes.end() ? "_" + sanitizePortFileName(parameter) : found->second;
}

/// The distinct textures of a list of materials.
struct TextureTable {
    std::vector<TextureRequest> requests;
    std::vector<std::map<std::string, size_t>> indices;  ///< Per material, into `requests` by parameter.
};

TextureTable collectTextures(std::span<const MaterialPlan> plans, const fs::path& directory) {
    TextureTable table;
    std::map<std::uint64_t, size_t> indicesByHash;
    // A base texture has its material's name, so other textures must avoid those names.
    auto usedNames = plans | std::views::transform(&MaterialPlan::name) | std::ranges::to<std::set>();
    for (const MaterialPlan& plan : plans) {
        std::map<std::string, size_t>& indices = table.indices.emplace_back();
        for (const auto& [parameter, recipe] : plan.getVmtPlan().textures) {
            const auto [entry, isNew] = indicesByHash.try_emplace(recipe.computeHash(), table.requests.size());
            indices[parameter] = entry->second;
            if (!isNew) {
                continue;
            }
            const std::string stem = plan.name + getTextureSuffix(parameter);
            std::string name = stem;
            for (int number = 2; name != plan.name && !usedNames.insert(name).second; ++number) {
                name = std::format("{}_{}", stem, number);
            }
            table.requests.push_back({recipe, directory / (name + ".vtf")});
        }
    }
    return table;
}

void eraseVmtParameters(vmt::Vmt& vmt, std::string_view prefix) {
    std::erase_if(vmt.parameters, [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

}  // namespace

Result<PortMaterials> planMaterialFiles(std::span<const MaterialPlan> plans, const PortMaterialRequest& request,
                                        std::vector<std::string>& decodeErrors, const JobControl& job) {
    const fs::path directory = request.outputDirectory / "materials" / parsePath(request.materialDirectory);
    const TextureTable table = collectTextures(plans, directory);
    const int maxSide = request.settings.maxTextureSize.value_or(image::maxVtfSide);
    const fs::path stampPath = request.outputDirectory / directory.filename().concat("_texture_stamps.txt");
    const std::string earlierStamps = FileSource().read(stampPath).value_or("");
    RT_TRY(const std::vector<EncodedTexture> textures,
           encodeTextures(table.requests, maxSide, request.encoding, earlierStamps, job));

    PortMaterials result;
    std::string stamps;
    for (const EncodedTexture& texture : textures) {
        stamps += texture.stamp;
    }
    result.files.push_back({stampPath, "# Identifies the textures that the next port need not encode.\n" + stamps});
    for (const auto& [plan, indices] : std::views::zip(plans, table.indices)) {
        PortMaterial material{plan.name, plan.alphaMode, plan.alphaCutoff, plan.isDoubleSided};
        vmt::Vmt vmt = plan.getVmtPlan().vmt;
        for (const auto& [parameter, index] : indices) {
            vmt.parameters[parameter] = request.materialDirectory + "/" + formatPath(table.requests[index].path.stem());
            if (textures[index].vtf.empty()) {
                eraseVmtParameters(vmt, parameter);
            }
        }
        if (const auto base = indices.find(getBaseTextureParameter(vmt)); base != indices.end()) {
            material.baseTexture = textures[base->second].vtf;
            if (!plan.original && !textures[base->second].hasAlpha) {
                material.alphaMode = AlphaMode::Opaque;
                eraseVmtParameters(vmt, "$alphatest");
                eraseVmtParameters(vmt, "$translucent");
            }
        }
        result.materials.push_back(std::move(material));
        result.files.push_back({directory / (plan.name + ".vmt"), vmt::serializeVmt(vmt)});
    }
    for (const auto& [texture, textureRequest] : std::views::zip(textures, table.requests)) {
        if (!texture.vtf.empty()) {
            result.files.push_back({textureRequest.path, std::string(texture.vtf.view())});
        }
        std::ranges::copy_if(texture.decodeErrors, std::back_inserter(decodeErrors),
                             [&](const std::string& error) { return !std::ranges::contains(decodeErrors, error); });
    }
    return result;
}

}  // namespace rigtailor::source
