#include "core/commands/port/PortCommands.h"

#include "core/base/Paths.h"
#include "core/commands/ReplyFields.h"
#include "core/commands/game/GameCommands.h"
#include "core/commands/map/MapFields.h"
#include "core/operations/source/PortOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

using namespace operations;
using namespace source;

Json serializePortPaths(std::span<const fs::path> paths) {
    return paths | std::views::transform(formatPath) | std::ranges::to<std::vector>();
}

Json serializePortFiles(const PortPaths& paths) {
    Json files{{"meshes", serializePortPaths(paths.meshes)}};
    for (const auto& [key, path] : {std::pair{"qc", paths.qc},
                                    {"mesh", paths.meshes.front()},
                                    {"proportions", paths.proportions},
                                    {"reference", paths.reference},
                                    {"collision", paths.collision},
                                    {"lua", paths.lua},
                                    {"arms_qc", paths.armsQc},
                                    {"npc_friendly_qc", paths.friendlyNpcQc},
                                    {"npc_hostile_qc", paths.hostileNpcQc},
                                    {"light_qc", paths.lightQc},
                                    {"custom_include", paths.customInclude},
                                    {"addon_info", paths.addonInfo},
                                    {"thumbnail", paths.thumbnail}}) {
        if (!path.empty()) {
            files[key] = formatPath(path);
        }
    }
    return files;
}

/// Sets the fields that list the keys of the settings `meshes`, `jiggle_chains` and `morphs`.
void describePortInventory(Json& fields, const PortInventory& inventory) {
    const auto getRoleName = [](const Schema& schema, auto role) {
        return schema.findChild("role")->allowedValues.at(std::to_underlying(role));
    };
    fields["meshes"] = fields["jiggle_chains"] = fields["morphs"] = Json::array();
    for (const PortMeshEntry& mesh : inventory.meshes) {
        fields["meshes"].push_back({{"name", mesh.key},
                                    {"triangles", mesh.triangleCount},
                                    {"role", getRoleName(PortMeshSettings::getSchema(), mesh.applied.role)},
                                    {"group", mesh.applied.group}});
    }
    for (const JiggleChainEntry& chain : inventory.jiggleChains) {
        fields["jiggle_chains"].push_back(
            {{"name", chain.key}, {"enabled", chain.isEnabled}, {"bones", chain.boneNames}});
    }
    for (const PortMorphEntry& morph : inventory.morphs) {
        fields["morphs"].push_back({{"name", morph.key},
                                    {"role", getRoleName(PortMorphSettings::getSchema(), morph.applied.role)},
                                    {"controller", morph.controller.empty() ? Json() : Json(morph.controller)}});
    }
}

void replyWithPort(CommandOutput& output, const PortReply& reply) {
    Json& fields = output.fields;
    fields["bones"] = serializeMap(reply.map, reply.boneNames);
    if (!reply.plan) {
        output.text = "Nothing was written.\n";
        return;
    }
    const PortPlan& plan = *reply.plan;
    fields["written"] = serializeWrittenFiles(output.context.writtenFiles);
    fields["kept"] = serializePortPaths(reply.keptFiles);
    fields["files"] = serializePortFiles(plan.paths);
    describePortInventory(fields, plan.inventory);
    for (const PortBone& bone : plan.bones) {
        const Json sourceName = bone.source == noBone ? Json() : Json(reply.boneNames.getDisplayName(bone.source));
        fields["skeleton"].push_back({{"name", bone.name}, {"source", sourceName}});
    }
    fields["reference"] = reply.referenceId;
    fields["height"] = plan.height;
    fields["locks"] = {plan.footLocks.position, plan.footLocks.rotation};
    fields["made_up"] = plan.report.generated;
    fields["merged"] = plan.report.merged;
    fields["not_carried_over"] = plan.report.dropped;
    fields["next_steps"] = plan.report.nextSteps;
    output.text =
        formatWrittenFiles(std::span(output.context.writtenFiles).first(reply.portFileCount), output.context.wasDryRun);
    for (const fs::path& file : reply.keptFiles) {
        output.text += std::format("Kept {}\n", formatPath(file));
    }
    output.text += "\n" + formatPortReport(plan.report);
    if (reply.compilation) {
        describeCompilation(output, *reply.compilation);
    }
    if (reply.installation) {
        describeInstallation(output, *reply.installation);
    }
}

}  // namespace

std::vector<Command> createPortCommands() {
    using enum CommandKind;
    return {
        createCommand(
            {"model.port", Job, "Convert any humanoid to a Garry's Mod add-on or a Left 4 Dead 2 survivor", "port"},
            portModel, replyWithPort),
        createCommand({"port.set", Edit, "Store a model's options for model.port"}, setPortSettings),
    };
}

}  // namespace rigtailor::commands
