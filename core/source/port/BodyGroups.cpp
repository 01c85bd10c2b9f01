#include "core/source/port/BodyGroups.h"

#include "core/base/Text.h"
#include "core/formats/studio/StudioSkeleton.h"
#include "core/humanoid/matching/NameTokenizer.h"
#include "core/model/Skinning.h"
#include "core/source/port/PortNames.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// studiomdl allows 32 body parts and 32 submodels, blanks included. The rest are reserved for the permanent meshes.
constexpr size_t maxPortBodyGroups = 24;
constexpr size_t maxPortSubmodels = 28;
/// The selected submodels are encoded in one signed 32-bit integer.
constexpr double maxBodyCombinations = 2'147'483'647;
constexpr int maxInputLodLevel = 7;

/// Returns whether `mesh` is larger than a hand and fully weighted to one custom descendant of a hand, like a sword.
bool isHandProp(const Mesh& mesh, const Skeleton& skeleton, const humanoid::HumanoidMap& map,
                std::span<const Affine3f> modelFromBone, double heightInMeters) {
    const Skin& skin = mesh.skin;
    if (skin.weights.empty()) {
        return false;
    }
    for (size_t index = 0; index < skin.weights.size(); ++index) {
        if (skin.weights[index] > 0 && skin.jointIndices[index] != skin.jointIndices.front()) {
            return false;
        }
    }
    const BoneIndex bone = skin.joints[skin.jointIndices.front()].bone;
    BoneIndex ancestor = bone;
    while (ancestor != noBone && !map.findRole(ancestor)) {
        ancestor = skeleton.bones[ancestor].parent;
    }
    if (ancestor == bone || (ancestor != map[humanoid::Role::LeftHand] && ancestor != map[humanoid::Role::RightHand])) {
        return false;
    }
    Eigen::AlignedBox3f bounds;
    for (const Vector3f& position : computePosedPositions(mesh, modelFromBone)) {
        bounds.extend(position);
    }
    return bounds.diagonal().norm() >= 0.2 * heightInMeters;
}

/// A mesh with morphs is excluded, because a body group cannot have flexes.
bool isAccessory(const Mesh& mesh) {
    constexpr auto nouns = std::to_array<std::string_view>(
        {"backpack", "cape", "cloak", "glasses", "goggles", "hat", "headphones", "scarf", "sunglasses"});
    return mesh.morphs.empty() && std::ranges::any_of(humanoid::splitBoneName(mesh.name), [&](const std::string& word) {
               return std::ranges::contains(nouns, word);
           });
}

std::vector<PortMeshSettings> selectDefaultRoles(const Model& model, const humanoid::HumanoidMap& map,
                                                 const CanonicalPose& canonical) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, canonical.pose);
    const double heightInMeters = canonical.heightInUnits * studio::metersPerSourceUnit;
    std::vector<PortMeshSettings> roles(model.meshes.size());
    for (const auto& [mesh, settings] : std::views::zip(model.meshes, roles)) {
        if (!isDrivenBySkeleton(mesh, model.skeleton) || (mesh.isHidden && mesh.lodGroup.empty())) {
            settings.role = MeshRole::Omitted;
        } else if (mesh.isHidden ||
                   (roles.size() > 1 && isHandProp(mesh, model.skeleton, map, modelFromBone, heightInMeters))) {
            settings.role = MeshRole::HiddenToggle;
        } else if (roles.size() > 1 && !isSourceFormat(model.format) && isAccessory(mesh)) {
            settings.role = MeshRole::Toggle;
        }
    }
    for (const BodyGroup& group : model.bodyGroups) {
        const size_t filledCount =
            std::ranges::count_if(group.submodels, [](const Submodel& submodel) { return !submodel.meshes.empty(); });
        for (size_t index = 0; group.submodels.size() > 1 && index < group.submodels.size(); ++index) {
            const MeshRole toggle = index == 0 ? MeshRole::Toggle : MeshRole::HiddenToggle;
            for (const int mesh : group.submodels[index].meshes) {
                roles[mesh] = {filledCount > 1 ? MeshRole::Alternative : toggle, toValidUtf8(group.name)};
            }
        }
    }
    for (const BodyGroup& group : model.bodyGroups) {
        for (const int mesh : group.submodels.size() == 1 ? group.submodels.front().meshes : std::vector<int>()) {
            roles[mesh] = {};
        }
    }
    return roles;
}

/// Assigns all meshes of one level of a LOD group to the group's first mesh, and none to its other meshes.
std::vector<std::vector<std::vector<int>>> collectLodMeshes(const Model& model) {
    std::map<std::string, std::map<int, std::vector<int>>> groups;
    int maxLevel = 0;
    for (int index = 0; index < std::ssize(model.meshes); ++index) {
        if (const Mesh& mesh = model.meshes[index]; !mesh.lodGroup.empty() && mesh.lodLevel <= maxInputLodLevel) {
            groups[mesh.lodGroup][mesh.lodLevel].push_back(index);
            maxLevel = std::max(maxLevel, mesh.lodLevel);
        }
    }
    std::vector<std::vector<std::vector<int>>> lodMeshes(model.meshes.size());
    for (const auto& levels : groups | std::views::values) {
        if (!levels.contains(0) || levels.size() == 1) {
            continue;
        }
        for (const int mesh : levels.at(0)) {
            lodMeshes[mesh].resize(maxLevel);
        }
        for (int level = 1; level <= maxLevel; ++level) {
            lodMeshes[levels.at(0).front()][level - 1] = std::prev(levels.upper_bound(level))->second;
        }
    }
    return lodMeshes;
}

void addToBodyGroup(std::vector<BodyGroup>& groups, int mesh, const PortMeshEntry& entry) {
    const MeshRole role = entry.applied.role;
    const bool isAlternative = role == MeshRole::Alternative;
    const std::string unnamed = isAlternative ? "alternatives" : entry.key;
    const std::string name = entry.applied.group.empty() ? unnamed : entry.applied.group;
    auto group = std::ranges::find(groups, name, &BodyGroup::name);
    if (group == groups.end()) {
        group = groups.insert(group, {name});
    }
    if (isAlternative) {
        group->submodels.push_back({entry.key, {mesh}});
    } else {
        group->submodels.resize(std::max<size_t>(group->submodels.size(), 2));
        group->submodels[role == MeshRole::Toggle ? 0 : 1].meshes.push_back(mesh);
    }
}

/// Makes the first submodel of a group permanent if it is the only one, or if the group exceeds a limit.
void limitBodyGroups(BodyLayout& layout, size_t submodelLimit, PortReport& report) {
    std::vector<BodyGroup> kept;
    std::vector<std::string> fixedNames;
    UniqueNames names;
    double combinationCount = 1;
    for (BodyGroup& group : layout.groups) {
        const auto count = static_cast<double>(group.submodels.size());
        if (std::ranges::all_of(group.submodels, [](const Submodel& submodel) { return submodel.meshes.empty(); })) {
            continue;
        }
        if (count > 1 && group.submodels.size() <= submodelLimit && kept.size() < maxPortBodyGroups &&
            combinationCount * count <= maxBodyCombinations) {
            combinationCount *= count;
            submodelLimit -= group.submodels.size();
            kept.push_back({names.allocateName(sanitizePortFileName(group.name)), std::move(group.submodels)});
            continue;
        }
        layout.permanentMeshes.append_range(group.submodels.front().meshes);
        if (count > 1) {
            fixedNames.push_back(group.name);
        }
    }
    layout.groups = std::move(kept);
    addNamedEntry(report.merged, fixedNames, "body group", "over the limit, fixed at the visible submodel");
}

void reportBodyLayout(const BodyLayout& layout, const Model& model, std::span<const int> entryMeshes,
                      PortReport& report) {
    const std::vector<bool> isUsed = layout.computeMeshUse();
    std::vector<std::string> staticNames;
    std::vector<std::string> omittedNames;
    for (const auto& [entry, mesh] : std::views::zip(layout.entries, entryMeshes)) {
        if (!isUsed[mesh]) {
            (isDrivenBySkeleton(model.meshes[mesh], model.skeleton) ? omittedNames : staticNames).push_back(entry.key);
        }
    }
    addNamedEntry(report.dropped, staticNames, "mesh", "that no bone moves", "meshes");
    addNamedEntry(report.dropped, omittedNames, "mesh", "left out", "meshes");
    std::vector<std::string> groupNames;
    groupNames.reserve(layout.groups.size());
    for (const BodyGroup& group : layout.groups) {
        groupNames.push_back(group.name + (group.submodels.front().meshes.empty() ? " (hidden by default)" : ""));
    }
    addNamedEntry(report.generated, groupNames, "body group");
}

}  // namespace

std::vector<int> BodyLayout::listVisibleMeshes() const {
    std::vector<int> meshes = permanentMeshes;
    for (const BodyGroup& group : groups) {
        meshes.append_range(group.submodels.front().meshes);
    }
    return meshes;
}

std::vector<bool> BodyLayout::computeMeshUse() const {
    std::vector<bool> isUsed(lodMeshes.size());
    const auto markUsed = [&](std::span<const int> meshes) {
        for (const int mesh : meshes) {
            isUsed[mesh] = true;
            for (const int replacement : lodMeshes[mesh] | std::views::join) {
                isUsed[replacement] = true;
            }
        }
    };
    markUsed(permanentMeshes);
    for (const BodyGroup& group : groups) {
        for (const Submodel& submodel : group.submodels) {
            markUsed(submodel.meshes);
        }
    }
    return isUsed;
}

BodyLayout planBodyLayout(const Model& model, const humanoid::HumanoidMap& map, const CanonicalPose& canonical,
                          const std::map<std::string, PortMeshSettings>& overrides, PortReport& report) {
    BodyLayout layout{.lodMeshes = collectLodMeshes(model)};
    const std::vector<PortMeshSettings> defaults = selectDefaultRoles(model, map, canonical);
    std::vector<int> entryMeshes;
    std::vector<bool> hasDefaultRole(model.meshes.size());
    UniqueNames keys;
    for (int index = 0; index < std::ssize(model.meshes); ++index) {
        if (const Mesh& mesh = model.meshes[index]; mesh.lodLevel == 0 && !mesh.indices.empty()) {
            const std::string key = keys.allocateName(mesh.name.empty() ? "mesh" : toValidUtf8(mesh.name));
            const PortMeshSettings& applied = overrides.contains(key) ? overrides.at(key) : defaults[index];
            layout.entries.push_back({key, mesh.countTriangles(), applied, defaults[index]});
            entryMeshes.push_back(index);
            hasDefaultRole[index] = applied == defaults[index];
        }
    }
    std::vector<bool> isGrouped(model.meshes.size());
    for (BodyGroup group : model.bodyGroups) {
        if (group.submodels.size() > 1) {
            group.name = toValidUtf8(group.name);
            for (Submodel& submodel : group.submodels) {
                std::erase_if(submodel.meshes, [&](int mesh) { return !hasDefaultRole[mesh]; });
                std::ranges::for_each(submodel.meshes, [&](int mesh) { isGrouped[mesh] = true; });
            }
            layout.groups.push_back(std::move(group));
        }
    }
    for (const auto& [entry, mesh] : std::views::zip(layout.entries, entryMeshes)) {
        if (entry.applied.role == MeshRole::Always) {
            layout.permanentMeshes.push_back(mesh);
        } else if (entry.applied.role != MeshRole::Omitted && !isGrouped[mesh]) {
            addToBodyGroup(layout.groups, mesh, entry);
        }
    }
    // A Source model with more submodels was made for a compiler with a higher limit.
    size_t inputSubmodelCount = 0;
    for (const BodyGroup& group : model.bodyGroups) {
        inputSubmodelCount += group.submodels.size();
    }
    limitBodyGroups(layout, std::max(maxPortSubmodels, inputSubmodelCount), report);
    reportBodyLayout(layout, model, entryMeshes, report);
    return layout;
}

}  // namespace rigtailor::source
