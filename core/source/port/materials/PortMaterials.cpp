#include "core/source/port/materials/PortMaterials.h"

#include "core/base/Text.h"
#include "core/source/CompilerNames.h"
#include "core/source/port/PortNames.h"
#include "core/source/port/PortSettings.h"
#include "core/source/port/materials/MaterialFiles.h"
#include "core/source/port/materials/MaterialMerging.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {
namespace {

/// studiomdl's limit on the rows of `$texturegroup`.
constexpr size_t maxPortSkins = 32;

/// The index of the replacing material by the index of the replaced one, both into the planned materials.
using PlannedSkin = std::map<int, int>;

class PortMaterialConverter {
public:
    PortMaterialConverter(const PortMaterialRequest& request, PortReport& report, ReadContext& context)
        : m_request(request), m_report(report), m_context(context) {}

    Result<PortMaterials> convert(std::span<studio::StudioMesh> meshes) && {
        std::map<int, int> indicesByInputMaterial;
        for (studio::StudioMesh& mesh : meshes) {
            for (MeshPart& part : mesh.parts) {
                RT_TRY(const int index, addMaterial(part.material));
                part.material = indicesByInputMaterial[part.material] = index;
            }
        }
        RT_CHECK(addSkins(indicesByInputMaterial));
        const std::vector<int> newIndices = mergeMaterials(m_plans, meshes, m_report);
        if (m_plans.size() > maxPortMaterials) {
            return makeError("port.materials", {},
                             "Source takes {} materials, and {} are left after merging. Join materials in a 3D editor.",
                             maxPortMaterials, m_plans.size());
        }
        assignNames();
        std::vector<std::string> decodeErrors;
        RT_TRY(PortMaterials result, planMaterialFiles(m_plans, m_request, decodeErrors, m_context.job));
        for (const auto& [inputMaterial, index] : indicesByInputMaterial) {
            result.indicesByInputMaterial[inputMaterial] = newIndices[index];
        }
        result.skinFamilies = listSkinFamilies(newIndices);
        for (const std::string& error : decodeErrors) {
            reportTexture(error);
        }
        reportMaterialLosses();
        reportUnknownMaterials();
        return result;
    }

private:
    /// Returns the index in `m_plans` of the model's material `inputIndex`, or of a default material if that is -1.
    /// Unless `skinTexture` is empty, it replaces the base texture.
    Result<int> addMaterial(int inputIndex, const fs::path& skinTexture = {}, const std::string& skinName = {}) {
        if (const auto found = m_indices.find({inputIndex, skinTexture}); found != m_indices.end()) {
            return found->second;
        }
        const Material material = inputIndex < 0 ? Material{.name = "plain", .baseColor = Vector4f(0.6F, 0.6F, 0.6F, 1)}
                                                 : m_request.model.materials[inputIndex];
        const auto stored = m_request.settings.materials.find(toValidUtf8(material.name));
        PortMaterialSettings settings =
            stored == m_request.settings.materials.end() ? PortMaterialSettings() : stored->second;
        settings.baseTexture = skinTexture.empty() ? settings.baseTexture : skinTexture;
        RT_TRY(MaterialPlan plan, planMaterial(m_request.model, material, settings, m_losses, m_context.files));
        plan.name += skinTexture.empty() ? "" : "_" + skinName;
        plan.isMergeable = plan.isMergeable && !std::ranges::contains(m_request.unmergedMaterials, inputIndex);
        m_plans.push_back(std::move(plan));
        return m_indices[{inputIndex, skinTexture}] = static_cast<int>(m_plans.size() - 1);
    }

    Status addSkins(const std::map<int, int>& indicesByInputMaterial) {
        std::vector<std::string> droppedSkins;
        const size_t inputCount = m_request.inputSkins.size();
        for (size_t skinIndex = 0; skinIndex < inputCount + m_request.settings.skins.size(); ++skinIndex) {
            const PortSkinSettings* added =
                skinIndex < inputCount ? nullptr : &m_request.settings.skins[skinIndex - inputCount];
            const std::string name =
                added == nullptr || added->name.empty() ? std::format("skin{}", skinIndex + 1) : added->name;
            // Later skins are dropped too, so that the remaining ones keep their numbers.
            if (!droppedSkins.empty() || skinIndex + 1 >= maxPortSkins) {
                droppedSkins.push_back(name);
                continue;
            }
            std::vector<MaterialPlan> previousPlans = m_plans;
            PlannedSkin skin;
            for (const auto& [inputIndex, index] : indicesByInputMaterial) {
                RT_TRY(const int replacement, added == nullptr
                                                  ? addReplacement(inputIndex, m_request.inputSkins[skinIndex])
                                                  : addReplacement(inputIndex, *added, name));
                if (replacement != index) {
                    skin[index] = replacement;
                    m_plans[index].isMergeable = m_plans[replacement].isMergeable = false;
                }
            }
            if (countMaterialsAfterMerging(m_plans) > maxPortMaterials) {
                m_plans = std::move(previousPlans);
                droppedSkins.push_back(name);
            } else {
                m_skins.push_back(std::move(skin));
            }
        }
        if (!droppedSkins.empty()) {
            m_report.dropped.push_back(
                std::format("{}, to stay within the {} materials and {} skins that Source allows: {}.",
                            formatCount(droppedSkins.size(), "skin"), maxPortMaterials, maxPortSkins,
                            formatList(droppedSkins, droppedSkins.size())));
        }
        return {};
    }

    Result<int> addReplacement(int inputIndex, const MaterialReplacements& skin) {
        const auto found = skin.find(inputIndex);
        return addMaterial(found == skin.end() ? inputIndex : found->second);
    }

    Result<int> addReplacement(int inputIndex, const PortSkinSettings& skin, const std::string& skinName) {
        const auto found =
            skin.baseTextures.find(inputIndex < 0 ? "plain" : toValidUtf8(m_request.model.materials[inputIndex].name));
        return addMaterial(inputIndex, found == skin.baseTextures.end() ? fs::path() : found->second, skinName);
    }

    void assignNames() {
        // The game ignores case, so a case change is not reported.
        const auto getLowerName = [](const MaterialPlan& plan) { return toLowerCase(plan.name); };
        const std::vector<std::string> names =
            makeCompilerNames(m_plans | std::views::transform(getLowerName) | std::ranges::to<std::vector>(),
                              sanitizePortFileName, "material", m_context.diagnostics);
        for (size_t index = 0; index < m_plans.size(); ++index) {
            m_plans[index].name = names[index];
        }
    }

    std::vector<std::vector<std::string>> listSkinFamilies(std::span<const int> newIndices) const {
        std::set<int> columns;
        for (const PlannedSkin& skin : m_skins) {
            columns.insert_range(skin | std::views::keys);
        }
        std::vector<std::vector<std::string>> families(columns.empty() ? 0 : m_skins.size() + 1);
        for (size_t row = 0; row < families.size(); ++row) {
            for (const int column : columns) {
                const bool isReplaced = row > 0 && m_skins[row - 1].contains(column);
                families[row].push_back(m_plans[newIndices[isReplaced ? m_skins[row - 1].at(column) : column]].name);
            }
        }
        return families;
    }

    void reportTexture(const std::string& message) {
        m_report.dropped.push_back(message);
        m_context.diagnostics.push_back(makeWarning("port.texture", {}, message));
    }

    void reportMaterialLosses() {
        if (const std::vector<std::string>& files = m_losses.missingFiles; !files.empty()) {
            reportTexture(std::format("{} not loaded, and replaced by a flat color: {}. Put each in the model's "
                                      "directory or in a texture directory, and port again.",
                                      formatCount(files.size(), "texture was", "textures were"),
                                      formatList(files, files.size())));
        }
        if (const std::vector<std::string>& paths = m_losses.externalTextures; !paths.empty()) {
            reportTexture(std::format("{} not found, so the game must supply what the materials refer to: {}.",
                                      formatCount(paths.size(), "texture was", "textures were"),
                                      formatList(paths, paths.size())));
        }
        for (const auto& [feature, names] : m_losses.materialsByFeature) {
            m_report.dropped.push_back(std::format("{}, of {}: {}.", feature, formatCount(names.size(), "material"),
                                                   formatList(names, names.size())));
        }
    }

    void reportUnknownMaterials() {
        auto unknown = m_request.settings.materials | std::views::keys | std::ranges::to<std::set>();
        for (const PortSkinSettings& skin : m_request.settings.skins) {
            unknown.insert_range(skin.baseTextures | std::views::keys);
        }
        unknown.erase("plain");
        for (const Material& material : m_request.model.materials) {
            unknown.erase(toValidUtf8(material.name));
        }
        if (!unknown.empty()) {
            m_context.diagnostics.push_back(makeWarning(
                "port.unknown-material", {},
                "The port settings name {} that the model does not have: {}. Correct or remove these settings.",
                formatCount(unknown.size(), "material"), formatList(std::vector(std::from_range, unknown))));
        }
    }

    const PortMaterialRequest& m_request;
    PortReport& m_report;
    ReadContext& m_context;
    std::vector<MaterialPlan> m_plans;
    std::map<std::pair<int, fs::path>, int> m_indices;  ///< Into `m_plans`, by the arguments of `addMaterial`.
    std::vector<PlannedSkin> m_skins;
    MaterialLosses m_losses;
};

}  // namespace

std::vector<std::string> PortMaterials::listNames() const {
    return materials | std::views::transform(&PortMaterial::name) | std::ranges::to<std::vector>();
}

bool PortMaterials::hasTranslucentMaterial() const {
    return std::ranges::contains(materials, AlphaMode::Blend, &PortMaterial::alphaMode);
}

Result<PortMaterials> convertPortMaterials(const PortMaterialRequest& request, std::span<studio::StudioMesh> meshes,
                                           PortReport& report, ReadContext& context) {
    return PortMaterialConverter(request, report, context).convert(meshes);
}

}  // namespace rigtailor::source
