#include "core/operations/rig/EditFiles.h"

#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/editing/EditFile.h"
#include "core/editing/ResolvedEdits.h"
#include "core/operations/CommonArguments.h"

namespace rigtailor::operations {
namespace {

Result<std::vector<fs::path>> listEditOutputPaths(const EditFilesArguments& arguments) {
    const fs::path& output = arguments.outputPath;
    const Status isModelFile = requireModelExtension(output, "edit.unknown-format");
    if (!platform::isDirectory(output)) {
        if (arguments.paths.size() == 1 && output.has_extension()) {
            RT_CHECK(isModelFile);
            return std::vector{output};
        }
        if (isModelFile) {
            return makeError("command.bad-argument", {output},
                             "With several models, 'out' must be a directory, not the file '{}'.",
                             formatPath(output.filename()));
        }
    }
    const auto preset = arguments.exportOptions.preset;
    std::vector<fs::path> outputPaths;
    std::map<std::string, fs::path> inputsByStem;
    for (const fs::path& path : arguments.paths) {
        const auto [other, isNew] = inputsByStem.try_emplace(toLowerCase(formatPath(path.stem())), path);
        outputPaths.push_back((output / path.stem()).concat(preset ? getPresetExtension(*preset) : ".glb"));
        if (!isNew) {
            return makeError("edit.same-output", {path},
                             "This file and '{}' would both be written to '{}'. Edit them in separate runs.",
                             formatPath(other->second), formatPath(outputPaths.back().filename()));
        }
    }
    return outputPaths;
}

bool hasVisibleMesh(const Model& model) {
    return std::ranges::contains(computeMeshVisibility(model), true);
}

/// Loads the file without the edits that the project may have for it. `assets` is a copy, so that only one model at a
/// time stays in memory.
Result<std::shared_ptr<const Asset>> loadUneditedAsset(AssetStore assets, const fs::path& path, const JobControl& job) {
    assets.setEdits(path, {});
    return assets.get(path, job);
}

/// A model with a mesh, on which `height` and `ground` are measured for the files that have only its clips.
struct CharacterEdits {
    Skeleton skeleton;
    editing::EditStack resolvedEdits;
};

Result<std::vector<CharacterEdits>> resolveCharacterEdits(Context& context, std::span<const fs::path> paths,
                                                          const editing::EditStack& edits) {
    std::vector<CharacterEdits> characters;
    if (paths.size() == 1 || std::ranges::none_of(edits, editing::dependsOnModelSize)) {
        return characters;
    }
    const JobControl job{context.job.stop};
    for (const fs::path& path : paths) {
        RT_TRY(const auto asset, loadUneditedAsset(context.assets, path, job));
        if (hasVisibleMesh(*asset->model)) {
            RT_TRY(editing::EditStack resolvedEdits, editing::resolveSizeEdits(asset->model, edits, job));
            characters.push_back({asset->model->skeleton, std::move(resolvedEdits)});
        }
    }
    return characters;
}

/// Returns the fraction of the joints of `clip` that `character` has with the same name and distance from the parent.
float measureSkeletonMatch(const Skeleton& clip, const Skeleton& character) {
    const auto measureLengths = [](const Skeleton& skeleton) {
        const std::vector<Affine3f> frames = toModelSpace(skeleton, skeleton.bindPose);
        std::map<std::string_view, float> lengths;
        for (const auto& [bone, frame] : std::views::zip(skeleton.bones, frames)) {
            if (bone.isJoint && bone.parent != noBone) {
                lengths[bone.name] = (frame.translation() - frames[bone.parent].translation()).norm();
            }
        }
        return lengths;
    };
    const auto clipLengths = measureLengths(clip);
    const auto characterLengths = measureLengths(character);
    const auto matchCount = std::ranges::count_if(clipLengths, [&](const auto& entry) {
        const auto found = characterLengths.find(entry.first);
        return found != characterLengths.end() && std::abs(found->second - entry.second) <= 0.01F * entry.second;
    });
    return static_cast<float>(matchCount) / static_cast<float>(std::max<size_t>(1, clipLengths.size()));
}

/// Returns the edits of the character whose skeleton `model` has, if `model` has no mesh; otherwise `edits`.
const editing::EditStack& selectFileEdits(const Model& model, const editing::EditStack& edits,
                                          std::span<const CharacterEdits> characters) {
    const editing::EditStack* selected = &edits;
    float bestMatch = 0.5F;
    for (const CharacterEdits& character : characters.first(hasVisibleMesh(model) ? 0 : characters.size())) {
        if (const float match = measureSkeletonMatch(model.skeleton, character.skeleton); match > bestMatch) {
            bestMatch = match;
            selected = &character.resolvedEdits;
        }
    }
    return *selected;
}

/// Returns the file's model after its edits. Adds the file and those that it references to `inputs.sourcePaths`.
Result<Model> readEditedModel(Context& context, const fs::path& path, const editing::EditStack& edits,
                              std::span<const CharacterEdits> characters, Asset& inputs, const JobControl& job) {
    RT_TRY(const auto asset, loadUneditedAsset(context.assets, path, job.createSubrange(0, 0.5)));
    inputs.sourcePaths.insert_range(asset->sourcePaths);
    context.diagnostics.append_range(asset->diagnostics);
    const auto attachFile = [&](Diagnostic diagnostic) {
        diagnostic.location = {path};
        return diagnostic;
    };
    Diagnostics warnings;
    Result<Model> model = editing::applyEdits(*asset->model, selectFileEdits(*asset->model, edits, characters),
                                              warnings, job.createSubrange(0.5, 1));
    context.diagnostics.append_range(warnings | std::views::transform(attachFile));
    return std::move(model).transform_error(attachFile);
}

}  // namespace

RT_SCHEMA(EditFilesArguments, describeArgument(&T::paths, "paths", "The model files", "MODEL").required(),
          describeArgument(&T::editsPath, "edits", "The stack file to apply", "--edits FILE").required(),
          describeArgument(&T::outputPath, "out",
                           "The file to write, in any format of convert; or a directory, for one .glb per model",
                           "--out PATH")
              .required(),
          describeArgument(&T::skeletonFile, "skeleton", "For VMD motions: the PMX or PMD model that they animate",
                           "--skeleton MODEL"),
          describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))

Result<std::vector<fs::path>> editFiles(Context& context, const EditFilesArguments& arguments) {
    RT_TRY(const editing::EditStack edits, editing::readEditFile(arguments.editsPath));
    RT_TRY(std::vector<fs::path> outputPaths, listEditOutputPaths(arguments));
    if (!arguments.skeletonFile.empty()) {
        for (const fs::path& path : arguments.paths) {
            context.assets.setSkeletonFile(path, arguments.skeletonFile);
        }
    }
    RT_TRY(const std::vector<CharacterEdits> characters, resolveCharacterEdits(context, arguments.paths, edits));
    Asset inputs{.sourcePaths = {arguments.editsPath}};
    FilePlan plan;
    const auto count = static_cast<double>(arguments.paths.size());
    for (size_t index = 0; index < arguments.paths.size(); ++index) {
        const fs::path& path = arguments.paths[index];
        RT_TRY(const Model model, readEditedModel(context, path, edits, characters, inputs,
                                                  context.job.createSubrange(index / count, (index + 1) / count)));
        RT_TRY(FilePlan files,
               planModelExport(context, model, {.path = path}, outputPaths[index], arguments.exportOptions));
        plan.append_range(files | std::views::as_rvalue);
    }
    for (const PlannedFile& file : plan) {
        // Only an existing file can be an input.
        if (std::error_code ignored; fs::exists(file.path, ignored)) {
            RT_CHECK(checkNotInputFile(inputs, file.path));
        }
    }
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return outputPaths;
}

}  // namespace rigtailor::operations
