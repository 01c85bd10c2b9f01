#pragma once

#include "core/base/FilePlan.h"

#include <map>

namespace rigtailor::source {

struct RecordedFile {
    std::string fingerprint;
    std::string origin;  ///< Identifies the source directory that the file was copied from; may be empty.
};

/// The files that RigTailor has written into a directory, by relative path. It distinguishes them from the user's.
using FileRecord = std::map<std::string, RecordedFile>;

/// Returns the size and the CRC-32 of `bytes` as text.
std::string computeFingerprint(std::string_view bytes);

/// Whether `bytes` is the content that `record` has for `path`.
bool isRecordedContent(const FileRecord& record, const std::string& path, std::string_view bytes);

/// Returns an empty record if `file` is missing. Malformed entries and unsafe paths are omitted, so their files count
/// as the user's.
FileRecord readFileRecord(const fs::path& file);

PlannedFile planFileRecord(const FileRecord& record, const fs::path& file);

}  // namespace rigtailor::source
