#pragma once

#include "core/commands/Command.h"

#include <Eigen/Core>

namespace rigtailor::commands {

/// Applies `toRoundedJson` to each of `values`.
Json toRoundedJsonArray(const Eigen::VectorXd& values, int decimals = 4);

/// Returns `[{path, change, backup}]`.
Json serializeWrittenFiles(std::span<const WrittenFile> files);

/// Returns one line per file, such as "Wrote a.glb".
std::string formatWrittenFiles(std::span<const WrittenFile> files, bool isDryRun);

/// Sets the fields `files` and `written` and appends to the text, unless the operation has written no file.
void replyWithWrittenFiles(CommandOutput& output);

}  // namespace rigtailor::commands
