#pragma once

#include "core/base/FileSource.h"

#include <span>

namespace rigtailor::formats {

/// Finds image files by stem, because artists convert textures to another format without updating the model. It only
/// lists directories; `FileScope` decides which files may be loaded.
class TextureIndex {
public:
    TextureIndex(fs::path modelFile, FileSource& files) : m_modelFile(std::move(modelFile)), m_files(files) {}

    /// Returns the readable images with the stem of `reference`, best first: those in the directory of one of
    /// `candidates`, then those in or below a conventional texture directory. If several subdirectories of one texture
    /// directory match, only one that is named as the directory of `reference` is used.
    std::vector<fs::path> findImagesByStem(const fs::path& reference, std::span<const fs::path> candidates);

private:
    struct Listing {
        std::multimap<std::string, fs::path> imagesByStem;  ///< Keyed by lower-case stem.
        std::vector<fs::path> subdirectories;
    };

    const Listing& getListing(const fs::path& directory);
    std::vector<fs::path> findInDirectory(const fs::path& directory, const fs::path& reference);
    std::vector<fs::path> findInTree(const fs::path& root, const fs::path& reference);

    fs::path m_modelFile;
    FileSource& m_files;
    std::map<fs::path, Listing> m_listings;
};

}  // namespace rigtailor::formats
