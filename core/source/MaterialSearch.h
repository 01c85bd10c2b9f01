#pragma once

#include "core/base/FileScope.h"
#include "core/base/ReadContext.h"

#include <span>

namespace rigtailor::source {

/// Finds a model's material files: in a `materials` directory in the model's directory, an ancestor or an adjacent
/// directory, or else directly in the model's directory or its `textures` subdirectory.
class MaterialSearch {
public:
    MaterialSearch(const fs::path& modelFile, ReadContext& context);

    /// Finds `name` with one of `extensions` in one of `directories` under a `materials` root, or else by file name
    /// alone. `name` is as written in a model or VMT; its extension may be replaced. A file outside both the
    /// `materials` trees and the model's `FileScope` is skipped with a warning.
    std::optional<fs::path> find(std::string_view name, std::span<const std::string> directories,
                                 std::span<const char* const> extensions);

private:
    struct SearchedDirectories {
        std::vector<fs::path> roots;
        std::vector<fs::path> flatDirectories;
    };

    Diagnostics& m_diagnostics;
    FileScope m_scope;
    SearchedDirectories m_ownDirectories;       ///< Sorted by distance from the model.
    SearchedDirectories m_externalDirectories;  ///< From the texture directories, which may be a game's search path.
};

}  // namespace rigtailor::source
