#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/commands/map/MapFields.h"
#include "core/operations/map/MapOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {

using namespace humanoid;
using namespace operations;

namespace {

Json serializeCandidate(const BoneCandidate& candidate, const MapBoneNames& names) {
    return {{"bone", candidate.bone == noBone ? Json() : Json(names.getDisplayName(candidate.bone))},
            {"confidence", toRoundedJson(candidate.confidence, 2)},
            {"reason", candidate.reason}};
}

Json serializeRoleMatch(const RoleMatch& roleMatch, const MapBoneNames& names) {
    Json entry = serializeCandidate(roleMatch.selected, names);
    entry["alternatives"] = Json::array();
    for (const BoneCandidate& alternative : roleMatch.alternatives) {
        entry["alternatives"].push_back(serializeCandidate(alternative, names));
    }
    return entry;
}

std::string formatMapTable(const EffectiveMap& effective, const MapBoneNames& names) {
    if (!effective.isHumanoid() && effective.map.countMappedRoles() == 0) {
        return "No roles are mapped.\n";
    }
    std::string text;
    for (const Role role : getAllRoles()) {
        const bool isMissing = !effective.map.hasRole(role) && isRequired(role, effective.profile);
        if (effective.map.hasRole(role) || isMissing || effective.isOverridden[role]) {
            const char* suffix = isMissing                          ? "  (missing)"
                                 : effective.isOverridden[role]     ? "  (override)"
                                 : effective.hasLowConfidence(role) ? "  (low confidence)"
                                                                    : "";
            text += std::format("{:<25}{}{}\n", getRoleName(role),
                                effective.map.hasRole(role) ? names.getDisplayName(effective.map[role]) : "-", suffix);
        }
    }
    const size_t missingCount = effective.map.findMissingRoles(effective.profile).size();
    return text + std::format("{} of {} mapped; {}.\n", effective.map.countMappedRoles(), roleCount,
                              missingCount == 0
                                  ? "every required role has a bone"
                                  : formatCount(missingCount, "required role is", "required roles are") + " missing");
}

void replyWithMatch(CommandOutput& output, const EffectiveMap& effective, const MapBoneNames& names) {
    output.fields["humanoid"] = effective.isHumanoid();
    output.fields["complete"] = effective.isComplete();
    output.fields["profile"] = getProfileName(effective.profile);
    output.fields["missing"] = Json::array();
    for (const Role role : effective.map.findMissingRoles(effective.profile)) {
        output.fields["missing"].push_back(getRoleName(role));
    }
    for (const Role role : getAllRoles()) {
        output.fields["slots"][getRoleName(role)] = serializeRoleMatch(effective.match.roles[role], names);
    }
    output.text += formatMapTable(effective, names);
}

void replyWithInspectedMap(CommandOutput& output, const MapReply& reply) {
    output.fields["bones"] = serializeMap(reply.effective.map, reply.names);
    replyWithMatch(output, reply.effective, reply.names);
    replyWithWrittenFiles(output);
}

void replyWithStoredMap(CommandOutput& output, const MapReply& reply) {
    const auto& [effective, names, storedOverrides] = reply;
    output.fields["bones"] = names.displayNames();
    output.fields["detected"] = serializeMap(effective.detected, names);
    output.fields["overrides"] = Json::object();
    for (const auto& [role, stored] : storedOverrides) {
        const auto bone = names.find(stored);
        output.fields["overrides"][role] = bone ? names.getDisplayName(*bone) : stored;
    }
    output.fields["effective"] = serializeMap(effective.map, names);
    replyWithMatch(output, effective, names);
}

}  // namespace

Json serializeMap(const HumanoidMap& map, const MapBoneNames& names) {
    Json bones = Json::object();
    for (const Role role : getAllRoles()) {
        if (map.hasRole(role)) {
            bones[getRoleName(role)] = names.getDisplayName(map[role]);
        }
    }
    return bones;
}

std::vector<Command> createMapCommands() {
    using enum CommandKind;
    return {
        createCommand({"model.map", Job, "Find, check and export a model's humanoid map", "map"}, inspectMap,
                      replyWithInspectedMap),
        createCommand({"animation.retarget_map_get", Query, "Return a model's bones, detected map and overrides"},
                      getMap, replyWithStoredMap),
        createCommand({"animation.retarget_auto", Edit, "Detect and store a model's humanoid map"}, detectMap,
                      replyWithStoredMap),
        createCommand(
            {"animation.retarget_map_set", Edit, "Override roles of a humanoid map, even if its checks then fail"},
            setMap, replyWithStoredMap),
        createCommand({"map.assign", Edit, "Assign a bone to a role, and unassign it from any other role"}, assignBone,
                      replyWithStoredMap),
        createCommand({"map.mirror", Edit, "Mirror the bone assignments of one side to the other"}, mirrorMap,
                      replyWithStoredMap),
        createCommand({"map.swap_sides", Edit, "Exchange a map's left and right"}, swapMapSides, replyWithStoredMap),
        createCommand({"map.load", Edit, "Load a model's map from a file that was exported as JSON"}, loadMap,
                      replyWithStoredMap),
    };
}

}  // namespace rigtailor::commands
