#include "core/assets/AssetStore.h"

#include <algorithm>

namespace rigtailor::inline assets {

std::shared_ptr<const Asset> AssetStore::find(const fs::path& path) const {
    const auto found = m_assets.find(path);
    return found == m_assets.end() ? nullptr : found->second;
}

bool AssetStore::isFileCurrent(const fs::path& path) const {
    const std::shared_ptr<const Asset> asset = find(path);
    return asset && asset->textureDirectories == listTextureDirectories(path) &&
           asset->skeletonFile == getModelSettings(path).skeletonFile;
}

bool AssetStore::isCurrent(const fs::path& path) const {
    return isFileCurrent(path) && find(path)->edits == getModelSettings(path).edits;
}

Result<std::shared_ptr<const Asset>> AssetStore::get(const fs::path& path, const JobControl& job) {
    if (isCurrent(path)) {
        m_requestedPaths.insert(path);
        return find(path);
    }
    return isFileCurrent(path) ? storeEditedAsset(path, *find(path), job) : reload(path, job);
}

Result<std::shared_ptr<const Asset>> AssetStore::reload(const fs::path& path, const JobControl& job) {
    const ModelSettings& settings = getModelSettings(path);
    const double readShare = settings.edits.empty() ? 1 : 0.7;
    RT_TRY(Asset asset,
           openAsset(path, job.createSubrange(0, readShare), listTextureDirectories(path), settings.skeletonFile));
    return storeEditedAsset(path, std::move(asset), job.createSubrange(readShare, 1));
}

Result<std::shared_ptr<const Asset>> AssetStore::storeEditedAsset(const fs::path& path, Asset asset,
                                                                  const JobControl& job) {
    RT_TRY(Asset edited, replaceAssetEdits(std::move(asset), getModelSettings(path).edits, job));
    m_requestedPaths.insert(path);
    return m_assets[path] = std::make_shared<const Asset>(std::move(edited));
}

void AssetStore::selectCachedEdits(const fs::path& path, const editing::EditStack& edits) {
    if (const auto asset = find(path); asset && asset->edits != edits && asset->editCache.findResult(edits)) {
        m_assets[path] = std::make_shared<const Asset>(*replaceAssetEdits(*asset, edits));
    }
}

void AssetStore::mergeChanges(const AssetStore& copy, const AssetStore& original) {
    addTextureGrants(copy.m_textureGrants);
    for (const auto& [path, asset] : copy.m_assets) {
        if (asset != original.find(path)) {
            m_assets[path] = asset;
        }
    }
}

void AssetStore::retainPaths(const std::set<fs::path>& paths) {
    std::erase_if(m_assets, [&](const auto& entry) { return !paths.contains(entry.first); });
}

void AssetStore::setProjectTextureDirectories(const fs::path& path, std::vector<fs::path> directories) {
    m_modelSettings[path].textureDirectories = std::move(directories);
}

void AssetStore::setSkeletonFile(const fs::path& path, fs::path skeletonFile) {
    m_modelSettings[path].skeletonFile = std::move(skeletonFile);
}

void AssetStore::setEdits(const fs::path& path, editing::EditStack edits) {
    m_modelSettings[path].edits = std::move(edits);
}

const AssetStore::ModelSettings& AssetStore::getModelSettings(const fs::path& path) const {
    static const ModelSettings defaults;
    const auto found = m_modelSettings.find(path);
    return found == m_modelSettings.end() ? defaults : found->second;
}

std::vector<fs::path> AssetStore::listTextureDirectories(const fs::path& path) const {
    std::vector<fs::path> directories;
    const auto isGranted = [&](const auto& directory) { return m_textureGrants.contains({path, directory}); };
    std::ranges::copy_if(getModelSettings(path).textureDirectories, std::back_inserter(directories), isGranted);
    for (const fs::path& directory : m_commandDirectories) {
        if (!std::ranges::contains(directories, directory)) {
            directories.push_back(directory);
        }
    }
    return directories;
}

}  // namespace rigtailor::inline assets
