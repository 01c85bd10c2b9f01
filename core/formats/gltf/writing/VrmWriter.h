#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

/// Fails if `model` lacks a humanoid role that VRM requires, unless its source VRM file lacks that role too.
Status checkVrmRoles(const Model& model, const SourceLocation& location);

/// Writes the extension VRM or VRMC_vrm from the model's metadata, roles and expressions, over the source file's
/// extension if `output.root` has it. Nodes, meshes and materials must be written.
void writeVrm(OutputDocument& output);

}  // namespace rigtailor::gltf
