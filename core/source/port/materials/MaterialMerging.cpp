#include "core/source/port/materials/MaterialMerging.h"

#include "core/base/Text.h"
#include "core/formats/vmt/VmtWriter.h"
#include "core/source/port/materials/PortMaterials.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace rigtailor::source {
namespace {

/// Returns the state that the materials of one atlas must share.
std::string getRenderStateKey(const MaterialPlan& material) {
    return std::format("{} {} {}", static_cast<int>(material.alphaMode), material.isDoubleSided,
                       material.converted.vmt.proxies);
}

/// Returns the state that the materials of one atlas must share in order to keep their appearance.
std::string getShadingKey(const MaterialPlan& material) {
    const VmtPlan& plan = material.converted;
    const auto warp = plan.textures.find("$lightwarptexture");
    return vmt::serializeVmt(plan.vmt) +
           (warp == plan.textures.end() ? "" : std::to_string(warp->second.computeHash()));
}

std::string getContentKey(const MaterialPlan& material) {
    std::string key = vmt::serializeVmt(material.getVmtPlan().vmt);
    for (const auto& [parameter, recipe] : material.getVmtPlan().textures) {
        key += std::format("{} {}", parameter, recipe.computeHash());
    }
    return key;
}

/// Returns the plan of an atlas with one cell per element of `members`. It has the shading of the first.
VmtPlan createAtlasPlan(std::span<const VmtPlan* const> members) {
    VmtPlan atlas = *members.front();
    for (const std::string parameter : {"$basetexture", "$bumpmap", "$detail", "$phongexponenttexture"}) {
        const auto user =
            std::ranges::find_if(members, [&](const VmtPlan* plan) { return plan->textures.contains(parameter); });
        if (user == members.end() || (parameter == "$phongexponenttexture" && user != members.begin())) {
            continue;
        }
        TextureRecipe recipe{.kind = (*user)->textures.at(parameter).kind};
        for (const VmtPlan* member : members) {
            const auto found = member->textures.find(parameter);
            recipe.cells.push_back(found == member->textures.end() ? createNeutralTexture(parameter, *member)
                                                                   : found->second);
        }
        atlas.textures[parameter] = std::move(recipe);
        auto& parameters = atlas.vmt.parameters;
        std::ranges::copy_if((*user)->vmt.parameters, std::inserter(parameters, parameters.end()),
                             [&](const auto& entry) { return entry.first.starts_with(parameter); });
    }
    return atlas;
}

class MaterialMerger {
public:
    MaterialMerger(std::vector<MaterialPlan>& materials, std::span<studio::StudioMesh> meshes)
        : m_materials(materials), m_meshes(meshes), m_count(materials.size()), m_targets(m_count), m_uvs(m_count),
          m_areas(m_count) {
        std::ranges::iota(m_targets, 0);
        for (studio::StudioMesh& mesh : meshes) {
            for (const MeshPart& part : mesh.parts) {
                const auto corners = std::span(mesh.indices).subspan(part.firstIndex, part.indexCount);
                for (const std::uint32_t vertex : std::set(corners.begin(), corners.end())) {
                    m_uvs[part.material].push_back(&mesh.uvs[vertex]);
                }
                for (size_t first = 0; first + 2 < corners.size(); first += 3) {
                    const auto getEdge = [&](size_t corner) -> Vector3f {
                        return mesh.positions[corners[first + corner]] - mesh.positions[corners[first]];
                    };
                    m_areas[part.material] += getEdge(1).cross(getEdge(2)).norm();
                }
            }
        }
    }

    std::vector<int> merge(PortReport& report) && {
        for (const auto& [content, members] : groupMaterials(getContentKey, [](int) { return true; })) {
            for (const int member : members | std::views::drop(1)) {
                absorbMaterial(members.front(), member);
            }
        }
        packAtlases(getShadingKey);
        packAtlases(getRenderStateKey);
        averageTiledTextures();
        if (!m_mergedNames.empty()) {
            report.merged.push_back(std::format("{}, to stay within the {} that Source allows: {}.",
                                                formatCount(m_mergedNames.size(), "material"), maxPortMaterials,
                                                formatList(m_mergedNames, m_mergedNames.size())));
        }
        if (!m_averagedNames.empty()) {
            report.dropped.push_back(std::format(
                "The textures of {}, replaced by their mean color because a tiled texture cannot be in an atlas: {}.",
                formatCount(m_averagedNames.size(), "material"), formatList(m_averagedNames, m_averagedNames.size())));
        }
        report.dropped.append_range(m_shadingLosses);
        return compactMaterials();
    }

private:
    size_t countExcess() const { return std::max(m_count, maxPortMaterials) - maxPortMaterials; }

    /// Groups the remaining mergeable materials that satisfy `isIncluded` by `getKey`.
    std::map<std::string, std::vector<int>> groupMaterials(std::string (*getKey)(const MaterialPlan&),
                                                           const std::function<bool(int)>& isIncluded) const {
        std::map<std::string, std::vector<int>> groups;
        for (int index = 0; index < std::ssize(m_materials); ++index) {
            if (m_targets[index] == index && m_materials[index].isMergeable && isIncluded(index)) {
                groups[getKey(m_materials[index])].push_back(index);
            }
        }
        return groups;
    }

    void recordMergedName(int material) {
        if (m_recorded.insert(material).second) {
            m_mergedNames.push_back(m_materials[material].name);
        }
    }

    void absorbMaterial(int target, int member) {
        recordMergedName(member);
        m_targets[member] = target;
        m_uvs[target].append_range(std::exchange(m_uvs[member], {}));
        m_areas[target] += m_areas[member];
        --m_count;
    }

    bool isUniform(int material) const {
        return std::ranges::all_of(m_materials[material].converted.textures | std::views::values,
                                   [](const TextureRecipe& recipe) {
                                       return recipe.kind == TextureKind::LightWarp || recipe.isAveraged ||
                                              (recipe.cells.empty() && recipe.countSourceBytes() == 0);
                                   });
    }

    /// Returns the corner of the one texture repetition that contains the UVs of `material`, if there is one.
    std::optional<Vector2f> findUvTile(int material) const {
        constexpr float tolerance = 0.02F;
        Eigen::AlignedBox2f bounds;
        for (const Vector2f* uv : m_uvs[material]) {
            bounds.extend(*uv);
        }
        const Vector2f corner = (bounds.min().array() + tolerance).floor();
        return bounds.isEmpty() || (bounds.max() - corner).maxCoeff() <= 1 + tolerance ? std::optional(corner)
                                                                                       : std::nullopt;
    }

    bool isPackable(int material) const { return isUniform(material) || findUvTile(material); }

    /// Records what `material` loses in an atlas that has the shading of `atlas`.
    void recordShadingLosses(const MaterialPlan& material, const MaterialPlan& atlas) {
        if (getShadingKey(material) != getShadingKey(atlas)) {
            m_shadingLosses.push_back(
                std::format("The shading of the material {}, which shares an atlas with {} and takes its shading.",
                            material.name, atlas.name));
        }
        if (!material.original) {
            return;
        }
        std::vector<std::string> parameters;
        for (const std::string& parameter : material.original->vmt.parameters | std::views::keys) {
            if (!atlas.converted.vmt.parameters.contains(parameter) &&
                !material.converted.textures.contains(parameter)) {
                parameters.push_back(parameter);
            }
        }
        if (!parameters.empty()) {
            m_shadingLosses.push_back(std::format("Parameters of the material {}, which is in an atlas: {}.",
                                                  material.name, formatList(parameters, parameters.size())));
        }
    }

    void packAtlas(std::span<const int> members) {
        const int columnCount = countAtlasColumns(members.size());
        std::vector<const VmtPlan*> plans;
        for (int cell = 0; const int member : members) {
            const std::optional<Vector2f> tile = isUniform(member) ? std::nullopt : findUvTile(member);
            const Vector2f corner =
                Eigen::Vector2i(cell % columnCount, columnCount - 1 - cell / columnCount).cast<float>();
            for (Vector2f* uv : m_uvs[member]) {
                const Vector2f inImage = tile ? Vector2f(*uv - *tile) : Vector2f(0.5F, 0.5F);
                *uv = (corner + Vector2f::Constant(atlasMarginFraction) + inImage * (1 - 2 * atlasMarginFraction)) /
                      static_cast<float>(columnCount);
            }
            recordShadingLosses(m_materials[member], m_materials[members.front()]);
            plans.push_back(&m_materials[member].converted);
            ++cell;
        }
        recordMergedName(members.front());
        for (const int member : members.subspan(1)) {
            absorbMaterial(members.front(), member);
        }
        MaterialPlan& atlas = m_materials[members.front()];
        atlas.converted = createAtlasPlan(plans);
        atlas.original.reset();
        atlas.name = "atlas";
    }

    void packAtlases(std::string (*getKey)(const MaterialPlan&)) {
        for (auto& [key, members] : groupMaterials(getKey, [this](int index) { return isPackable(index); })) {
            std::ranges::stable_sort(members, {}, [this](int member) {
                return m_materials[member].converted.textures.at("$basetexture").countSourceBytes();
            });
            for (std::span rest(members); rest.size() > 1 && countExcess() > 0;) {
                const size_t cellCount = std::min({rest.size(), countExcess() + 1, maxAtlasCells});
                packAtlas(rest.first(cellCount));
                rest = rest.subspan(cellCount);
            }
        }
    }

    void averageTiledTextures() {
        std::vector<int> tiled;
        std::set<std::string> packableKeys;
        for (const auto& [key, members] : groupMaterials(getRenderStateKey, [](int) { return true; })) {
            for (const int member : members) {
                if (isPackable(member)) {
                    packableKeys.insert(key);
                } else if (members.size() > 1) {
                    tiled.push_back(member);
                }
            }
        }
        std::ranges::stable_sort(tiled, {}, [this](int index) { return m_areas[index]; });
        size_t excess = countExcess();
        for (auto index = tiled.begin(); index != tiled.end() && excess > 0; ++index) {
            MaterialPlan& material = m_materials[*index];
            for (TextureRecipe& recipe : material.converted.textures | std::views::values) {
                recipe.isAveraged = recipe.kind != TextureKind::LightWarp;
            }
            m_averagedNames.push_back(material.name);
            // The first packable material of a group has nothing to merge with yet.
            excess -= packableKeys.insert(getRenderStateKey(material)).second ? 0 : 1;
        }
        packAtlases(getRenderStateKey);
    }

    std::vector<int> compactMaterials() {
        std::vector<MaterialPlan> kept;
        std::vector<int> newIndices(m_materials.size());
        for (int index = 0; index < std::ssize(m_materials); ++index) {
            if (m_targets[index] == index) {
                newIndices[index] = static_cast<int>(kept.size());
                kept.push_back(std::move(m_materials[index]));
            }
        }
        for (size_t index = 0; index < newIndices.size(); ++index) {
            int root = m_targets[index];
            while (m_targets[root] != root) {
                root = m_targets[root];
            }
            newIndices[index] = newIndices[root];
        }
        for (studio::StudioMesh& mesh : m_meshes) {
            for (MeshPart& part : mesh.parts) {
                part.material = newIndices[part.material];
            }
        }
        m_materials = std::move(kept);
        return newIndices;
    }

    std::vector<MaterialPlan>& m_materials;
    std::span<studio::StudioMesh> m_meshes;
    size_t m_count;              ///< The number of materials that remain.
    std::vector<int> m_targets;  ///< Per material: the one that it was merged into, or itself.
    std::vector<std::vector<Vector2f*>> m_uvs;
    std::vector<double> m_areas;
    std::set<int> m_recorded;  ///< The materials that are in `m_mergedNames`.
    std::vector<std::string> m_mergedNames;
    std::vector<std::string> m_averagedNames;
    std::vector<std::string> m_shadingLosses;
};

}  // namespace

size_t countMaterialsAfterMerging(std::span<const MaterialPlan> materials) {
    std::set<std::string> groups;
    size_t unmergeableCount = 0;
    for (const MaterialPlan& material : materials) {
        if (material.isMergeable) {
            groups.insert(getRenderStateKey(material));
        } else {
            ++unmergeableCount;
        }
    }
    return groups.size() + unmergeableCount;
}

std::vector<int> mergeMaterials(std::vector<MaterialPlan>& materials, std::span<studio::StudioMesh> meshes,
                                PortReport& report) {
    if (materials.size() <= maxPortMaterials) {
        return std::views::iota(0, static_cast<int>(materials.size())) | std::ranges::to<std::vector>();
    }
    return MaterialMerger(materials, meshes).merge(report);
}

}  // namespace rigtailor::source
