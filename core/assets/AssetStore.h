#pragma once

#include "core/assets/Asset.h"
#include "core/assets/TextureGrants.h"

#include <filesystem>
#include <map>
#include <memory>

namespace rigtailor::inline assets {

/// A cache of loaded files, keyed by absolute path. Copies are inexpensive and independent; each job has its own.
class AssetStore {
public:
    /// Returns null if `path` has not been loaded.
    std::shared_ptr<const Asset> find(const fs::path& path) const;

    /// Whether the asset for `path` was read with its current texture directories and skeleton file.
    bool isFileCurrent(const fs::path& path) const;

    /// Whether `isFileCurrent(path)`, and the asset has the current edits.
    bool isCurrent(const fs::path& path) const;

    /// Returns the current asset. Reads the file unless `isFileCurrent(path)`, and applies the edits if they differ.
    Result<std::shared_ptr<const Asset>> get(const fs::path& path, const JobControl& job);

    /// Reads `path` again. On failure, the previous asset stays cached.
    Result<std::shared_ptr<const Asset>> reload(const fs::path& path, const JobControl& job);

    /// Merges the assets and grants that were added to `copy` since it was copied from `original`.
    void mergeChanges(const AssetStore& copy, const AssetStore& original);

    void retainPaths(const std::set<fs::path>& paths);

    const TextureGrants& textureGrants() const { return m_textureGrants; }
    void addTextureGrants(TextureGrants grants) { m_textureGrants.merge(grants); }

    /// Sets the texture directories that the project lists for the model at `path`. Only granted ones apply.
    void setProjectTextureDirectories(const fs::path& path, std::vector<fs::path> directories);

    /// Sets the model that supplies the skeleton of the motion file at `path`.
    void setSkeletonFile(const fs::path& path, fs::path skeletonFile);

    /// Sets the edits that `get` applies to the model at `path`.
    void setEdits(const fs::path& path, editing::EditStack edits);

    /// Resets the project's texture directories, the skeleton file and the edits of every path.
    void clearModelSettings() { m_modelSettings.clear(); }

    /// Gives the asset for `path` the result of `edits`, only if that result is cached.
    void selectCachedEdits(const fs::path& path, const editing::EditStack& edits);

    /// The paths of the assets that `get` and `reload` have returned since `clearRequestedPaths`.
    const std::set<fs::path>& requestedPaths() const { return m_requestedPaths; }
    void clearRequestedPaths() { m_requestedPaths.clear(); }

    /// Sets the texture directories of the running command, which apply to every model.
    void setCommandTextureDirectories(std::vector<fs::path> paths) { m_commandDirectories = std::move(paths); }

private:
    struct ModelSettings {
        std::vector<fs::path> textureDirectories;
        fs::path skeletonFile;
        editing::EditStack edits;
    };

    const ModelSettings& getModelSettings(const fs::path& path) const;
    Result<std::shared_ptr<const Asset>> storeEditedAsset(const fs::path& path, Asset asset, const JobControl& job);
    std::vector<fs::path> listTextureDirectories(const fs::path& path) const;

    TextureGrants m_textureGrants;
    std::map<fs::path, ModelSettings> m_modelSettings;
    std::set<fs::path> m_requestedPaths;
    std::vector<fs::path> m_commandDirectories;
    std::map<fs::path, std::shared_ptr<const Asset>> m_assets;
};

}  // namespace rigtailor::inline assets
