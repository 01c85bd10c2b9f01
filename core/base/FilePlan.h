#pragma once

#include "core/base/Result.h"
#include "core/base/SharedBytes.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rigtailor::inline base {

enum class Backup {
    Numbered,  ///< NAME.bak, then NAME.bak2, and so on. No backup is overwritten.
    Single,    ///< NAME.bak, overwriting the previous backup.
    None,      ///< Only for the application's internal files.
};

struct PlannedFile {
    fs::path path;
    std::string bytes;
    Backup backup = Backup::Numbered;
    /// For an edit, the file's content when it was read. If the content differs at commit time, nothing is written.
    std::optional<std::string> expectedContent;
    bool isRemoval = false;  ///< If true, the file is deleted if it exists, and `bytes` is ignored.
    /// The path of the backup without its ".bak" suffix. If empty, `path`.
    fs::path backupBasePath;
    /// Content that follows `bytes`. It lets a writer embed large data, such as images, without copying it.
    std::vector<SharedBytes> appendedChunks;

    /// Returns the complete content: `bytes`, then `appendedChunks`.
    std::vector<std::string_view> listChunks() const;
    std::string joinChunks() const;
};

/// The files that a job requests to write. Jobs never write; `commitFiles` does.
using FilePlan = std::vector<PlannedFile>;

enum class FileChange { Created, Replaced, Unchanged, Removed };

struct WrittenFile {
    fs::path path;
    FileChange change = FileChange::Created;
    fs::path backup;  ///< Empty if no backup is made.
};

/// Returns the result that `commitFiles` would have, given write permission, without modifying the disk.
Result<std::vector<WrittenFile>> previewFiles(const FilePlan& plan);

/// Writes all files in `plan` or none, creating directories as needed. Each file is replaced atomically, so a killed
/// process leaves no partial file. A file that already has the planned content is not rewritten.
Result<std::vector<WrittenFile>> commitFiles(const FilePlan& plan);

}  // namespace rigtailor::inline base
