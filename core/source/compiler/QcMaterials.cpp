#include "core/source/compiler/QcMaterials.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <numeric>

namespace rigtailor::source {

int findQcMaterial(std::span<const std::string> materials, std::string_view name) {
    // A dot may be part of the name, as in "Material.001", so the exact name is preferred.
    const auto getFullName = [](std::string_view text) { return parseFileReference(text); };
    const auto removeExtension = [](std::string_view text) { return parseFileReference(text).replace_extension(); };
    const auto getStem = [](std::string_view text) { return parseFileReference(text).stem(); };
    for (const auto getKey : {+getFullName, +removeExtension, +getStem}) {
        const auto found =
            std::ranges::find_if(materials, std::bind_front(isSamePathIgnoringCase, getKey(name)), getKey);
        if (found != materials.end()) {
            return static_cast<int>(found - materials.begin());
        }
    }
    return -1;
}

Status addQcSkins(mdl::ModelAppearance& appearance, const QcDescription& qc) {
    const auto command = std::ranges::find(qc.script.commands, "$texturegroup", &qc::QcCommand::name);
    if (command == qc.script.commands.end()) {
        return {};
    }
    std::vector<std::string>& materials = appearance.model.materials;
    std::vector<std::vector<int>> rows;
    int depth = 0;
    for (const qc::QcToken& token : command->tokens) {
        depth += (token.isBrace('{') ? 1 : 0) - (token.isBrace('}') ? 1 : 0);
        if (depth == 2 && token.isBrace('{')) {
            rows.emplace_back();
        } else if (depth == 2 && !token.isBrace('}')) {
            // Later rows add materials, whose names may differ from others only in the directory.
            int material = findQcMaterial(materials, token.text);
            if (material < 0 || (rows.size() > 1 && !equalsIgnoringCase(materials[material], token.text))) {
                material = static_cast<int>(materials.size());
                materials.push_back(token.text);
            }
            rows.back().push_back(material);
        }
        RT_CHECK(checkLimit(mdl::skinEntryLimit, std::max(rows.size(), materials.size()) * materials.size(),
                            qc.script.getLocation(token)));
    }
    for (const std::vector<int>& row : rows) {
        std::vector<int>& skin = appearance.skins.emplace_back(materials.size());
        std::ranges::iota(skin, 0);
        for (const auto [original, replacement] : std::views::zip(rows.front(), row)) {
            skin[original] = replacement;
        }
    }
    return {};
}

void renameQcMaterials(std::span<std::string> materials, const QcDescription& qc) {
    for (const qc::QcCommand& command : qc.script.commands) {
        const bool isRename = command.name == "$renamematerial" && command.tokens.size() > 2;
        if (const int material = isRename ? findQcMaterial(materials, command.tokens[1].text) : -1; material >= 0) {
            materials[material] = command.tokens[2].text;
        }
    }
}

}  // namespace rigtailor::source
