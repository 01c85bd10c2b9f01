#pragma once

#include "core/base/FileSource.h"

#include <span>
#include <string_view>

namespace rigtailor::inline base {

inline constexpr const char* outsideTextureCode = "texture.outside-directory";

/// Restricts the files that a model may load, so that an untrusted model cannot embed unrelated files in an export.
/// Every reader resolves its file references through this class. Symbolic links are resolved before each check.
class FileScope {
public:
    FileScope(const fs::path& modelFile, FileSource& files);

    /// Returns the paths to try for `reference`, in order: the path as written, then its file name in each of
    /// `fallbackDirectories`. An absolute path or URL also falls back to the model's directory. A network path is never
    /// a candidate, because opening it would contact another host.
    std::vector<fs::path> listCandidates(std::string_view reference,
                                         std::span<const fs::path> fallbackDirectories = {}) const;

    /// Fails with `file.outside-directory` if `file` exists outside the model's directory tree.
    Status checkFile(const fs::path& file) const;

    /// Locates a file that is not an image. Returns std::nullopt if no candidate exists. Fails as `checkFile` does,
    /// unless `reference` is absolute and a fallback exists in the model's directory tree.
    Result<std::optional<fs::path>> locateFile(std::string_view reference,
                                               std::span<const fs::path> fallbackDirectories = {}) const;

    /// Adds the tree of `directory` to the allowed texture directories.
    void addTextureDirectory(const fs::path& directory);

    /// Returns the first of `candidates` that exists in an allowed directory. If the only existing ones are outside,
    /// returns std::nullopt and adds the warning `outsideTextureCode` to `diagnostics`, once per file.
    std::optional<fs::path> locateTexture(std::span<const fs::path> candidates, Diagnostics& diagnostics);

    size_t skippedTextureCount() const { return m_skippedTextureCount; }

private:
    bool isTextureAllowed(const fs::path& resolvedFile) const;

    FileSource& m_files;
    fs::path m_modelFile;
    fs::path m_resolvedModelDirectory;
    std::vector<fs::path> m_resolvedAncestors;  ///< The parent and grandparent directories.
    std::vector<fs::path> m_resolvedTextureDirectories;
    std::set<fs::path> m_reportedTextures;
    size_t m_skippedTextureCount = 0;
};

/// Whether `path` is below `directory` after the symbolic links in both are resolved. Both must be absolute.
bool isInDirectoryTree(const fs::path& path, const fs::path& directory);

}  // namespace rigtailor::inline base
