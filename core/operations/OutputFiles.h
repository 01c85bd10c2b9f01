#pragma once

#include "core/operations/Context.h"

#include <initializer_list>

namespace rigtailor::operations {

/// Fails with `code` unless `output` has one of `extensions`.
Status requireExtension(const fs::path& output, std::string code, std::initializer_list<std::string> extensions);

/// Writes `plan`, unless it would overwrite a file of one of `inputs`.
Status writeOutputFiles(Context& context, const FilePlan& plan, std::span<const ProjectModel> inputs, bool isDryRun);

}  // namespace rigtailor::operations
