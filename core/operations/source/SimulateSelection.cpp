#include "core/operations/source/SimulateSelection.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"

namespace rigtailor::operations {
namespace {

using namespace source;

Result<studio::StudioClip> readNamedClip(Simulation& simulation, const fs::path& path, const std::string& name,
                                         const Reference& reference, ReadContext& readContext) {
    RT_TRY(ClipFile file, readClipFile(path, reference, readContext));
    simulation.clipFile = {{}, file.unreadable, file.matchedBoneCount, file.coreBoneCount};
    const auto isNamed = [&](const std::string& item) { return equalsIgnoringCase(item, name); };
    if (const auto match = std::ranges::find_if(file.clips, isNamed, &studio::StudioClip::name);
        match != file.clips.end()) {
        return std::move(*match);
    }
    const int index = name.empty() && file.clips.size() == 1 ? 0 : parseInteger(name).value_or(-1);
    if (index >= 0 && index < std::ssize(file.clips)) {
        return std::move(file.clips[index]);
    }
    if (file.clips.empty() || std::ranges::any_of(file.unreadable, isNamed)) {
        return makeError("clip.unreadable", {path},
                         "The clip could not be read; see the warning. Fix that, or choose another.");
    }
    const auto names = file.clips | std::views::transform(&studio::StudioClip::name) | std::ranges::to<std::vector>();
    return makeError("clip.unknown", {path},
                     name.empty() ? std::format("This file has {}: {}. Choose one with --from FILE --clip NAME.",
                                                formatCount(names.size(), "clip"), formatList(names))
                                  : std::format("This file has no clip '{}' that plays by itself. The nearest are {}.",
                                                name, formatList(findNearestNames(name, names))));
}

/// Returns the sequence called `name`. If that is empty, returns one of `holdType`, preferably a standing one.
std::optional<size_t> findSceneSequence(const GameScene& scene, const std::string& name, const HoldType* holdType) {
    if (!scene.player) {
        return std::nullopt;
    }
    const SequenceSet& set = scene.player->set();
    if (!name.empty()) {
        return set.findSequence(name);
    }
    if (scene.model.isFirstPersonArms) {
        return set.findActivity(standingActivities).value_or(set.listSequences().front());
    }
    const std::vector<size_t> matches = holdType == nullptr ? std::vector<size_t>() : set.listSequences({}, holdType);
    return matches.empty() ? std::nullopt
                           : std::optional(set.findStandingSequence(*holdType).value_or(matches.front()));
}

Diagnostic makeUnknownClipError(const GameScene& scene, const std::string& name) {
    if (!scene.player) {
        return makeError(
            "clip.unknown", {},
            "'{}' is neither a file nor a built-in clip. Give an SMD, DMX or MDL, or one of idle, walk, "
            "crouch and aim. {}",
            name, scene.game ? "The game has no sequences for this model." : "For the game's sequences, add --game.");
    }
    if (scene.model.sequenceNames.contains(toLowerCase(name))) {
        return makeError("clip.unknown", {},
                         "The QC itself defines '{}', which hides any included sequence of that name. Compile the "
                         "model, and simulate its MDL.",
                         name);
    }
    const auto names = scene.player->set().entriesByName | std::views::keys | std::ranges::to<std::vector>();
    return makeError("clip.unknown", {},
                     "The included models have no sequence '{}'. The nearest are {}; --list shows them all.", name,
                     formatList(findNearestNames(name, names)));
}

Result<Motion> findNamedMotion(Simulation& simulation, const SimulateArguments& arguments, const GameScene& scene,
                               studio::StudioClip& fileClip, ReadContext& readContext) {
    const std::string& name = arguments.clip;
    if (!arguments.clipFile.empty()) {
        RT_TRY(fileClip, readNamedClip(simulation, arguments.clipFile, name, scene.model.reference, readContext));
        return Motion{&fileClip};
    }
    RT_TRY(const HoldType* holdType, resolveHoldType(arguments.holdType));
    if (const std::optional<size_t> sequence = findSceneSequence(scene, name, holdType)) {
        return Motion{.sequence = *sequence};
    }
    if (holdType != nullptr && name.empty()) {
        return makeError("clip.unknown", {},
                         "The model has no sequence of the hold type '{}'. --list shows its sequences.",
                         holdType->name);
    }
    const auto clips = scene.stockClips.listClips();
    for (const auto& [clip, sequence] : std::views::zip(clips, scene.stockSequences)) {
        if (equalsIgnoringCase(clip->name, name.empty() ? "walk" : name)) {
            return sequence ? Motion{.sequence = *sequence} : Motion{clip};
        }
    }
    if (const auto path = readContext.files.findFile(parsePath(name))) {
        RT_TRY(fileClip, readNamedClip(simulation, *path, {}, scene.model.reference, readContext));
        return Motion{&fileClip};
    }
    return makeUnknownClipError(scene, name);
}

}  // namespace

Result<std::map<std::string, double>> parseAssignments(std::span<const std::string> assignments,
                                                       std::span<const std::string> validNames, std::string_view noun) {
    std::map<std::string, double> values;
    for (const std::string_view assignment : assignments) {
        const size_t separator = assignment.rfind('=');
        const auto value =
            separator == std::string_view::npos ? std::nullopt : parseNumber(assignment.substr(separator + 1));
        if (!value) {
            return makeError("command.bad-argument", {}, "Invalid {} '{}': expected NAME=NUMBER.", noun, assignment);
        }
        const std::string_view name = assignment.substr(0, separator);
        const auto match = std::ranges::find_if(validNames, std::bind_front(equalsIgnoringCase, name));
        if (match == validNames.end()) {
            return makeError("simulate.unknown-name", {}, "There is no {} '{}'. {}", noun, name,
                             validNames.empty()
                                 ? "Omit the option."
                                 : std::format("The nearest are {}.", formatList(findNearestNames(name, validNames))));
        }
        values[*match] = *value;
    }
    return values;
}

Result<const source::HoldType*> resolveHoldType(std::string_view name) {
    const HoldType* holdType = findHoldType(name);
    if (holdType == nullptr && !name.empty()) {
        return makeError("simulate.unknown-name", {}, "There is no hold type '{}'. Give one of {}.", name,
                         joinText(getHoldTypes() | std::views::transform(&HoldType::name), ", "));
    }
    return holdType;
}

Result<source::Motion> selectMotion(Simulation& simulation, const SimulateArguments& arguments,
                                    const source::GameScene& scene, studio::StudioClip& fileClip,
                                    ReadContext& readContext) {
    RT_TRY(Motion motion, findNamedMotion(simulation, arguments, scene, fileClip, readContext));
    const auto parameters =
        motion.clip == nullptr ? scene.player->set().poseParameters : std::vector<mdl::MdlPoseParameter>();
    const auto names =
        parameters | std::views::transform(&mdl::MdlPoseParameter::name) | std::ranges::to<std::vector>();
    RT_TRY(motion.parameters, parseAssignments(arguments.poseParameters, names, "pose parameter"));
    for (const mdl::MdlPoseParameter& parameter : parameters) {
        simulation.poseParameters[parameter.name] = getPoseParameter(parameter, motion.parameters);
    }
    return motion;
}

}  // namespace rigtailor::operations
