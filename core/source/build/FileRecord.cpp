#include "core/source/build/FileRecord.h"

#include "core/base/Archive.h"
#include "core/base/FileSource.h"
#include "core/base/Text.h"

namespace rigtailor::source {

std::string computeFingerprint(std::string_view bytes) {
    return std::format("{}:{:08x}", bytes.size(), computeCrc32(bytes));
}

bool isRecordedContent(const FileRecord& record, const std::string& path, std::string_view bytes) {
    const auto found = record.find(path);
    return found != record.end() && found->second.fingerprint == computeFingerprint(bytes);
}

// A line is the tab-separated fingerprint, origin and path. Unlike JSON, this preserves paths that are not UTF-8.
FileRecord readFileRecord(const fs::path& file) {
    const std::string text = FileSource().read(file).value_or("");
    FileRecord record;
    for (std::string_view line : split(text, '\n')) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        const std::vector<std::string_view> fields = split(line, '\t');
        if (fields.size() == 3 && isSafeEntryPath(fields[2])) {
            record[std::string(fields[2])] = {std::string(fields[0]), std::string(fields[1])};
        }
    }
    return record;
}

PlannedFile planFileRecord(const FileRecord& record, const fs::path& file) {
    std::string text = "# The files that RigTailor wrote. It replaces or removes them only while they are unchanged.\n";
    for (const auto& [path, entry] : record) {
        text += std::format("{}\t{}\t{}\n", entry.fingerprint, entry.origin, path);
    }
    return {file, std::move(text), Backup::None};
}

}  // namespace rigtailor::source
