#pragma once

#include "core/base/FilePlan.h"
#include "core/base/FileSource.h"

#include <string>

namespace rigtailor::source {

/// Uncommitted edits to a model's files, so that each edit can build on the previous one. Copy it for a dry run.
class PendingQcEdits {
public:
    /// Overlays the pending edits on the file system.
    FileSource files;

    void applyChanges(const FilePlan& changes);

    const FilePlan& plan() const { return m_plan; }

    /// Returns the unified diff of the edited files against the disk, with paths relative to `directory`.
    std::string formatDiff(const fs::path& directory) const;

private:
    FilePlan m_plan;
};

}  // namespace rigtailor::source
