#pragma once

#include "core/assets/FormatTable.h"
#include "core/editing/EditCache.h"

#include <filesystem>
#include <memory>
#include <set>

namespace rigtailor::inline assets {

/// An immutable snapshot of a loaded file, safe to share between threads.
struct Asset {
    fs::path path;
    std::shared_ptr<const Model> model;  ///< The file's model after `edits`.
    Diagnostics diagnostics;             ///< The warnings and info messages of the readers and the edits.
    /// The file and all files that it references, including missing ones. A change to any makes the asset stale.
    std::set<fs::path> sourcePaths;
    std::vector<fs::path> textureDirectories;    ///< The value that was passed to `openAsset`.
    fs::path skeletonFile;                       ///< The value that was passed to `openAsset`.
    std::shared_ptr<const Model> uneditedModel;  ///< The same object as `model` if no edit applies.
    editing::EditStack edits;
    std::vector<editing::EditStatus> editStatuses;  ///< Parallel to `edits`.
    editing::EditCache editCache;                   ///< Contains the result of `edits`.
};

/// Reads any supported file as a model that has passed `checkInvariants`. The format is detected by content, then by
/// extension. Textures may also be loaded from `textureDirectories`. For `skeletonFile`, see `ReadContext`.
Result<Asset> openAsset(const fs::path& path, const JobControl& job = {},
                        const std::vector<fs::path>& textureDirectories = {}, const fs::path& skeletonFile = {});

/// Returns `asset` with `edits` applied to its unedited model. An edit that does not apply is skipped, with the warning
/// "edit.disabled". Fails only if `job` is canceled.
Result<Asset> replaceAssetEdits(Asset asset, const editing::EditStack& edits, const JobControl& job = {});

}  // namespace rigtailor::inline assets
