#pragma once

#include "core/base/FileSource.h"
#include "core/project/Project.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace rigtailor::inline project {

inline constexpr std::string_view projectExtension = ".rigtailor";
/// Version 2 adds a model's "edits" and "skeleton_file". A project without them is saved as version 1, which older
/// releases open.
inline constexpr int projectFormatVersion = 2;

/// Returns the content of a project file to be saved at `file`, with paths relative to it. `workspace` is GUI state
/// outside `Project`, because switching workspaces is not an edit.
std::string serializeProject(const Project& project, const fs::path& file, std::string_view workspace = {});

/// Fails if `file` is malformed or from a newer release. Does not read the model files.
Result<Project> readProjectFile(const fs::path& file, FileSource& files);

/// Returns the workspace ID saved in `file`, or an empty string if it has none or cannot be read.
std::string readSavedWorkspace(const fs::path& file, FileSource& files);

}  // namespace rigtailor::inline project
