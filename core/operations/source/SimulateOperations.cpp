#include "core/operations/source/SimulateOperations.h"

#include "core/base/Text.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/source/SimulateSelection.h"
#include "core/source/ModelConversion.h"
#include "core/source/game/BoneMerge.h"
#include "core/source/game/JigglePlayback.h"

namespace rigtailor::operations {
namespace {

using namespace source;

/// Returns the rig with the trick that `proportions` would generate, using the tuning in `arguments`.
Result<GameRig> buildTunedRig(Simulation& simulation, const SimulateArguments& arguments, const GameModel& model,
                              const ProjectModel& settings, const StockClips& clips) {
    if (!model.planned) {
        return makeError("simulate.compiled", {settings.path},
                         "A compiled model plays as it is. To try another trick, height or lock, give its QC.");
    }
    const TrickTuning tuning = arguments.suggestsTuning ? suggestTuning(model, clips, arguments.tuning.applyTo({}))
                                                        : arguments.tuning.applyTo(settings.tuning);
    const TrickTuning existing = getCurrentTuning(model);
    simulation.trick = SimulatedTrick::Generated;
    simulation.tuning = {tuning.heightOffset.value_or(*existing.heightOffset),
                         tuning.footLocks || model.rig.locks.empty() ? tuning.footLocks : existing.footLocks};
    return buildGeneratedRig(model, tuning);
}

Result<GameRig> buildSimulationRig(Simulation& simulation, const SimulateArguments& arguments, const GameModel& model,
                                   const ProjectModel& settings, const StockClips& clips) {
    if (arguments.usesGeneratedTrick || arguments.suggestsTuning || arguments.tuning.heightOffset ||
        arguments.tuning.locks) {
        if (arguments.disablesTrick) {
            return makeError("simulate.conflict", {},
                             "--no-trick leaves nothing to generate or tune. Omit one of the options.");
        }
        return buildTunedRig(simulation, arguments, model, settings, clips);
    }
    if (arguments.disablesTrick) {
        return removeTricks(model.rig);
    }
    if (model.trickError) {
        Diagnostic error = *model.trickError;
        error.message += model.planned ? " --generated plays the model with a new trick." : "";
        return error;
    }
    const SimulatedTrick missing = model.planned ? SimulatedTrick::MissingFromQc : SimulatedTrick::MissingFromMdl;
    simulation.trick = model.rig.tricks.empty() ? missing : SimulatedTrick::Existing;
    simulation.isTrickCorrect = model.hasCorrectTrick;
    return model.rig;
}

/// Returns every frame of `motion`, and sets the metrics of the clip in `simulation`.
Result<studio::StudioClip> playMotion(Simulation& simulation, const GameScene& scene, const GameRig& rig,
                                      const Motion& motion, bool simulatesJiggle, const JobControl& job) {
    const mdl::MdlAnimationHeader timing = scene.getTiming(motion);
    RT_CHECK(checkLimit(limits::studioSamples, timing.frameCount * rig.bones.size(), {}));
    studio::StudioClip clip{timing.name, timing.framesPerSecond};
    JigglePlayback playback(simulatesJiggle ? scene.model.jiggleRules : std::vector<mdl::JiggleRule>());
    // The first pass only brings the jiggle bones into their periodic motion.
    for (int pass = 0; pass < (simulatesJiggle ? 2 : 1); ++pass) {
        clip.frames.clear();
        for (int frame = 0; frame < timing.frameCount; ++frame) {
            RT_CHECK(job.reportProgress(static_cast<double>(frame) / timing.frameCount, "Playing the clip"));
            RT_TRY(SequencePose posed, playback.advanceTo(scene, rig, motion, frame));
            simulation.gripError = std::max(simulation.gripError, posed.gripError);
            clip.frames.push_back(std::move(posed.pose));
        }
    }
    simulation.clipName = clip.name;
    simulation.frameCount = clip.frames.size();
    if (!scene.model.isFirstPersonArms) {
        RT_TRY(const auto unlocked, scene.computePoses(removeLocks(rig), motion));
        simulation.groundOffset = measurePosedGroundOffset(rig, clip.frames);
        simulation.kneeBend = measureKneeBend(rig, clip.frames, unlocked);
    }
    return clip;
}

SimulationContents listSceneContents(const GameScene& scene, const SimulateArguments& arguments,
                                     const DisplayModel& display) {
    SimulationContents contents{.appearance = display.appearance};
    if (scene.player) {
        const SequenceSet& set = scene.player->set();
        contents.poseParameters = set.poseParameters;
        for (const size_t index : set.listSequences(arguments.sequenceFilter,
                                                    scene.viewModel ? nullptr : findHoldType(arguments.holdType))) {
            const Motion motion{.sequence = index};
            contents.sequences.push_back({set.getSequence(index).name, set.getSequence(index).activity,
                                          std::string(scene.getHoldType(motion)->name),
                                          scene.getTiming(motion).frameCount});
        }
    }
    return contents;
}

Status checkVariantIndex(std::string_view noun, double index, size_t count) {
    if (index < 0 || index >= static_cast<double>(count) || index != std::floor(index)) {
        return makeError("command.bad-argument", {}, "Invalid {} {}: expected an integer from 0 to {}.", noun, index,
                         count - 1);
    }
    return {};
}

/// Returns `display` with the flexes of `arguments`, and stores their body groups in `selection`.
Result<Model> applyAppearanceArguments(const DisplayModel& display, const SimulateArguments& arguments,
                                       BodyGroupSelection& selection) {
    const mdl::ModelAppearance& appearance = display.appearance;
    RT_CHECK(checkVariantIndex("skin", arguments.skin.value_or(0), std::max<size_t>(appearance.skins.size(), 1)));
    RT_CHECK(checkVariantIndex("LOD", arguments.lod.value_or(0), appearance.lodDistances.size()));
    const auto groups =
        appearance.model.bodyGroups | std::views::transform(&BodyGroup::name) | std::ranges::to<std::vector>();
    RT_TRY(const auto submodels, parseAssignments(arguments.bodyGroups, groups, "body group"));
    for (const BodyGroup& group : appearance.model.bodyGroups) {
        if (const auto submodel = submodels.find(group.name); submodel != submodels.end()) {
            RT_CHECK(checkVariantIndex("submodel", submodel->second, group.submodels.size()));
            selection[group.name] = static_cast<int>(submodel->second);
        }
    }
    const auto controllers = appearance.flexRules.controllers | std::views::transform(&mdl::FlexController::name) |
                             std::ranges::to<std::vector>();
    RT_TRY(const mdl::FlexValues values, parseAssignments(arguments.flexValues, controllers, "flex controller"));
    return buildExportModel(display, values);
}

/// Adds the weapon of `simulation` to `model`. A view model's own bones are appended, with their motion in `clip`.
Status addSimulatedWeapon(Model& model, studio::StudioModel& animated, const Simulation& simulation,
                          const GameScene& scene, const Motion& motion, const JobControl& job) {
    RT_TRY(const WeaponModel weapon,
           scene.viewModel ? *scene.viewModel : loadWeaponModel(*scene.game, simulation.weapon, job));
    const std::vector<BoneIndex> matches = matchBonesByName(weapon.rig.bones, animated.bones);
    std::vector<size_t> addedBones;
    for (size_t bone = 0; scene.viewModel && bone < matches.size(); ++bone) {
        if (matches[bone] == noBone) {
            const Affine3f bind = toModelSpace(weapon.model->skeleton, weapon.model->skeleton.bindPose)[bone];
            model.skeleton.add({weapon.rig.bones[bone].name, noBone}, Transform::fromMatrix(bind));
            animated.bones.push_back({weapon.rig.bones[bone].name});
            addedBones.push_back(bone);
        }
    }
    for (auto&& [frame, pose] : std::views::enumerate(animated.clips.front().frames)) {
        if (!addedBones.empty()) {
            RT_TRY(const SequencePose posed, scene.player->computePose(weapon.rig, motion.sequence,
                                                                       static_cast<double>(frame), motion.parameters));
            for (const size_t bone : addedBones) {
                pose.push_back(computeModelFromBone(weapon.rig.bones, posed.pose, static_cast<BoneIndex>(bone)));
            }
        }
    }
    appendMergedMeshes(model, *weapon.model);
    return {};
}

/// The state of one `simulate` after its clip was played.
struct PlayedSimulation {
    Simulation& simulation;
    const GameScene& scene;
    const Motion& motion;
    studio::StudioClip clip;
};

/// Lists the model's contents and writes the output file, if `arguments` request them.
Status finishSimulation(Context& context, const SimulateArguments& arguments, ProjectModel settings,
                        PlayedSimulation played, FileSource& files) {
    const bool selectsAppearance =
        arguments.skin || arguments.lod || !arguments.bodyGroups.empty() || !arguments.flexValues.empty();
    const fs::path& output = arguments.output;
    if (output.empty() && !selectsAppearance && !arguments.listsContents) {
        return {};
    }
    RT_TRY(const auto asset, context.assets.get(settings.path, context.job));
    Model model = *asset->model;
    files.setTextureDirectories(asset->textureDirectories);
    if (played.scene.game) {
        played.scene.game->mountInto(files);
    }
    Diagnostics displayDiagnostics;
    ReadContext readContext{files, displayDiagnostics, context.job};
    const DisplayVariant variant{static_cast<size_t>(std::max(arguments.skin.value_or(0), 0)),
                                 static_cast<size_t>(std::max(arguments.lod.value_or(0), 0))};
    RT_TRY(const DisplayModel display,
           loadDisplayModel(settings.path, !played.scene.model.planned, variant, readContext));
    // Otherwise the asset is written, which has the project's edits.
    if (selectsAppearance || arguments.listsContents || played.scene.game || !display.irises.sourceMeshes().empty()) {
        context.diagnostics.append_range(displayDiagnostics);
        RT_TRY(model, applyAppearanceArguments(display, arguments, settings.bodyGroupSelection));
    }
    if (arguments.listsContents) {
        played.simulation.contents = listSceneContents(played.scene, arguments, display);
    }
    if (output.empty()) {
        return {};
    }
    RT_CHECK(requireExtension(output, "simulate.unknown-format", {".glb", ".gltf", ".vrm", ".fbx", ".bvh"}));
    RT_CHECK(checkNotInputFile({.sourcePaths = files.requestedPaths()}, output));
    studio::StudioModel animated{.bones = played.scene.model.rig.bones, .clips = {std::move(played.clip)}};
    if (model.skeleton.size() != std::ssize(animated.bones)) {
        return makeError("simulate.changed", {settings.path},
                         "The model has changed since it was opened. Reload it, and try again.");
    }
    if (!played.simulation.weapon.empty()) {
        RT_CHECK(addSimulatedWeapon(model, animated, played.simulation, played.scene, played.motion, context.job));
    }
    if (arguments.simulatesJiggle) {
        model.springRig = {};  // The clip contains their motion.
    }
    model.clips = toModel(animated, {}).clips;
    RT_TRY(const FilePlan plan, planModelExport(context, model, settings, output, arguments.exportOptions));
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return {};
}

Result<Simulation> simulateFile(Context& context, const ProjectModel& settings, const SimulateArguments& arguments) {
    FileSource files(context.session.workingDirectory);
    ReadContext readContext{files, context.diagnostics, context.job};
    const std::string& reference = arguments.reference ? *arguments.reference : settings.reference;
    RT_TRY(const auto game, resolveOptionalGame(context, arguments.game));
    RT_TRY(const HoldType* requestedHoldType, resolveHoldType(arguments.holdType));
    RT_TRY(GameModel opened, openGameModel(settings.path, reference, readContext));
    RT_TRY(const GameScene scene,
           openGameScene(std::move(opened), settings.path, game, readContext, requestedHoldType));
    const GameModel& model = scene.model;
    Simulation simulation{.reference = {.id = model.reference.id, .reason = model.reference.reason},
                          .unsimulated = scene.listUnsimulated(arguments.simulatesJiggle),
                          .isFirstPersonArms = model.isFirstPersonArms,
                          .usesGameClips = scene.stockSequences.front().has_value()};
    studio::StudioClip fileClip;
    RT_TRY(const Motion motion, selectMotion(simulation, arguments, scene, fileClip, readContext));
    RT_TRY(GameRig rig, buildSimulationRig(simulation, arguments, model, settings, scene.stockClips));
    if (arguments.disablesLocks) {
        rig.locks.clear();
    }
    RT_TRY(studio::StudioClip clip, playMotion(simulation, scene, rig, motion, arguments.simulatesJiggle, context.job));
    simulation.metrics = scene.measure(rig);
    if (const HoldType* holdType = scene.getHoldType(motion)) {
        simulation.holdType = holdType->name;
        simulation.weapon = scene.viewModel ? scene.viewModel->path
                                            : findWeaponFile(*scene.game, holdType->worldModels, files).value_or("");
    }
    RT_CHECK(finishSimulation(context, arguments, settings, {simulation, scene, motion, std::move(clip)}, files));
    return simulation;
}

/// Returns the model that `arguments` select. Fails if `arguments` conflict.
Result<ProjectModel> findSimulatedModel(const Context& context, const SimulateArguments& arguments) {
    if (arguments.disablesLocks && (arguments.suggestsTuning || arguments.tuning.locks)) {
        return makeError("command.bad-argument", {},
                         "'no_locks' disables the locks, so it cannot be combined with 'locks' or 'suggest'.");
    }
    if (arguments.game.empty() && (!arguments.poseParameters.empty() || !arguments.holdType.empty())) {
        return makeError("command.bad-argument", {},
                         "'pose_parameters' and 'hold_type' apply to the game's sequences, so they need 'game'.");
    }
    if (!arguments.sequenceFilter.empty() && !arguments.listsContents) {
        return makeError("command.bad-argument", {}, "'filter' selects the sequences to list, so it needs 'list' too.");
    }
    return context.findModel(arguments.assetId, arguments.paths);
}

}  // namespace

RT_SCHEMA(
    SimulateArguments,
    describeArgument(&T::paths, "paths", "QC or MDL files, or directories to search for them", "QC|MDL"),
    describeAssetId(&T::assetId),
    describeArgument(
        &T::clip, "clip",
        "idle, walk, crouch or aim; a sequence of the game; or a stock clip's SMD, DMX or MDL (default: walk)",
        "--clip FILE|NAME"),
    describeArgument(&T::clipFile, "from", "A file with several clips, of which --clip names one", "--from FILE"),
    describeArgument(&T::reference, "reference",
                     "A stock set's ID, or any file with a skeleton (default: by $includemodel)",
                     "--reference ID|FILE"),
    describeArgument(&T::disablesTrick, "no_trick", "Disable the proportion trick", "--no-trick"),
    describeArgument(&T::disablesLocks, "no_locks", "Disable the IK locks", "--no-locks"),
    describeArgument(&T::usesGeneratedTrick, "generated",
                     "Play the trick that `proportions` would write; a height, locks or --suggest do so too",
                     "--generated"),
    flattenFields(&T::tuning),
    describeArgument(&T::suggestsTuning, "suggest",
                     "Choose the height offset and lock weights that minimize the ground offset", "--suggest"),
    describeArgument(&T::output, "out", "Write the model with this motion: .glb, .gltf, .vrm, .fbx or .bvh",
                     "--out FILE"),
    describeArgument(&T::game, "game", "Play the sequences of this game: gmod, l4d2 or a directory", "--game GAME"),
    describeArgument(&T::poseParameters, "pose_parameters",
                     "With --game: a pose parameter's value; may be repeated (default: move_x=1, others 0)",
                     "--pose-parameter NAME=VALUE"),
    describeArgument(&T::holdType, "hold_type",
                     "With --game: the weapon class, such as ar2, of the default clip, the list and a view model",
                     "--hold-type NAME"),
    describeArgument(
        &T::listsContents, "list",
        "Also list the sequences, pose parameters, skins, LODs, body groups, flex controllers and collision solids",
        "--list"),
    describeArgument(&T::sequenceFilter, "filter",
                     "With --list: only sequences whose name or activity contains these words", "--filter TEXT"),
    describeArgument(&T::skin, "skin", "The skin of the written model, from 0", "--skin N"),
    describeArgument(&T::lod, "lod", "The LOD of the written model, from 0", "--lod N"),
    describeArgument(&T::bodyGroups, "body_groups",
                     "A body group's submodel in the written model, from 0; may be repeated", "--body-group NAME=N"),
    describeArgument(&T::flexValues, "flexes", "A flex controller's value in the written model; may be repeated",
                     "--flex NAME=VALUE"),
    describeArgument(&T::simulatesJiggle, "jiggle", "Simulate the jiggle bones in the written motion", "--jiggle"),
    describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))

Result<Simulation> simulateModel(Context& context, const SimulateArguments& arguments) {
    RT_TRY(const ProjectModel model, findSimulatedModel(context, arguments));
    return simulateFile(context, model, arguments);
}

Result<BatchReply<Simulation>> simulateModels(Context& context, const SimulateArguments& arguments) {
    RT_CHECK(findSimulatedModel(context, arguments));
    if (!arguments.output.empty()) {
        return makeError("command.bad-argument", {},
                         "'out' accepts only one model. Specify a single QC or MDL, or omit 'out'.");
    }
    RT_TRY(const auto files, collectBatchFiles(arguments.paths, std::array<std::string_view, 2>{".qc", ".mdl"}));
    return runBatch<Simulation>(context, files, std::bind_back(simulateFile, std::cref(arguments)));
}

}  // namespace rigtailor::operations
