#pragma once

#include "core/base/FilePlan.h"

#include <set>

namespace rigtailor::source {

struct PortUpdateOptions {
    fs::path manifestFile;          ///< Absolute. Its parent is the output directory.
    std::set<fs::path> inputFiles;  ///< The model's files, which are never removed.
    bool replacesEditedFiles = false;
};

struct PortUpdate {
    FilePlan files;  ///< Writes, removals and the new manifest.
    std::vector<fs::path> keptFiles;
    std::vector<fs::path> overwrittenEditedFiles;  ///< Empty unless `replacesEditedFiles` is set.
};

/// Reconciles `generatedFiles` with the output directory. An existing file counts as edited unless it matches the
/// manifest's hash or the generated content. Edited files are kept, and reported as `port.user-edited`. Unedited files
/// that are no longer generated are removed, unless a remaining file refers to them. Nothing is written.
Result<PortUpdate> planPortUpdate(FilePlan generatedFiles, const PortUpdateOptions& options, Diagnostics& diagnostics);

}  // namespace rigtailor::source
