#pragma once

#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns the meshes of `source` in the bind pose of `table`, with the weights that studiomdl keeps.
std::vector<studio::StudioMesh> reposeSourceMeshes(const MeshSource& source, const BoneTable& table);

/// Returns the compiled model without animations: the bones, every submodel in the bind pose with the weights that
/// studiomdl keeps, attachments and IK chains. `sources` must have been read with their meshes.
studio::StudioModel assembleQcModel(const QcDescription& qc, const MeshSources& sources, const BoneTable& table);

/// Reads the QC at `path` and assembles its model, including VTA flexes and the clips that the QC defines.
Result<studio::StudioModel> readQcModel(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::source
