#include "core/operations/retarget/RetargetOperations.h"

#include "core/base/Paths.h"
#include "core/builtin/RetargetSample.h"
#include "core/operations/ClipLibrary.h"
#include "core/operations/ClipLookup.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/map/MapArguments.h"
#include "core/operations/retarget/MotionOperations.h"
#include "core/operations/retarget/ReportFile.h"
#include "core/operations/retarget/RetargetAccess.h"

namespace rigtailor::operations {

using namespace retarget;

namespace {

enum class PairMember { Source, Target };

RetargetOptions toRetargetOptions(const RetargetSettings& targetSettings) {
    return {targetSettings.plantsFeet, targetSettings.isInPlace, static_cast<float>(targetSettings.framesPerSecond),
            static_cast<float>(targetSettings.limbLimitDegrees)};
}

/// Selects the model by path, by ID, or else by the project's selection.
Result<ProjectModel> selectRetargetModel(const Context& context, const RetargetArguments& arguments,
                                         PairMember member) {
    const bool isSource = member == PairMember::Source;
    const std::string_view key = isSource ? "source" : "target";
    const fs::path& path = isSource ? arguments.source : arguments.target;
    const std::optional<AssetId> id = isSource ? arguments.pair.sourceId : arguments.pair.targetId;
    if (id && !path.empty()) {
        return makeError("command.bad-argument", {}, "Give either '{0}' or '{0}_asset_id', not both.", key);
    }
    if (id) {
        return context.findModel(id);
    }
    if (!path.empty()) {
        return ProjectModel{.path = path};
    }
    const Project& project = context.session.project;
    if (const ProjectModel* selected = isSource ? findRetargetSource(project) : findRetargetTarget(project)) {
        return *selected;
    }
    return makeError("command.missing-argument", {}, "No {0} model is selected. Pass '{0}_asset_id'.", key);
}

/// Overrides the `settings` of `member` with the values set in `arguments`.
void overrideRetargetSettings(const Context& context, const RetargetArguments& arguments, PairMember member,
                              RetargetSettings& settings) {
    if (const auto& pose = member == PairMember::Source ? arguments.pair.sourcePose : arguments.pair.targetPose) {
        settings.referencePose = parseReferencePose(*pose, context.session.workingDirectory);
    }
    if (member == PairMember::Target) {
        settings.plantsFeet = arguments.motion.plantsFeet.value_or(settings.plantsFeet);
        settings.isInPlace = arguments.motion.isInPlace.value_or(settings.isInPlace);
        settings.framesPerSecond = arguments.pair.framesPerSecond.value_or(settings.framesPerSecond);
        settings.limbLimitDegrees = arguments.pair.limbLimitDegrees.value_or(settings.limbLimitDegrees);
    }
}

struct RetargetPair {
    std::array<ProjectModel, 2> settings;  ///< The source, then the target.
    std::shared_ptr<const RetargetRig> source;
    std::shared_ptr<const RetargetRig> target;
    std::vector<size_t> clips;
    RetargetOptions options;
    RetargetReport report;
};

Status loadRetargetPair(Context& context, const RetargetArguments& arguments, RetargetPair& pair) {
    auto& [source, target] = pair.settings;
    RT_TRY(source, selectRetargetModel(context, arguments, PairMember::Source));
    RT_TRY(target, selectRetargetModel(context, arguments, PairMember::Target));
    overrideRetargetSettings(context, arguments, PairMember::Source, source.retarget);
    overrideRetargetSettings(context, arguments, PairMember::Target, target.retarget);
    RT_TRY(pair.source, prepareProjectRig(source, context.assets, context.job.createSubrange(0, 0.15),
                                          getRolePairs(arguments.report.sourceOverrides)));
    RT_TRY(pair.clips, selectClips(*pair.source->model, arguments.clips, source.path));
    RT_TRY(pair.target, prepareProjectRig(target, context.assets, context.job.createSubrange(0.15, 0.3),
                                          getRolePairs(arguments.report.targetOverrides)));
    pair.options = toRetargetOptions(target.retarget);
    pair.report = {formatPath(source.path.filename()), formatPath(target.path.filename()),
                   collectRigDiagnostics(*pair.source, *pair.target)};
    return {};
}

Result<std::vector<humanoid::Role>> findUnmappedRoles(Context& context, const ProjectModel& settings,
                                                      const RoleOverrides& overrides) {
    RT_TRY(const std::shared_ptr<const Asset> asset, context.assets.get(settings.path, context.job));
    RT_TRY(const EffectiveMap effective, computeEffectiveMap(*asset, settings, getRolePairs(overrides)));
    return effective.map.findMissingRoles(effective.profile);
}

/// An incomplete map gives `ExitStatus::Failure`, as in `map`. Any other `error` is returned.
Result<RetargetReply> handlePairError(Context& context, const RetargetPair& pair,
                                      const RetargetReportArguments& arguments, const Diagnostic& error) {
    if (error.code != "map.missing") {
        return error;
    }
    RetargetReply reply;
    RT_TRY(reply.missingSourceRoles, findUnmappedRoles(context, pair.settings[0], arguments.sourceOverrides));
    RT_TRY(reply.missingTargetRoles, findUnmappedRoles(context, pair.settings[1], arguments.targetOverrides));
    context.diagnostics.push_back(error);
    return reply;
}

/// Writes `plan` and the report file, and sets the diagnostics and the exit status from the report.
Result<RetargetReply> finishWithReport(Context& context, RetargetPair pair, const RetargetReportArguments& arguments,
                                       FilePlan plan) {
    if (!arguments.file.empty()) {
        RT_TRY(plan.emplace_back(), planRetargetReport(pair.report, arguments.file));
    }
    context.diagnostics.append_range(pair.report.summarizeDiagnostics());
    context.exitStatus = pair.report.getRating() == Rating::Fail ? ExitStatus::Failure : ExitStatus::Success;
    RT_CHECK(writeOutputFiles(context, plan, pair.settings, arguments.isDryRun));
    return RetargetReply{std::move(pair.report)};
}

}  // namespace

RT_SCHEMA(RetargetPairArguments,
          describeArgument(&T::sourceId, "source_asset_id", "The source, as a model of the project"),
          describeArgument(&T::targetId, "target_asset_id", "The target, as a model of the project"),
          describeArgument(&T::sourcePose, "source_pose",
                           "The source's reference pose: bind, node, CLIP@FRAME or a file", "--source-pose POSE"),
          describeArgument(&T::targetPose, "target_pose", "The target's reference pose, likewise",
                           "--target-pose POSE"),
          describeArgument(&T::framesPerSecond, "fps", "The frame rate (default: the project's, or else 30)", "--fps N")
              .range(minRetargetRate, maxRetargetRate),
          describeArgument(&T::limbLimitDegrees, "limit_deg",
                           "The maximum mean limb angle that passes, in degrees (default: the project's, or else 5)",
                           "--limit DEGREES")
              .range(minLimbLimit, maxLimbLimit))
RT_SCHEMA(RetargetMotionArguments,
          describeArgument(&T::plantsFeet, "plant_feet",
                           "Keep the soles on the ground during the source's foot contacts", "--plant-feet"),
          describeArgument(&T::isInPlace, "in_place", "Remove horizontal root motion", "--in-place"))
RT_SCHEMA(RetargetReportArguments, describeRoleOverrides(&T::targetOverrides, "set", "--set", "target"),
          describeRoleOverrides(&T::sourceOverrides, "set_source", "--set-source", "source"),
          describeArgument(&T::file, "report", "Write the per-frame evaluation: .html or .json", "--report FILE"),
          describeDryRun(&T::isDryRun))
RT_SCHEMA(RetargetArguments, describeArgument(&T::source, "source", "The file with the clips", "SOURCE"),
          describeArgument(&T::target, "target", "The model that gets the clips", "TARGET"),
          describeArgument(&T::clips, "clips", "A clip, by name or by index from 0; may be repeated (default: all)",
                           "--clip CLIP"),
          describeArgument(
              &T::output, "out",
              "Write the target with these clips: .glb, .gltf, .vrm, .fbx, .bvh, or a directory for one SMD per clip",
              "--out PATH"),
          flattenFields(&T::motion), flattenFields(&T::pair), flattenFields(&T::report),
          flattenFields(&T::exportOptions))
RT_SCHEMA(CompareClipArguments, describeArgument(&T::source, "source", "The file with the clips", "SOURCE"),
          describeArgument(&T::target, "target", "The file with the retargeted clip", "RESULT"),
          describeArgument(&T::clip, "clip", "The source's clip, by name or by index from 0", "--clip CLIP").required(),
          describeArgument(&T::resultClip, "result_clip", "The result's clip, if it has another name",
                           "--result-clip CLIP"),
          flattenFields(&T::pair), flattenFields(&T::report))
RT_SCHEMA(PreviewRetargetArguments, describeArgument(&T::clip, "clip", "The source's clip, by name or by index from 0"),
          flattenFields(&T::motion), flattenFields(&T::pair))
RT_SCHEMA(SetRetargetArguments, flattenFields(&T::pair), flattenFields(&T::motion))

Result<RetargetReply> retargetLibrary(Context& context, const RetargetArguments& arguments) {
    RetargetPair pair;
    if (const Status loaded = loadRetargetPair(context, arguments, pair); !loaded) {
        return handlePairError(context, pair, arguments.report, loaded.error());
    }
    RT_TRY(std::vector<RetargetedClip> results, retargetClips(Retargeter(pair.source, pair.target), pair.clips,
                                                              pair.options, context.job.createSubrange(0.3, 0.6)));
    std::vector<Clip> clips;
    for (RetargetedClip& result : results) {
        clips.push_back(std::move(result.clip));
        pair.report.clips.push_back(std::move(result.evaluation));
    }
    FilePlan plan;
    if (!arguments.output.empty()) {
        RT_CHECK(applyStoredGoals(pair.settings[1], *pair.target, clips, context.diagnostics));
        RT_TRY(plan, planClipLibrary(context, *pair.target->model, pair.settings[1], std::move(clips), arguments.output,
                                     arguments.exportOptions));
    }
    return finishWithReport(context, std::move(pair), arguments.report, std::move(plan));
}

Result<RetargetReply> previewRetargeting(Context& context, const PreviewRetargetArguments& arguments) {
    RetargetArguments expanded{.motion = arguments.motion, .pair = arguments.pair};
    if (arguments.clip) {
        expanded.clips.push_back(*arguments.clip);
    }
    return retargetLibrary(context, expanded);
}

Result<RetargetReply> compareRetargetedClip(Context& context, const CompareClipArguments& arguments) {
    RetargetArguments expanded{.source = arguments.source, .target = arguments.target, .clips = {arguments.clip}};
    expanded.pair = arguments.pair;
    expanded.report = arguments.report;
    RetargetPair pair;
    if (const Status loaded = loadRetargetPair(context, expanded, pair); !loaded) {
        return handlePairError(context, pair, arguments.report, loaded.error());
    }
    const Clip& original = pair.source->model->clips[pair.clips.front()];
    const Model& result = *pair.target->model;
    const bool isOnlyClip = !arguments.resultClip && result.clips.size() == 1;
    const auto index = isOnlyClip ? Result<size_t>(0) : findClip(result, arguments.resultClip.value_or(original.name));
    if (!index) {
        return makeError(index.error().code, {pair.settings[1].path},
                         index.error().message + " Name the result's clip with --result-clip.");
    }
    RT_TRY(pair.report.clips.emplace_back(),
           compareClips(*pair.source, original, *pair.target, result.clips[*index], pair.options));
    return finishWithReport(context, std::move(pair), arguments.report, {});
}

Status setRetargetSettings(Context& context, const SetRetargetArguments& arguments) {
    const auto& [pair, motion] = arguments;
    const RetargetArguments expanded{.motion = motion, .pair = pair};
    const bool setsOptions = motion.plantsFeet || motion.isInPlace || pair.framesPerSecond || pair.limbLimitDegrees;
    Project project = context.session.project;
    for (const PairMember member : {PairMember::Source, PairMember::Target}) {
        const bool isSource = member == PairMember::Source;
        const bool setsPose = (isSource ? pair.sourcePose : pair.targetPose).has_value();
        if (!setsPose && !(isSource ? pair.sourceId.has_value() : pair.targetId || setsOptions)) {
            continue;
        }
        RT_TRY(const ProjectModel selected, selectRetargetModel(context, expanded, member));
        ProjectModel& stored = *project.find(selected.id);  // One model may be both source and target.
        overrideRetargetSettings(context, expanded, member, stored.retarget);
        if (setsPose) {
            RT_CHECK(prepareProjectRig(stored, context.assets, context.job));
        }
        for (ProjectModel& model : project.models) {
            (isSource ? model.retarget.isSource : model.retarget.isTarget) = model.id == selected.id;
        }
    }
    if (project != context.session.project) {
        context.change = change::Edit{std::move(project), "Change retargeting"};
    }
    return {};
}

Result<std::array<fs::path, 2>> writeRetargetSample(Context& context, const SampleArguments& arguments) {
    RT_TRY(const FilePlan plan, builtin::planRetargetSample(arguments.outputDirectory));
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return std::array{plan[0].path, plan[1].path};
}

Result<EvaluatedLibrary> evaluateLibrary(Context& context, const RetargetInputs& inputs) {
    const JobControl& job = context.job;
    RT_CHECK(job.reportProgress(0, {}));
    RT_TRY(const auto target,
           prepareProjectRig(inputs.target.settings, context.assets, job.createSubrange(0, 0.1), {}, MapHint::None));
    RT_TRY(const auto source,
           prepareProjectRig(inputs.source.settings, context.assets, job.createSubrange(0.1, 0.2), {}, MapHint::None));
    RT_TRY(const std::vector<size_t> clips, selectClips(*source->model, {}, inputs.source.settings.path));
    EvaluatedLibrary library{Retargeter(source, target), toRetargetOptions(inputs.target.settings.retarget),
                             collectRigDiagnostics(*source, *target)};
    RT_TRY(library.clips, retargetClips(library.retargeter, clips, library.options, job.createSubrange(0.2, 1)));
    return library;
}

}  // namespace rigtailor::operations
