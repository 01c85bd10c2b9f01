#include "core/operations/pose/PoseAccess.h"

#include "core/base/StoredPaths.h"
#include "core/model/Skinning.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/map/MapArguments.h"

namespace rigtailor::operations {

using namespace pose;

RT_SCHEMA(PoseInputArguments, describeModelPath(&T::path, "MODEL"), describeAssetId(&T::assetId),
          describeArgument(&T::settingsFile, "settings", "A JSON file of pose settings (default: the project's)",
                           "--settings FILE"),
          describeRoleOverrides(&T::roleOverrides), describeDryRun(&T::isDryRun))

Result<PoseLibrary> createPoseLibrary(const LoadedModel& loaded, const RoleNames& extraOverrides) {
    const std::shared_ptr<const Model>& model = loaded.asset->model;
    if (model->skeleton.size() == 0) {
        return makeError("pose.no-bones", {loaded.asset->path}, "This file has no bones to pose. Choose a rig.");
    }
    RT_TRY(const EffectiveMap effective, computeEffectiveMap(*model, loaded.settings.map, extraOverrides));
    return PoseLibrary(model, effective.map, loaded.settings.bodyGroupSelection, loaded.asset->textureDirectories);
}

std::string getStoredPoseClip(const ProjectModel& model) {
    return model.poseTimeline.get().value_or(PoseTimeline()).clip;
}

Result<PoseSettings> readPoseSettingsFile(const fs::path& file) {
    RT_TRY(std::string bytes, FileSource().read(file));
    Json object;
    RT_CHECK(parseJson(std::move(bytes), file, object));
    RT_TRY(const PoseSettings settings, parsePoseSettings(object, {file}));
    return transformPosePaths(settings, [&](const fs::path& path) {
        return resolveStoredPath(file.parent_path(), parseFileReference(formatPath(path)));
    });
}

TargetModelPlacement positionTargetModel(const PoseRig& rig, const std::shared_ptr<const Model>& other) {
    const PoseRig otherRig(other, humanoid::matchHumanoid(*other).map);
    const Eigen::AlignedBox3f bounds = computePosedBounds(*other, otherRig.modelFromRest);
    const Vector3f center = bounds.isEmpty() ? Vector3f::Zero().eval() : bounds.center().eval();
    const Quaternionf direction = WorkingPose(rig).computeHeading(noBone) * yawPitchToQuaternion(0.6F);
    const float distance = 1.5F * rig.size + (bounds.isEmpty() ? 0 : bounds.sizes().z() / 2);
    const Quaternionf facing = direction * yawPitchToQuaternion(std::numbers::pi_v<float>) *
                               WorkingPose(otherRig).computeHeading(noBone).conjugate();
    const Affine3f transform = Transform{facing, direction * Vector3f(0, 0, distance)}.matrix();
    const BoneIndex head = otherRig.map[humanoid::Role::Head];
    return {transform, transform * (head != noBone ? otherRig.getRestPosition(head) : center)};
}

Result<std::optional<Vector3f>> findTargetModelFocus(Context& context, const PoseRig& rig, AssetId selfId,
                                                     const LookTarget& target) {
    if (target.kind != LookTarget::Kind::OtherModel) {
        return std::optional<Vector3f>();
    }
    RT_TRY(const LoadedModel other, context.loadModel(target.otherModel));
    if (target.otherModel == selfId) {
        return makeError("pose.looks-at-itself", {}, "The look 'target' is the model itself. Name another.");
    }
    return std::optional(positionTargetModel(rig, other.asset->model).focusInModel);
}

Result<PoseInput> loadPoseInput(Context& context, const PoseInputArguments& arguments) {
    RT_TRY(LoadedModel model, context.loadModel(arguments.assetId, arguments.path));
    RT_TRY(PoseSettings settings,
           arguments.settingsFile.empty() ? model.settings.pose.get() : readPoseSettingsFile(arguments.settingsFile));
    RT_CHECK(validatePoseSettings(settings, {context.session.projectFile}));
    RT_TRY(PoseLibrary library, createPoseLibrary(model, getRolePairs(arguments.roleOverrides)));
    return PoseInput{std::move(model), std::move(settings), std::move(library)};
}

Status writePoseOutput(Context& context, const PoseInputArguments& arguments, const PoseInput& input,
                       const FilePlan& plan) {
    Asset referenced{.sourcePaths = input.library.sourcePaths()};
    referenced.sourcePaths.insert(arguments.settingsFile);
    for (const PlannedFile& file : plan) {
        RT_CHECK(checkNotInputFile(referenced, file.path));
    }
    return writeOutputFiles(context, plan, std::span(&input.model.settings, 1), arguments.isDryRun);
}

}  // namespace rigtailor::operations
