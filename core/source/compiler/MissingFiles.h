#pragma once

#include "core/source/compiler/MeshSources.h"

#include <string>

namespace rigtailor::source {

/// Returns " Not found: 'a.smd' and 'b.qci'.", or an empty string if no file is missing.
std::string formatMissingFiles(const QcDescription& qc, const MeshSources& sources);

/// Adds one warning that lists all missing meshes.
void reportMissingMeshes(const MeshSources& sources, Diagnostics& diagnostics);

/// Returns the error for a QC that defines no bones.
Diagnostic makeNoSkeletonError(const QcDescription& qc, const MeshSources& sources);

}  // namespace rigtailor::source
