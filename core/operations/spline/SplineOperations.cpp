#include "core/operations/spline/SplineOperations.h"

#include "core/operations/CommonArguments.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/spline/ChainDrive.h"
#include "core/spline/SparsePoses.h"
#include "core/spline/SplineBake.h"
#include "core/spline/SplineKeys.h"

namespace rigtailor::operations {
namespace {

using namespace spline;

struct LoadedSpline : AnimatedSpline {
    std::optional<LoadedModel> model;
};

template <class Owner>
Field<Owner> describeSplineOwner(std::optional<AssetId> Owner::* member) {
    Field<Owner> field = describeAssetId(member);
    field.schema.help += " (default: the template, which has no model)";
    return field;
}

/// Stores `settings` as one undo step named `label`. If set, `id` must identify a model in the project.
SplineSection storeSpline(Context& context, std::optional<AssetId> id, SplineSettings settings, std::string label) {
    SplineSection section;
    section.set(std::move(settings));
    Project project = context.session.project;
    (id ? project.find(*id)->spline : project.spline) = section;
    context.change = change::Edit{std::move(project), std::move(label)};
    return section;
}

/// Builds the rig on the model `assetId` or `path`, if given. Does not validate the control indices of poses.
Result<LoadedSpline> loadSpline(Context& context, SplineSettings settings, std::optional<AssetId> assetId,
                                const fs::path& path = {}, const SourceLocation& location = {}) {
    std::optional<LoadedModel> model;
    if (assetId || !path.empty()) {
        RT_TRY(model, context.loadModel(assetId, path));
    }
    const Skeleton* skeleton = model ? &model->asset->model->skeleton : nullptr;
    RT_TRY(AnimatedSpline spline, buildAnimatedSpline(std::move(settings), skeleton, location, context.diagnostics));
    return LoadedSpline{std::move(spline), std::move(model)};
}

/// Removes and reports the poses of deleted controls. The last of `oldIkCount` IK controls keeps its pose.
void dropStalePoses(Context& context, AnimatedSpline& spline, std::optional<size_t> oldIkCount = {}) {
    const bool dropsInnerPoses = oldIkCount && remapTipPoses(spline.rig, *oldIkCount, spline.animation);
    if (removeMissingControls(spline.rig, spline.animation) || dropsInnerPoses) {
        context.diagnostics.push_back(
            makeInfo("spline.poses-dropped", {}, "The poses of controls that the rig no longer has are discarded."));
    }
}

/// Loads the project's rig. If there is none, fails with `missingRigMessage`.
Result<LoadedSpline>
loadStoredSpline(Context& context, std::optional<AssetId> assetId, const fs::path& path = {},
                 const char* missingRigMessage = "There is no spline rig here yet. Make one with spline.set.") {
    RT_TRY(const SplineSection section, getSpline(context, {assetId}));
    if (section.isEmpty()) {
        return makeError("spline.no-rig", {}, "{}", missingRigMessage);
    }
    RT_TRY(SplineSettings settings, section.get());
    RT_TRY(LoadedSpline spline, loadSpline(context, std::move(settings), assetId, path));
    dropStalePoses(context, spline);  // The model's file may now have fewer bones.
    return spline;
}

Result<LoadedSpline> loadSplineToBuild(Context& context, const BuildSplineArguments& arguments) {
    const fs::path& file = arguments.settingsFile;
    if (file.empty()) {
        return loadStoredSpline(context, arguments.assetId, arguments.path,
                                "There is no rig to build. Make one in Spline or with spline.set, or give a "
                                "settings file (command line: --settings).");
    }
    Json object;
    RT_TRY(std::string bytes, FileSource().read(file));
    RT_CHECK(parseJson(std::move(bytes), file, object));
    RT_TRY(SplineSettings settings, parseSettings<SplineSettings>(object, {file}));
    return loadSpline(context, std::move(settings), arguments.assetId, arguments.path, {file});
}

Result<SplineSection> storeEditedAnimation(Context& context, std::optional<AssetId> assetId, AnimatedSpline& spline,
                                           std::string label) {
    RT_CHECK(checkControlIndices(spline.rig, spline.animation, {}));
    storeAnimation(spline.animation, spline.settings);
    return storeSpline(context, assetId, std::move(spline.settings), std::move(label));
}

/// Merges `arguments` into `section` in serialized form, so that an edit can replace an invalid stored value.
Result<SplineSettings> mergeSplineSettings(const SplineSection& section, const SetSplineArguments& arguments) {
    Json merged = section.save({});
    for (const std::string& key : arguments.resetKeys) {
        merged.erase(key);
    }
    merged.update(serialize(arguments.changes));
    // An empty section would mean that no rig exists.
    if (!merged.contains("chain") && !merged.contains("numbers")) {
        merged["numbers"] = SplineOptions().templateCount;
    }
    return parseSettings<SplineSettings>(merged);
}

void addDrivenBones(const Skeleton& skeleton, PosedSpline& posed) {
    const std::vector<Affine3f> modelFromBone = computeSkinTransforms(posed.rig, skeleton, posed.solution);
    const std::vector<Affine3f> unscaled = toModelSpace(
        skeleton, computeDrivenPose(posed.rig, skeleton, computeDrivenBoneFrames(posed.rig, posed.solution)));
    for (const BoneIndex bone : posed.rig.chain.bones) {
        const Transform transform = Transform::fromMatrix(unscaled[bone]);
        const Vector3d scale = Transform::fromMatrix(modelFromBone[bone]).scale.cast<double>();
        const SplineFrame frame{transform.translation.cast<double>(), transform.rotation.cast<double>(), scale};
        posed.drivenBones.emplace_back(skeleton.bones[bone].name, frame);
    }
}

Result<FilePlan> planSplineFile(Context& context, const LoadedSpline& spline, const BuildSplineArguments& arguments) {
    const fs::path& output = arguments.output;
    const bool isRest = arguments.isRestPose;
    RT_CHECK(requireModelExtension(output, "spline.unknown-format"));
    const bool isSmd = getLowerExtension(output) == ".smd";
    if (spline.model) {
        RT_CHECK(checkNotInputFile(*spline.model->asset, output));
    }
    const SplineBakeOptions options{!isSmd, !isSmd && spline.settings.bakesRigNodes};
    RT_TRY(Model baked, bakeSpline(spline.rig, isRest ? SplineAnimation() : spline.animation,
                                   spline.model ? spline.model->asset->model.get() : nullptr, options,
                                   context.diagnostics, context.job));
    if (isRest) {
        baked.clips.clear();
    }
    ExportOptions exportOptions = arguments.exportOptions;
    exportOptions.isAnimationOnly = exportOptions.isAnimationOnly || (isSmd && !isRest);
    return planModelExport(context, baked, spline.model ? spline.model->settings : ProjectModel(), output,
                           exportOptions);
}

}  // namespace

RT_SCHEMA(SplineArguments, describeSplineOwner(&T::assetId))
RT_SCHEMA(SetSplineArguments, describeSplineOwner(&T::assetId),
          describeArgument(&T::changes, "settings", "The keys to replace; null restores the default"),
          describeArgument(&T::removesRig, "remove", "Remove the rig"))
RT_SCHEMA(PoseSplineArguments, describeSplineOwner(&T::assetId),
          describeArgument(&T::changes, "pose", "The parts of the pose to replace"),
          describeArgument(&T::startsAtRest, "reset", "Start from the rest pose"),
          describeArgument(&T::frame, "frame", "The frame to pose (default: 0)").range(0, maxSplineFrame))
RT_SCHEMA(SplineKeyArguments, describeSplineOwner(&T::assetId),
          describeArgument(&T::action, "action", "The operation (default: set)").values({"set", "move", "delete"}),
          describeArgument(&T::frame, "frame", "The key's frame (default: 0)").range(0, maxSplineFrame),
          describeArgument(&T::targetFrame, "to", "The frame to move it to").range(0, maxSplineFrame))
RT_SCHEMA(BuildSplineArguments,
          describeArgument(&T::settingsFile, "settings", "The rig's settings as JSON (default: the project's)",
                           "--settings FILE"),
          describeModelPath(&T::path, "--model FILE"), describeAssetId(&T::assetId),
          describeArgument(&T::frame, "frame", "The frame that the reply describes (default: the last key's)",
                           "--frame N")
              .range(0, maxSplineFrame),
          describeArgument(&T::output, "out",
                           "The file to bake to: .glb, .gltf, .vrm, .fbx, .bvh, or .smd for an animation",
                           "--out FILE"),
          describeArgument(&T::isRestPose, "rest", "Write the rest pose and no clip; an SMD then contains the mesh",
                           "--rest"),
          describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))

Result<SplineSection> getSpline(Context& context, const SplineArguments& arguments) {
    if (!arguments.assetId) {
        return context.session.project.spline;
    }
    RT_TRY(const ProjectModel model, context.findModel(arguments.assetId));
    return model.spline;
}

Result<SplineSection> setSpline(Context& context, const SetSplineArguments& arguments) {
    RT_TRY(const SplineSection section, getSpline(context, {arguments.assetId}));
    if (arguments.removesRig) {
        return storeSpline(context, arguments.assetId, {}, "Remove the spline rig");
    }
    RT_TRY(SplineSettings settings, mergeSplineSettings(section, arguments));
    RT_TRY(LoadedSpline spline, loadSpline(context, std::move(settings), arguments.assetId));
    const Result<SplineSettings> oldSettings = section.get();
    const auto oldIkCount = oldSettings ? std::optional<size_t>(oldSettings->options.ikCount) : std::nullopt;
    const Json changes = serialize(arguments.changes);
    const auto isChanged = [&](const char* key) { return changes.contains(key) || arguments.resetKeys.contains(key); };
    if (isChanged("pose") || isChanged("keys")) {
        RT_CHECK(checkControlIndices(spline.rig, spline.animation, {}));
    } else if (oldIkCount != spline.rig.ik.size() || !checkControlIndices(spline.rig, spline.animation, {})) {
        dropStalePoses(context, spline, oldIkCount);
        storeAnimation(spline.animation, spline.settings);
    }
    return storeSpline(context, arguments.assetId, std::move(spline.settings),
                       section.isEmpty() ? "Add a spline rig" : "Change the spline rig");
}

Result<SplineSection> poseSpline(Context& context, const PoseSplineArguments& arguments) {
    const auto& [assetId, changes, startsAtRest, frame] = arguments;
    RT_TRY(LoadedSpline spline, loadStoredSpline(context, assetId));
    SplineAnimation& animation = spline.animation;
    const SplinePose start = startsAtRest ? getRestPose(spline.rig.options) : sampleSplinePose(animation, frame);
    RT_TRY(SplinePose pose, applyPoseChanges(start, changes));
    if (animation.keys.empty()) {
        animation.staticPose = std::move(pose);
    } else {
        setKey(animation, frame, std::move(pose));
    }
    return storeEditedAnimation(context, assetId, spline, startsAtRest ? "Reset the spline's pose" : "Pose the spline");
}

Result<SplineSection> editSplineKey(Context& context, const SplineKeyArguments& arguments) {
    const auto& [assetId, action, frame, targetFrame] = arguments;
    RT_TRY(LoadedSpline spline, loadStoredSpline(context, assetId));
    if ((action == SplineKeyAction::Move) != targetFrame.has_value()) {
        return makeError("command.bad-argument", {}, "Give 'to' with the action move, and only with that.");
    }
    if (targetFrame) {
        RT_CHECK(moveKey(spline.animation, frame, *targetFrame));
        return storeEditedAnimation(context, assetId, spline, std::format("Move a key to frame {}", *targetFrame));
    }
    if (action == SplineKeyAction::Delete) {
        RT_CHECK(deleteKey(spline.animation, frame));
        return storeEditedAnimation(context, assetId, spline, std::format("Delete the key at frame {}", frame));
    }
    setKey(spline.animation, frame, sampleSplinePose(spline.animation, frame));
    return storeEditedAnimation(context, assetId, spline, std::format("Set a key at frame {}", frame));
}

Result<PosedSpline> buildSpline(Context& context, const BuildSplineArguments& arguments) {
    RT_TRY(const LoadedSpline spline, loadSplineToBuild(context, arguments));
    RT_CHECK(checkControlIndices(spline.rig, spline.animation, {arguments.settingsFile}));
    const int frame = arguments.frame.value_or(getLastKeyFrame(spline.animation));
    PosedSpline posed{spline.rig, !spline.animation.keys.empty(), frame,
                      solveSpline(spline.rig, sampleSplinePose(spline.animation, frame))};
    if (spline.model) {
        addDrivenBones(spline.model->asset->model->skeleton, posed);
    }
    if (!arguments.output.empty()) {
        RT_TRY(const FilePlan plan, planSplineFile(context, spline, arguments));
        RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    }
    return posed;
}

}  // namespace rigtailor::operations
