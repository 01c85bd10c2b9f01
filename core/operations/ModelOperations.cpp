#include "core/operations/ModelOperations.h"

#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/builtin/SampleFiles.h"
#include "core/operations/ClipLookup.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/ModelExport.h"
namespace rigtailor::operations {
namespace {

template <class Owner>
Field<Owner> describeTextureDirectories(std::vector<fs::path> Owner::* member) {
    return describeArgument(member, "texture_directory",
                            "Also load textures from this directory and its subdirectories; may be repeated",
                            "--texture-directory DIR");
}

template <class Owner>
Field<Owner> describeSkeletonFile(fs::path Owner::* member, const char* syntax = "--skeleton MODEL") {
    return describeArgument(member, "skeleton", "For a VMD motion: the PMX or PMD model that it animates", syntax);
}

/// Loads the model that `arguments` name. A VMD motion is applied to `arguments.skeletonFile`.
Result<LoadedModel> loadModelOrMotion(Context& context, const auto& arguments) {
    if (!arguments.skeletonFile.empty()) {
        if (arguments.path.empty()) {
            return makeError("command.bad-argument", {},
                             "'skeleton' requires 'path'. For a model of the project, pass it to model.open.");
        }
        context.assets.setSkeletonFile(arguments.path, arguments.skeletonFile);
    }
    return context.loadModel(arguments.assetId, arguments.path);
}

/// The diagnostics of the readers do not affect the exit status.
LoadedModel reportLoadedModel(Context& context, LoadedModel model) {
    context.diagnostics = model.asset->diagnostics;
    context.exitStatus = ExitStatus::Success;
    return model;
}

Result<LoadedModel> readModelFile(Context& context, const ProjectModel& model, bool forcesReload) {
    RT_TRY(auto asset,
           forcesReload ? context.assets.reload(model.path, context.job) : context.assets.get(model.path, context.job));
    return reportLoadedModel(context, {model, std::move(asset)});
}

Status grantTextureDirectories(Context& context, ProjectModel& model, const std::vector<fs::path>& requested) {
    RT_TRY(const std::vector<fs::path> directories, resolveTextureDirectories(requested));
    for (const fs::path& directory : directories) {
        context.assets.addTextureGrants({{model.path, directory}});
        if (!std::ranges::contains(model.textureDirectories, directory)) {
            model.textureDirectories.push_back(directory);
        }
    }
    context.assets.setProjectTextureDirectories(model.path, model.textureDirectories);
    return {};
}

}  // namespace

RT_SCHEMA(TextureArguments, describeTextureDirectories(&T::directories))
RT_SCHEMA(OpenModelArguments, describeModelPath(&T::path, "").required(), flattenFields(&T::textures),
          describeSkeletonFile(&T::skeletonFile, ""))
RT_SCHEMA(RelocateModelArguments, describeAssetId(&T::assetId), describeModelPath(&T::path, "").required())
RT_SCHEMA(AddTextureDirectoriesArguments, describeAssetId(&T::assetId),
          describeTextureDirectories(&T::directories).required())
RT_SCHEMA(SelectSubmodelArguments, describeAssetId(&T::assetId),
          describeArgument(&T::groupName, "group", "The body group's name").required(),
          describeArgument(&T::submodelIndex, "choice", "The zero-based submodel index").range(0).required())
RT_SCHEMA(ModelArguments, describeModelPath(&T::path), describeAssetId(&T::assetId),
          describeSkeletonFile(&T::skeletonFile))
RT_SCHEMA(
    ConvertModelArguments, describeModelPath(&T::path, "IN"), describeAssetId(&T::assetId),
    describeArgument(&T::output, "out", "The file to write: .glb, .gltf, .vrm, .fbx, .bvh or .smd", "OUT").required(),
    describeArgument(&T::clip, "clip", "Keep only this clip, by name or by index from 0; an SMD then contains the clip",
                     "--clip CLIP"),
    describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions), describeSkeletonFile(&T::skeletonFile))

Result<std::vector<fs::path>> resolveTextureDirectories(std::vector<fs::path> directories) {
    for (fs::path& directory : directories) {
        directory = FileSource().resolvePathCase(directory);
        if (!platform::isDirectory(directory)) {
            return makeError("file.missing", {directory},
                             "'texture_directory' must be an existing directory, and '{}' is not.",
                             formatPath(directory));
        }
    }
    return directories;
}

Result<LoadedModel> openModel(Context& context, const OpenModelArguments& arguments) {
    const fs::path path = FileSource().resolvePathCase(context.resolvePath(arguments.path));
    Project project = context.session.project;
    const auto existing = std::ranges::find(project.models, path, &ProjectModel::path);
    const bool isOpen = existing != project.models.end();
    ProjectModel& model = isOpen ? *existing : project.models.emplace_back(project.nextId++, path);
    RT_CHECK(grantTextureDirectories(context, model, arguments.textures.directories));
    if (!arguments.skeletonFile.empty()) {
        model.skeletonFile = context.resolvePath(arguments.skeletonFile);
        context.assets.setSkeletonFile(path, model.skeletonFile);
    }
    if (project != context.session.project) {
        context.change =
            change::Edit{project, isOpen && arguments.skeletonFile.empty() ? "Add texture directory"
                                                                           : "Open " + formatPath(path.filename())};
    }
    return readModelFile(context, model, isOpen);
}

Result<LoadedModel> reloadModel(Context& context, const AssetArguments& arguments) {
    RT_TRY(const ProjectModel model, context.findModel(arguments.assetId));
    return readModelFile(context, model, true);
}

Result<LoadedModel> relocateModel(Context& context, const RelocateModelArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    model.path = FileSource().resolvePathCase(context.resolvePath(arguments.path));
    context.assets.setSkeletonFile(model.path, model.skeletonFile);
    context.editModel(model, "Locate " + formatPath(model.path.filename()));
    return readModelFile(context, model, false);
}

Result<LoadedModel> inspectModel(Context& context, const ModelArguments& arguments) {
    RT_TRY(LoadedModel model, loadModelOrMotion(context, arguments));
    return reportLoadedModel(context, std::move(model));
}

Status closeModel(Context& context, const AssetArguments& arguments) {
    RT_TRY(const ProjectModel model, context.findModel(arguments.assetId));
    Project project = context.session.project;
    std::erase(project.models, model);
    context.change = change::Edit{std::move(project), "Close " + formatPath(model.path.filename())};
    return {};
}

Result<std::vector<ProjectModel>> listModels(Context& context, const NoArguments& /*arguments*/) {
    return context.session.project.models;
}

Result<LoadedModel> addTextureDirectories(Context& context, const AddTextureDirectoriesArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    RT_CHECK(grantTextureDirectories(context, model, arguments.directories));
    context.editModel(model, "Add texture directory");
    return readModelFile(context, model, false);
}

Status clearTextureDirectories(Context& context, const AssetArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    model.textureDirectories.clear();
    context.editModel(std::move(model), "Clear texture directories");
    return {};
}

Status selectSubmodel(Context& context, const SelectSubmodelArguments& arguments) {
    const auto& [assetId, name, submodelIndex] = arguments;
    RT_TRY(LoadedModel model, context.loadModel(assetId));
    std::vector<std::string> names;
    for (const BodyGroup& group : model.asset->model->bodyGroups) {
        names.push_back(toValidUtf8(group.name));
        if (!equalsIgnoringCase(names.back(), name)) {
            continue;
        }
        if (submodelIndex >= std::ssize(group.submodels)) {
            return makeError("command.bad-argument", {},
                             "'choice' must be from 0 to {} for the body group '{}', not {}.",
                             std::ssize(group.submodels) - 1, name, submodelIndex);
        }
        model.settings.bodyGroupSelection[group.name] = submodelIndex;
        std::erase_if(model.settings.bodyGroupSelection, [](const auto& entry) { return entry.second == 0; });
        context.editModel(std::move(model.settings), "Change body group " + names.back());
        return {};
    }
    return makeError("command.unknown-body-group", {}, "The model has no body group '{}'. It has {}.", name,
                     names.empty() ? "none" : formatList(names, names.size()));
}

Status convertModel(Context& context, const ConvertModelArguments& arguments) {
    const fs::path& output = arguments.output;
    RT_CHECK(requireModelExtension(output, "convert.unknown-format"));
    RT_TRY(const LoadedModel loaded, loadModelOrMotion(context, arguments));
    RT_CHECK(checkNotInputFile(*loaded.asset, output));
    context.diagnostics = loaded.asset->diagnostics;
    const Model& source = *loaded.asset->model;
    ExportOptions options = arguments.exportOptions;
    std::optional<Model> singleClipModel;
    if (arguments.clip) {
        RT_TRY(const size_t clip, findClip(source, *arguments.clip));
        singleClipModel.emplace(source).clips = {source.clips[clip]};
        options.isAnimationOnly = options.isAnimationOnly || getLowerExtension(output) == ".smd";
    }
    RT_TRY(const FilePlan plan,
           planModelExport(context, singleClipModel ? *singleClipModel : source, loaded.settings, output, options));
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return {};
}

Result<fs::path> writeSample(Context& context, const SampleArguments& arguments) {
    const FilePlan plan = builtin::planSampleFiles(arguments.outputDirectory);
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return plan.front().path;
}

}  // namespace rigtailor::operations
