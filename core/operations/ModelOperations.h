#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"

namespace rigtailor::operations {

struct TextureArguments {
    std::vector<fs::path> directories;  ///< Texture search directories, in addition to the model's directory.

    static const Schema& getSchema();
};

struct OpenModelArguments {
    fs::path path;
    TextureArguments textures;
    fs::path skeletonFile;

    static const Schema& getSchema();
};

struct RelocateModelArguments {
    AssetId assetId = 0;
    fs::path path;

    static const Schema& getSchema();
};

struct AddTextureDirectoriesArguments {
    AssetId assetId = 0;
    std::vector<fs::path> directories;

    static const Schema& getSchema();
};

struct SelectSubmodelArguments {
    AssetId assetId = 0;
    std::string groupName;
    int submodelIndex = 0;

    static const Schema& getSchema();
};

struct ModelArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    fs::path skeletonFile;

    static const Schema& getSchema();
};

struct ConvertModelArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    fs::path output;
    std::optional<std::string> clip;
    bool isDryRun = false;
    ExportOptions exportOptions;
    fs::path skeletonFile;

    static const Schema& getSchema();
};

/// Returns `directories` in their letter case on disk. Fails if one is not a directory.
Result<std::vector<fs::path>> resolveTextureDirectories(std::vector<fs::path> directories);

/// Adds the model file to the project, or reloads it if the project already contains it.
Result<LoadedModel> openModel(Context& context, const OpenModelArguments& arguments);
Result<LoadedModel> reloadModel(Context& context, const AssetArguments& arguments);
Result<LoadedModel> relocateModel(Context& context, const RelocateModelArguments& arguments);
Result<LoadedModel> inspectModel(Context& context, const ModelArguments& arguments);
Status closeModel(Context& context, const AssetArguments& arguments);
Result<std::vector<ProjectModel>> listModels(Context& context, const NoArguments& arguments);

/// Adds the texture search directories in `arguments`, and records them as granted by the user.
Result<LoadedModel> addTextureDirectories(Context& context, const AddTextureDirectoriesArguments& arguments);
Status clearTextureDirectories(Context& context, const AssetArguments& arguments);
Status selectSubmodel(Context& context, const SelectSubmodelArguments& arguments);

Status convertModel(Context& context, const ConvertModelArguments& arguments);
/// Returns the path of the sample's QC.
Result<fs::path> writeSample(Context& context, const SampleArguments& arguments);

}  // namespace rigtailor::operations
