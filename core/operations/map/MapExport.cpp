#include "core/base/Paths.h"
#include "core/editing/skeleton/NodePose.h"
#include "core/humanoid/RestPose.h"
#include "core/humanoid/export/EngineMaps.h"
#include "core/humanoid/export/MapFile.h"
#include "core/humanoid/export/Rebinding.h"
#include "core/operations/ExportPreparation.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/map/MapTransaction.h"

namespace rigtailor::operations {
namespace {

using namespace humanoid;

bool isModelExport(std::optional<MapExportKind> kind) {
    return kind == MapExportKind::Renamed || kind == MapExportKind::TPose;
}

Status checkMapExportArguments(const InspectMapArguments& arguments) {
    const std::optional<MapExportKind> kind = arguments.exportKind;
    if (kind.has_value() == arguments.output.empty()) {
        return makeError("command.bad-argument", {}, "'export' (the format) and 'out' (the path) require each other.");
    }
    if (kind == MapExportKind::Renamed && !arguments.namingScheme) {
        return makeError("command.bad-argument", {}, "A renamed copy needs 'names': vrm, mixamo or unreal.");
    }
    if (arguments.namingScheme && !isModelExport(kind)) {
        return makeError("command.bad-argument", {}, "'names' is only for the exports renamed and tpose.");
    }
    if (isModelExport(kind)) {
        return requireExtension(arguments.output, "gltf.output-extension", {".glb", ".gltf", ".vrm", ".fbx", ".bvh"});
    }
    if (!arguments.output.has_extension()) {
        return {};
    }
    const char* extension = kind == MapExportKind::Godot ? ".tres" : kind == MapExportKind::Unity ? ".ht" : ".json";
    return requireExtension(arguments.output, "map.unknown-format", {extension});
}

Result<FilePlan> planMappedModel(Context& context, const LoadedModel& loaded, const HumanoidMap& map,
                                 const InspectMapArguments& arguments) {
    Model model = *loaded.asset->model;
    if (arguments.exportKind == MapExportKind::TPose) {
        RT_TRY(const Pose tPose, computeTPose(model, map));
        // An FBX importer poses the skin by its nodes.
        if (getLowerExtension(arguments.output) == ".fbx") {
            editing::replaceNodePose(model, tPose);
        }
        model = rebindModel(std::move(model), tPose);
    }
    if (arguments.namingScheme) {
        model = applyNamingScheme(std::move(model), map, *arguments.namingScheme);
    }
    if (getLowerExtension(arguments.output) == ".vrm") {
        declareHumanoidMap(model, map);
    }
    // The stored map refers to the previous bone names, and `map` includes it.
    ProjectModel settings = loaded.settings;
    settings.map.reset();
    return planModelExport(context, model, settings, arguments.output, arguments.exportOptions);
}

Result<FilePlan> planMapExport(Context& context, const LoadedModel& loaded, const MapReply& reply,
                               const InspectMapArguments& arguments) {
    Diagnostics& diagnostics = context.diagnostics;
    const fs::path& output = arguments.output;
    const Skeleton& skeleton = loaded.asset->model->skeleton;
    const HumanoidMap& map = reply.effective.map;
    if (map.countMappedRoles() == 0) {
        return makeError("map.empty", {loaded.asset->path},
                         "No role has a bone, so there is no map to export. Assign the bones first.");
    }
    RT_CHECK(checkNotInputFile(*loaded.asset, output));
    if (isModelExport(arguments.exportKind)) {
        return planMappedModel(context, loaded, map, arguments);
    }
    if (arguments.exportKind == MapExportKind::Godot) {
        return FilePlan{{output, serializeGodotBoneMap(skeleton, map, diagnostics)}};
    }
    if (arguments.exportKind == MapExportKind::Unity) {
        return FilePlan{{output, serializeUnityTemplate(skeleton, map, formatPath(output.stem()), diagnostics)}};
    }
    MapFile file{.profile = reply.effective.profile};
    for (const Role role : getAllRoles()) {
        file.bones[role] = reply.names.getDisplayName(map[role]);
    }
    return FilePlan{{output, serializeMapFile(file)}};
}

}  // namespace

Result<MapReply> inspectMap(Context& context, const InspectMapArguments& arguments) {
    RT_CHECK(checkMapExportArguments(arguments));
    RT_TRY(LoadedModel loaded, context.loadModel(arguments.assetId, arguments.path));
    MapTransaction transaction(std::move(loaded));
    if (!arguments.mapFile.empty()) {
        RT_CHECK(transaction.loadFile(arguments.mapFile));
    }
    if (arguments.profile) {
        transaction.storedMap().profile = getProfileName(*arguments.profile);
    }
    RT_TRY(MapReply reply, createMapReply(context, transaction.loaded(), getRolePairs(arguments.overrides)));
    if (arguments.exportKind) {
        RT_TRY(const FilePlan plan, planMapExport(context, transaction.loaded(), reply, arguments));
        RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    }
    return reply;
}

}  // namespace rigtailor::operations
