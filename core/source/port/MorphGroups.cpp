#include "core/source/port/MorphGroups.h"

#include "core/base/Text.h"
#include "core/source/port/PortNames.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {

std::vector<MorphGroup> listMorphGroups(const Model& model, const std::map<std::string, PortMorphSettings>& overrides) {
    // Outside MMD, two targets of one mesh with the same name are distinct shapes.
    const bool joinsWithinMesh = model.format == FileFormat::Pmx || model.format == FileFormat::Pmd;
    std::vector<MorphGroup> groups;
    std::map<std::pair<std::string, int>, size_t> indices;  // By name and occurrence within a mesh.
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
        std::map<std::string, int> occurrences;
        for (int index = 0; model.meshes[mesh].lodLevel == 0 && index < std::ssize(model.meshes[mesh].morphs);
             ++index) {
            const Morph& morph = model.meshes[mesh].morphs[index];
            const int occurrence = joinsWithinMesh ? 0 : occurrences[morph.name]++;
            const auto [entry, isNew] = indices.try_emplace({morph.name, occurrence}, groups.size());
            if (isNew) {
                groups.push_back(
                    {.name = morph.name, .settings = {morph.defaultWeight == 1 ? MorphRole::Baked : MorphRole::Flex}});
            }
            groups[entry->second].bindings.push_back({mesh, index});
        }
    }
    for (const Expression& expression : model.expressions) {
        groups.push_back({{}, expression.name, expression.bindings, true, expression.isPreset});
    }
    UniqueNames keys;
    for (MorphGroup& group : groups) {
        group.key = keys.allocateName(group.name.empty() ? "morph" : toValidUtf8(group.name));
        if (const auto entry = overrides.find(group.key); entry != overrides.end()) {
            group.settings = entry->second;
        }
    }
    return groups;
}

void removeBoundMorphs(std::vector<MorphGroup>& groups) {
    std::set<std::pair<int, int>> boundMorphs;
    for (const MorphGroup& group : groups | std::views::filter(&MorphGroup::isExpression)) {
        for (const MorphBinding& binding : group.bindings) {
            boundMorphs.emplace(binding.mesh, binding.morph);
        }
    }
    std::erase_if(groups, [&](const MorphGroup& group) {
        return !group.isExpression && group.settings.role == MorphRole::Flex &&
               std::ranges::all_of(group.bindings, [&](const MorphBinding& binding) {
                   return boundMorphs.contains({binding.mesh, binding.morph});
               });
    });
}

void bakeMorphGroups(Model& model, std::span<const MorphGroup> groups) {
    for (const MorphGroup& group : groups) {
        for (const MorphBinding& binding : group.bindings) {
            float& weight = model.meshes[binding.mesh].morphs[binding.morph].defaultWeight;
            if (group.settings.role == MorphRole::Baked) {
                weight = (group.isExpression ? weight : 0) + static_cast<float>(group.settings.weight) * binding.weight;
            } else if (!group.isExpression && (group.settings.role == MorphRole::Omitted || weight == 1)) {
                weight = 0;
            }
        }
    }
}

}  // namespace rigtailor::source
