#pragma once

#include "core/operations/ModelExport.h"

namespace rigtailor::operations {

/// Plans the export of `model` with only `clips`, as `planModelExport` does. An .smd takes one clip. A directory or a
/// path without an extension receives one animation SMD per clip.
Result<FilePlan> planClipLibrary(Context& context, const Model& model, const ProjectModel& settings,
                                 std::vector<Clip> clips, const fs::path& output, const ExportOptions& options);

}  // namespace rigtailor::operations
