#pragma once

#include "core/source/trick/AdjacentQcIndex.h"
#include "core/source/trick/ExistingTricks.h"

#include <filesystem>
#include <string>
#include <vector>

namespace rigtailor {

/// Starts the name of a sequence that we left only to keep a number in use.
inline constexpr std::string_view placeholderPrefix = "unused_";

struct TrickPaths {
    std::filesystem::path proportions;
    std::filesystem::path reference;
    std::filesystem::path snippet;
};

struct PathChoice {
    std::filesystem::path folder;  ///< Gets the snippet, and the `anims` folder.
    std::string referenceId;
    bool sharesFolder = false;  ///< The same call serves another QC that writes to this folder.
    bool patchesQc = false;
    bool preservesTrickFiles = false;  ///< The files of the QC's existing trick must not be overwritten.
};

/// The usual names, unless that would overwrite a file that this QC or an adjacent one uses for something else. Then
/// the QC's name is put before them. A QC keeps the names that it was given before.
TrickPaths chooseTrickPaths(const QcDescription& qc, std::span<const ExistingTrick> tricks,
                            const AdjacentQcIndex& adjacentQcs, const PathChoice& choice, FileSource& files);

/// A file's stem, with only what is safe in a QC of any encoding. Different stems stay different.
std::string safeFileStem(const std::filesystem::path& file);

}  // namespace rigtailor
