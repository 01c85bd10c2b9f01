#include "core/operations/pose/PoseEditing.h"

#include "core/base/StoredPaths.h"
#include "core/base/Text.h"
#include "core/builtin/PoseSample.h"
#include "core/humanoid/Matcher.h"
#include "core/operations/ClipLookup.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/pose/PoseAccess.h"
#include "core/pose/UnusedSettings.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

template <class Owner>
Field<Owner> describeKeepInvalid(bool Owner::* member) {
    return describeArgument(member, "keep_faulty", "Store a layer with unresolved names, and report a warning");
}

/// Describes one argument per layer. A null value selects the empty layer.
Field<UpsertLayersArguments> describeLayerArguments() {
    Field<UpsertLayersArguments> layers = flattenFields(&UpsertLayersArguments::layers);
    for (Schema& layer : layers.schema.children) {
        layer.help += "; null removes it";
        layer.isNullable = true;
        layer.read = [](const Schema& schema, const Json& json, void* value) {
            if (!json.is_null()) {
                PoseSettings::getSchema().findChild(schema.key)->read(schema, json, value);
            }
        };
    }
    return layers;
}

/// Merges in serialized form, so that an edit can also replace a stored layer that is invalid.
Result<PoseSettings> mergeLayers(const ProjectModel& model, const UpsertLayersArguments& edit) {
    Json merged = edit.clearsLayers ? Json::object() : model.pose.save({});
    const Json layers = serialize(edit.layers);
    for (const Schema& layer : PoseSettings::getSchema().children) {
        if (edit.explicitKeys.contains(layer.key)) {
            merged[layer.key] = layers.value(layer.key, Json());
        }
    }
    return parsePoseSettings(merged);
}

/// Applies `edit` to `loaded.settings`, and returns the new settings.
Result<PoseSettings> replacePoseLayers(Context& context, LoadedModel& loaded, const UpsertLayersArguments& edit) {
    RT_TRY(const PoseSettings merged, mergeLayers(loaded.settings, edit));
    RT_TRY(PoseLibrary library, createPoseLibrary(loaded));
    const auto resolvePath = std::bind_front(&Context::resolvePath, &context);
    const std::shared_ptr<const PoseStack> stack = library.createStack(transformPosePaths(merged, resolvePath));
    const auto mustResolve = [&](const auto& key) { return !edit.keepsInvalid && edit.explicitKeys.contains(key); };
    if (mustResolve("look_at") && merged.lookAt) {
        const LookTarget target = LookTarget::fromSetting(merged.lookAt->target);
        RT_CHECK(findTargetModelFocus(context, library.rig(), loaded.settings.id, target));
    }
    for (const auto& [layer, error] : stack->errors) {
        if (mustResolve(layer)) {
            return error;
        }
        context.diagnostics.push_back(error);
        context.diagnostics.back().severity = Severity::Warning;
    }
    context.diagnostics.append_range(findUnusedSettings(*stack));
    loaded.settings.pose.set(stack->settings);
    return stack->settings;
}

Result<PoseSettings> storePoseLayers(Context& context, const UpsertLayersArguments& edit, std::string label) {
    RT_TRY(LoadedModel loaded, context.loadModel(edit.assetId));
    RT_TRY(PoseSettings settings, replacePoseLayers(context, loaded, edit));
    context.editModel(std::move(loaded.settings), std::move(label));
    return settings;
}

}  // namespace

RT_SCHEMA(RigIkLayers,
          describeField(&T::handIk, "hand_ik", "Hand IK", PoseSettings::getSchema().findChild("hand_ik")->help),
          describeField(&T::lookAt, "look_at", "Look at", PoseSettings::getSchema().findChild("look_at")->help))
RT_SCHEMA(UpsertLayersArguments, describeAssetId(&T::assetId), describeLayerArguments(),
          describeArgument(&T::clearsLayers, "clear", "Remove every layer first"),
          describeKeepInvalid(&T::keepsInvalid))
RT_SCHEMA(PosePresetArguments, describeAssetId(&T::assetId),
          describeArgument(&T::preset, "setup", "The preset to add")
              .values({"rifle_hands", "look_at", "long_neck", "foot_ik", "reload_montage"})
              .required())
RT_SCHEMA(PoseClipArguments, describeAssetId(&T::assetId),
          describeArgument(&T::clip, "clip", "A clip's name (default: none)"))
RT_SCHEMA(LoadPoseArguments, describeAssetId(&T::assetId),
          describeArgument(&T::file, "file", "The settings file").required(), describeKeepInvalid(&T::keepsInvalid))
RT_SCHEMA(SavePoseArguments, describeAssetId(&T::assetId),
          describeArgument(&T::output, "out", "The file to write").required(), describeDryRun(&T::isDryRun))

Status replaceRigIkLayers(Context& context, LoadedModel& loaded, const RigIkLayers& layers) {
    UpsertLayersArguments edit;
    if (layers.handIk) {
        edit.layers.handIk = *layers.handIk;
        edit.explicitKeys.insert("hand_ik");
    }
    if (layers.lookAt) {
        edit.layers.lookAt = *layers.lookAt;
        edit.explicitKeys.insert("look_at");
    }
    RT_CHECK(replacePoseLayers(context, loaded, edit));
    return {};
}

Result<PoseSettings> upsertPoseLayers(Context& context, const UpsertLayersArguments& arguments) {
    std::vector<std::string> labels;
    for (const Schema& layer : PoseSettings::getSchema().children) {
        if (arguments.explicitKeys.contains(layer.key)) {
            labels.push_back(layer.label);
        }
    }
    return storePoseLayers(context, arguments,
                           labels.empty() ? "Clear pose layers" : "Change " + formatList(labels, 3));
}

Result<PoseSettings> applyPosePreset(Context& context, const PosePresetArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    RT_TRY(const PoseLibrary library, createPoseLibrary(loaded));
    // `mergeLayers` reports invalid stored settings.
    UpsertLayersArguments edit{arguments.assetId, loaded.settings.pose.getUnvalidated()};
    RT_TRY(edit.explicitKeys, addPresetLayers(arguments.preset, library.rig(), edit.layers));
    std::string name = serialize(arguments)["setup"];
    std::ranges::replace(name, '_', ' ');
    return storePoseLayers(context, edit, "Set up " + name);
}

Result<PoseSettings> loadPoseSettings(Context& context, const LoadPoseArguments& arguments) {
    RT_CHECK(context.loadModel(arguments.assetId));
    UpsertLayersArguments edit{
        .assetId = arguments.assetId, .clearsLayers = true, .keepsInvalid = arguments.keepsInvalid};
    RT_TRY(edit.layers, readPoseSettingsFile(arguments.file));
    for (const Json layers = serialize(edit.layers); const auto& layer : layers.items()) {
        edit.explicitKeys.insert(layer.key());
    }
    return storePoseLayers(context, edit, "Load " + formatPath(arguments.file.filename()));
}

Status setPoseClip(Context& context, const PoseClipArguments& arguments) {
    RT_TRY(LoadedModel loaded, context.loadModel(arguments.assetId));
    std::string clip = arguments.clip;
    if (!clip.empty()) {
        RT_TRY(PoseLibrary library, createPoseLibrary(loaded));
        if (clip != builtInAimClip) {
            RT_TRY(const size_t index, findClip(*loaded.asset->model, clip));
            clip = library.getClipKey(index);  // Normalize to the timeline's key.
        }
        RT_CHECK(library.loadClip(clip));
    }
    loaded.settings.poseTimeline.set({clip});
    context.editModel(std::move(loaded.settings), "Change the base clip");
    return {};
}

Result<ProjectModel> getStoredPose(Context& context, const AssetArguments& arguments) {
    return context.findModel(arguments.assetId);
}

Status savePoseSettings(Context& context, const SavePoseArguments& arguments) {
    const fs::path& output = arguments.output;
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    RT_CHECK(checkNotInputFile(*loaded.asset, output));
    RT_CHECK(output.has_extension() ? requireExtension(output, "pose.unknown-format", {".json"}) : Status());
    Json settings = loaded.settings.pose.save({});
    transformPaths(PoseSettings::getSchema(), settings, std::bind_front(toStoredPath, output.parent_path()));
    RT_CHECK(context.writeFiles({{output, formatJson(settings)}}, arguments.isDryRun));
    return {};
}

Result<PoseSampleFiles> writePoseSample(Context& context, const SampleArguments& arguments) {
    const auto model = std::make_shared<const Model>(builtin::buildPoseSampleModel());
    const PoseRig rig(model, humanoid::matchHumanoid(*model).map);
    PoseSampleFiles files{arguments.outputDirectory / "rifleman.glb", arguments.outputDirectory / "rifleman.json"};
    WriteReport report;
    RT_TRY(FilePlan plan, planModelFile(*model, files.model, report));
    plan.push_back({files.settings, formatJson(serialize(createPoseSampleSettings(rig)))});
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return files;
}

}  // namespace rigtailor::operations
