#include "core/operations/retarget/MotionOperations.h"

#include "core/base/Text.h"
#include "core/operations/ClipLibrary.h"
#include "core/operations/ClipLookup.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/map/MapArguments.h"
#include "core/operations/retarget/RetargetAccess.h"

namespace rigtailor::operations {

using namespace retarget;

namespace {

Result<MotionInput> resolveMotionInput(Context& context, const LoadedModel& loaded,
                                       const MeasureMotionArguments& arguments) {
    const Skeleton& skeleton = loaded.asset->model->skeleton;
    const RoleNames overrides = getRolePairs(arguments.overrides);
    RT_TRY(const EffectiveMap effective, computeEffectiveMap(*loaded.asset, loaded.settings, overrides));
    const humanoid::HumanoidMap& map = effective.map;
    using enum humanoid::Role;
    MotionInput input{map[Hips], {map[LeftHand], map[RightHand]}, skeleton.bindPose};
    if (effective.isComplete() || arguments.headHeight) {
        RT_TRY(const auto rig, prepareProjectRig(loaded.settings, context.assets, context.job, overrides));
        input = createMotionInput(*rig);
    }
    if (arguments.rootBone) {
        RT_TRY(input.root, MapBoneNames(skeleton).requireBone(*arguments.rootBone));
    }
    if (input.root == noBone) {
        return makeError("motion.no-root", {loaded.asset->path},
                         "No bone is mapped as the hips. Specify the root motion bone with --root.");
    }
    return input;
}

Result<Vector3f> parseGoalPoint(const RawJson& argument, std::string_view key) {
    const std::string_view text = argument.text;
    const bool isDelimited = text.starts_with('[') || text.starts_with('"');
    const std::vector<std::string_view> parts = split(isDelimited ? text.substr(1, text.size() - 2) : text, ',');
    Vector3f point = Vector3f::Zero();
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> value = parts.size() == 3 ? parseNumber(trimWhitespace(parts[axis])) : std::nullopt;
        if (!value || std::abs(*value) > maxGoalMeters) {
            return makeError("command.bad-argument", {}, "'{}' must be X,Y,Z in meters, such as 2,0,-1.5, not {}.", key,
                             text);
        }
        point[axis] = static_cast<float>(*value);
    }
    return point;
}

Result<PlacementGoal> parsePlacementGoal(const MeasureMotionArguments& arguments) {
    ClipGoal goal{.hand = arguments.hand, .releaseSeconds = arguments.releaseSeconds};
    if (arguments.aim) {
        RT_TRY(goal.aim, parseGoalPoint(*arguments.aim, "aim_at"));
    }
    if (arguments.endPosition) {
        RT_TRY(goal.endPosition, parseGoalPoint(*arguments.endPosition, "arrive_at"));
    }
    if (arguments.isInPlace && (goal.aim || goal.endPosition)) {
        return makeError("command.bad-argument", {},
                         "'in_place' cannot be combined with 'aim_at' or 'arrive_at'. Omit one of them.");
    }
    return GoalSettings{goal, arguments.headHeight}.toPlacementGoal();
}

/// An error in solving `goal` names `clip` and `file`.
Result<MeasuredClip> measureAndSolveClip(const Skeleton& skeleton, const Clip& clip, const MotionInput& input,
                                         const PlacementGoal& goal, const fs::path& file) {
    MeasuredClip measured{clip.name, clip.duration};
    RT_TRY(measured.motion, measureClipMotion(skeleton, clip, input));
    measured.throwingHand = measured.motion.selectThrowingHand(goal.hand);
    const Result<Placement> placement = solvePlacement(input, measured.motion, goal);
    if (!placement) {
        return makeError(placement.error().code, {file}, "'{}': {}", clip.name, placement.error().message);
    }
    if (goal.hasConstraints()) {
        measured.placement = *placement;
    }
    return measured;
}

/// Returns the source model's name for `arguments.clip`.
Result<std::string> resolveGoalClipName(Context& context, const SetClipGoalArguments& arguments) {
    const Project& project = context.session.project;
    const ProjectModel* source = arguments.sourceId ? project.find(*arguments.sourceId) : findRetargetSource(project);
    if (source == nullptr || !arguments.clip) {
        return makeError("command.missing-argument", {},
                         "A goal belongs to a clip of the source. Give 'clip', and an open model as "
                         "'source_asset_id' unless the project has chosen one.");
    }
    RT_TRY(const std::shared_ptr<const Asset> asset, context.assets.get(source->path, context.job));
    RT_TRY(const size_t index, findClip(*asset->model, *arguments.clip));
    return asset->model->clips[index].name;
}

}  // namespace

RT_SCHEMA(
    MeasureMotionArguments, describeModelPath(&T::path), describeAssetId(&T::assetId),
    describeArgument(&T::clips, "clips", "A clip, by name or by index from 0; may be repeated (default: all)",
                     "--clip CLIP"),
    describeArgument(&T::rootBone, "root", "The root motion bone, instead of the hips", "--root BONE"),
    describeRoleOverrides(&T::overrides),
    describeArgument(&T::hand, "hand", "The hand that throws, instead of the faster one", "--hand SIDE")
        .values({"left", "right"}),
    describeArgument(&T::aim, "aim_at", "Rotate the character to aim the throw at this point: [x, y, z] in meters",
                     "--aim-at X,Y,Z"),
    describeArgument(&T::releaseSeconds, "release_at", "Shift the clip so that the release falls at this time",
                     "--release-at SECONDS")
        .range(0, maxReleaseSeconds),
    describeArgument(&T::endPosition, "arrive_at", "Translate the character to end at this point: [x, y, z] in meters",
                     "--arrive-at X,Y,Z"),
    describeArgument(&T::headHeight, "head_height", "Scale the character so that its head joint rests at this height",
                     "--head-height METERS")
        .range(minHeadHeight, maxHeadHeight),
    describeArgument(&T::isInPlace, "in_place", "Write the clips without root motion", "--in-place"),
    describeArgument(&T::output, "out",
                     "Write the model with the aligned clips: .glb, .gltf, .vrm, .fbx, .bvh, or a directory for SMDs",
                     "--out PATH"),
    describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))
RT_SCHEMA(
    SetClipGoalArguments, describeAssetId(&T::assetId),
    describeArgument(&T::sourceId, "source_asset_id", "The model that has the clip (default: the selected source)"),
    describeArgument(&T::clip, "clip", "The source's clip, by name or by index from 0"),
    describeArgument(&T::goal, "goal",
                     "Replaces the clip's goal: any of hand, aim_at [x, y, z], release_at and arrive_at [x, y, z]"),
    describeArgument(&T::headHeight, "head_height", "In meters, for all clips; null keeps the original height"))

Result<MeasuredMotion> measureMotion(Context& context, const MeasureMotionArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId, arguments.path));
    const Model& model = *loaded.asset->model;
    const Skeleton& skeleton = model.skeleton;
    RT_TRY(const std::vector<size_t> selected, selectClips(model, arguments.clips, loaded.asset->path));
    RT_TRY(const MotionInput input, resolveMotionInput(context, loaded, arguments));
    RT_TRY(const PlacementGoal goal, parsePlacementGoal(arguments));
    MeasuredMotion reply{skeleton.bones[input.root].name, input.headHeight};
    std::vector<Clip> placedClips;
    for (const size_t index : selected) {
        const Clip& clip = model.clips[index];
        RT_CHECK(context.job.reportProgress(0.5 * reply.clips.size() / selected.size(), clip.name));
        RT_TRY(MeasuredClip measured, measureAndSolveClip(skeleton, clip, input, goal, loaded.asset->path));
        if (!arguments.output.empty()) {
            Clip copy = arguments.isInPlace ? animation::removeRootMotion(skeleton, clip, measured.motion.root) : clip;
            const Placement placement = measured.placement.value_or(Placement());
            RT_TRY(placedClips.emplace_back(), retarget::placeClip(skeleton, std::move(copy), placement));
        }
        reply.clips.push_back(std::move(measured));
    }
    if (!arguments.output.empty()) {
        RT_TRY(const FilePlan plan, planClipLibrary(context, model, loaded.settings, std::move(placedClips),
                                                    arguments.output, arguments.exportOptions));
        RT_CHECK(writeOutputFiles(context, plan, {&loaded.settings, 1}, arguments.isDryRun));
    }
    return reply;
}

Status setClipGoal(Context& context, const SetClipGoalArguments& arguments) {
    RT_TRY(const ProjectModel original, context.findModel(arguments.assetId));
    auto settings = original.placement.get().value_or(PlacementSettings());  // Replaces an invalid section.
    if (arguments.goal) {
        RT_TRY(const std::string clipName, resolveGoalClipName(context, arguments));
        settings.setGoal(clipName, arguments.goal->value_or(ClipGoal()));
    }
    if (arguments.headHeight) {
        const std::optional<double>& height = *arguments.headHeight;
        if (height && (*height < minHeadHeight || *height > maxHeadHeight)) {
            return makeError("settings.bad-value", {}, "'head_height' must be a number from {} to {} m, not {}.",
                             minHeadHeight, maxHeadHeight, *height);
        }
        settings.headHeight = height.transform([](double meters) { return static_cast<float>(meters); });
    }
    ProjectModel model = original;
    model.placement.set(std::move(settings));
    if (model != original) {
        context.editModel(std::move(model), "Change root alignment");
    }
    return {};
}

Status applyStoredGoals(const ProjectModel& model, const RetargetRig& rig, std::vector<Clip>& clips,
                        Diagnostics& diagnostics) {
    RT_TRY(const PlacementSettings settings, model.placement.get());
    const MotionInput input = createMotionInput(rig);
    size_t placedCount = 0;
    for (Clip& clip : clips) {
        if (const PlacementGoal goal = settings.getGoal(clip.name).toPlacementGoal(); goal.hasConstraints()) {
            RT_TRY(const MeasuredClip measured, measureAndSolveClip(rig.skeleton(), clip, input, goal, {}));
            RT_TRY(clip, retarget::placeClip(rig.skeleton(), std::move(clip), *measured.placement));
            ++placedCount;
        }
    }
    if (placedCount > 0) {
        diagnostics.push_back(
            makeInfo("motion.placed", {}, "Aligned {} using the project's goals.", formatCount(placedCount, "clip")));
    }
    return {};
}

}  // namespace rigtailor::operations
