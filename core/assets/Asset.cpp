#include "core/assets/Asset.h"

namespace rigtailor::inline assets {

Result<Asset> openAsset(const fs::path& path, const JobControl& job, const std::vector<fs::path>& textureDirectories,
                        const fs::path& skeletonFile) {
    FileSource files;
    files.setTextureDirectories(textureDirectories);
    Asset asset{
        .path = files.resolvePathCase(path), .textureDirectories = textureDirectories, .skeletonFile = skeletonFile};
    ReadContext context{files, asset.diagnostics, job, skeletonFile};
    RT_TRY(Model model, readAsModel(asset.path, context));
    asset.model = asset.uneditedModel = std::make_shared<const Model>(std::move(model));
    asset.editCache = editing::EditCache(asset.model);
    asset.sourcePaths = files.requestedPaths();
    return asset;
}

Result<Asset> replaceAssetEdits(Asset asset, const editing::EditStack& edits, const JobControl& job) {
    RT_TRY(const auto result, asset.editCache.computeResult(edits, job));
    asset.model = result->model;
    asset.edits = edits;
    asset.editStatuses = result->statuses;
    std::erase_if(asset.diagnostics, [](const Diagnostic& each) { return each.code.starts_with("edit."); });
    for (size_t index = 0; index < edits.size(); ++index) {
        for (Diagnostic diagnostic : asset.editStatuses[index].diagnostics) {
            if (asset.editStatuses[index].state == editing::EditState::NotApplicable) {
                diagnostic = makeWarning("edit.disabled", {}, "{} The edit is disabled until it applies again.",
                                         diagnostic.message);
            }
            diagnostic.location = {asset.path};
            asset.diagnostics.push_back(editing::attachEditIndex(std::move(diagnostic), index, edits[index]));
        }
    }
    return asset;
}

}  // namespace rigtailor::inline assets
