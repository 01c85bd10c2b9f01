#include "core/commands/source/SimulateReply.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

using namespace operations;
using namespace source;

/// Returns the field `trick` and a line of text.
std::pair<const char*, const char*> describeSimulatedTrick(SimulatedTrick trick) {
    switch (trick) {
    case SimulatedTrick::Disabled:
        return {"none", "Played without the trick."};
    case SimulatedTrick::Generated:
        return {"generated", "Played with the trick that `proportions` would write."};
    case SimulatedTrick::Existing:
        return {"own", "Played with the model's own trick."};
    case SimulatedTrick::MissingFromQc:
        return {"none", "The QC has no trick; --generated plays it with one."};
    default:
        return {"none", "The model has no trick."};
    }
}

Json reportGroundOffset(std::string& text, std::string_view label, const std::optional<GroundOffset>& offset) {
    if (!offset) {
        return {};
    }
    text += std::format("Ground offset, {}: {} to {} units\n", label, formatFixed(offset->min, 2),
                        formatFixed(offset->max, 2));
    return {{"min", offset->min}, {"max", offset->max}};
}

Json reportHandOffset(std::string& text, std::string_view side, const std::optional<double>& offset) {
    if (!offset) {
        return {};
    }
    text += std::format("Hand offset, {}: {} units from the stock grip\n", side, formatFixed(*offset, 2));
    return *offset;
}

Json reportKneeBend(std::string& text, std::string_view label, const std::optional<double>& degrees) {
    if (!degrees) {
        return {};
    }
    text += std::format("Knee bend added by the foot locks, {}: {} degrees\n", label, formatFixed(*degrees, 1));
    return *degrees;
}

void reportSequence(CommandOutput& output, const Simulation& simulation) {
    Json& fields = output.fields;
    fields["hold_type"] = simulation.holdType;
    fields["pose_parameters"] = simulation.poseParameters;
    fields["weapon"] = simulation.weapon.empty() ? Json() : Json(formatPath(simulation.weapon));
    fields["grip_error"] = simulation.gripError ? Json(*simulation.gripError) : Json();
    output.text += std::format("Sequence '{}', hold type {}{}\n", simulation.clipName, simulation.holdType,
                               simulation.weapon.empty() ? "" : ", with " + formatPath(simulation.weapon.filename()));
    if (simulation.gripError) {
        output.text += std::format("Grip error after the IK rules: {} units\n", formatFixed(*simulation.gripError, 2));
    }
}

Json reportCollisionSolids(std::string& text, const mdl::ModelAppearance& appearance) {
    Json solids = Json::array();
    for (const mdl::CollisionSolid& solid : appearance.collisionSolids) {
        const std::string& bone = appearance.model.bones[solid.bone].name;
        Json limits;
        text += std::format("Collision solid {}", bone);
        for (int axis = 0; solid.jointLimits && axis < 3; ++axis) {
            const double min = solid.jointLimits->min()[axis];
            const double max = solid.jointLimits->max()[axis];
            limits.push_back({min, max});
            text += std::format(", {} {:g} to {:g}", "xyz"[axis], min, max);
        }
        text += "\n";
        solids.push_back({{"bone", bone}, {"limits", std::move(limits)}});
    }
    return solids;
}

Json reportContents(std::string& text, const SimulationContents& contents) {
    const mdl::ModelAppearance& appearance = contents.appearance;
    Json fields{{"skin_count", std::max<size_t>(appearance.skins.size(), 1)},
                {"lod_distances", appearance.lodDistances}};
    for (const char* key : {"sequences", "pose_parameters", "body_groups", "flex_controllers", "eyeballs"}) {
        fields[key] = Json::array();
    }
    for (const auto& [name, activity, holdType, frameCount] : contents.sequences) {
        fields["sequences"].push_back(
            {{"name", name}, {"activity", activity}, {"hold_type", holdType}, {"frames", frameCount}});
        text += std::format("Sequence {}, {}, {}\n", name, holdType, formatCount(frameCount, "frame"));
    }
    const auto reportRanges = [&](const char* key, const char* label, const auto& ranges) {
        for (const auto& range : ranges) {
            fields[key].push_back({{"name", range.name}, {"min", range.min}, {"max", range.max}});
            text += std::format("{} {}, {:g} to {:g}\n", label, range.name, range.min, range.max);
        }
    };
    reportRanges("pose_parameters", "Pose parameter", contents.poseParameters);
    reportRanges("flex_controllers", "Flex controller", appearance.flexRules.controllers);
    for (const BodyGroup& group : appearance.model.bodyGroups) {
        const auto names = group.submodels | std::views::transform(&Submodel::name) | std::ranges::to<std::vector>();
        fields["body_groups"].push_back({{"name", group.name}, {"submodels", names}});
        text += std::format("Body group {}: {}\n", group.name, joinText(names, ", "));
    }
    for (const mdl::Eyeball& eyeball : appearance.eyeballs) {
        fields["eyeballs"].push_back(eyeball.name);
    }
    fields["collision_solids"] = reportCollisionSolids(text, appearance);
    text += std::format("{}, {}, {}\n", formatCount(fields["skin_count"].get<size_t>(), "skin"),
                        formatCount(appearance.lodDistances.size(), "LOD"),
                        formatCount(appearance.eyeballs.size(), "eyeball"));
    return fields;
}

}  // namespace

void replyWithSimulation(CommandOutput& output, const FileResponse<Simulation>& response,
                         const SimulateArguments& /*arguments*/) {
    const Simulation& simulation = *response.reply;
    Json& fields = output.fields;
    std::string& text = output.text;
    if (simulation.clipFile) {
        fields["matched_bones"] = simulation.clipFile->matchedBoneCount;
        fields["unreadable_clips"] = simulation.clipFile->unreadable;
    }
    const auto [trickName, trickText] = describeSimulatedTrick(simulation.trick);
    fields["trick"] = trickName;
    text = std::format("{}\nReference: {}. {}\n{}\n", formatPath(response.file), simulation.reference.id,
                       simulation.reference.reason,
                       simulation.isTrickCorrect ? "Played with the model's own trick, which is correct." : trickText);
    fields["trick_correct"] = simulation.isTrickCorrect;
    fields["first_person"] = simulation.isFirstPersonArms;
    fields["game_clips"] = simulation.usesGameClips;
    text += simulation.isFirstPersonArms ? "These are first-person arms, so they are not measured as a body.\n" : "";
    if (!simulation.holdType.empty()) {
        reportSequence(output, simulation);
    }
    if (const auto& [height, locks] = simulation.tuning; height) {
        fields["height_offset"] = *height;
        text += "Tuning: --height-offset " + formatShortest(*height);
        if (locks) {
            fields["locks"] = {locks->position, locks->rotation};
            text += std::format(" --locks {},{}", formatShortest(locks->position), formatShortest(locks->rotation));
        }
        text += "\n";
    }
    fields["reference"] = simulation.reference.id;
    fields["clip"] = simulation.clipName;
    fields["frames"] = simulation.frameCount;
    const auto label = std::format("'{}' ({})", simulation.clipName, formatCount(simulation.frameCount, "frame"));
    fields["floor_gap"] = reportGroundOffset(text, label, simulation.groundOffset);
    const GameMetrics& metrics = simulation.metrics;
    fields["floor_gaps"] = {{"standing", reportGroundOffset(text, "standing", metrics.standing)},
                            {"walking", reportGroundOffset(text, "walking", metrics.walking)},
                            {"crouching", reportGroundOffset(text, "crouching", metrics.crouching)}};
    fields["hand_reach"] = {{"left", reportHandOffset(text, "left", metrics.leftHandOffset)},
                            {"right", reportHandOffset(text, "right", metrics.rightHandOffset)}};
    fields["knee_bend"] = reportKneeBend(text, label, simulation.kneeBend);
    fields["standing_knee_bend"] = reportKneeBend(text, "standing", metrics.kneeBend);
    if (simulation.contents) {
        fields["contents"] = reportContents(text, *simulation.contents);
    }
    fields["not_modelled"] = simulation.unsimulated;
    text += std::format("Not simulated: {}.\n", joinText(simulation.unsimulated, "; "));
    replyWithWrittenFiles(output);  // A batch writes no files.
}

}  // namespace rigtailor::commands
