#include "core/commands/ReplyFields.h"

#include "core/base/Paths.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {

Json toRoundedJsonArray(const Eigen::VectorXd& values, int decimals) {
    Json list = Json::array();
    for (const double value : values) {
        list.push_back(toRoundedJson(value, decimals));
    }
    return list;
}

Json serializeWrittenFiles(std::span<const WrittenFile> files) {
    Json list = Json::array();
    for (const WrittenFile& file : files) {
        Json& entry = list.emplace_back();
        entry["path"] = formatPath(file.path);
        entry["change"] = file.change == FileChange::Created    ? "created"
                          : file.change == FileChange::Replaced ? "replaced"
                          : file.change == FileChange::Removed  ? "removed"
                                                                : "unchanged";
        if (!file.backup.empty()) {
            entry["backup"] = formatPath(file.backup);
        }
    }
    return list;
}

std::string formatWrittenFiles(std::span<const WrittenFile> files, bool isDryRun) {
    std::string text;
    for (const WrittenFile& file : files) {
        const std::string backup =
            file.backup.empty() ? "" : std::format(" (backup: {})", formatPath(file.backup.filename()));
        const std::string_view verb = file.change == FileChange::Unchanged ? "Unchanged"
                                      : file.change == FileChange::Removed ? (isDryRun ? "Would remove" : "Removed")
                                                                           : (isDryRun ? "Would write" : "Wrote");
        text += std::format("{} {}{}\n", verb, formatPath(file.path), backup);
    }
    return text;
}

void replyWithWrittenFiles(CommandOutput& output) {
    const std::vector<WrittenFile>& files = output.context.writtenFiles;
    for (const WrittenFile& file : files) {
        output.fields["files"].push_back(formatPath(file.path));
    }
    if (!files.empty()) {
        output.fields["written"] = serializeWrittenFiles(files);
    }
    output.text += formatWrittenFiles(files, output.context.wasDryRun);
}

}  // namespace rigtailor::commands
