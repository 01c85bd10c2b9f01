#pragma once

#include "core/formats/fbx_writer/SceneEncoder.h"
#include "core/model/WriteReport.h"

namespace rigtailor::fbx::writer {

/// Returns the name by which geometry and textures refer to UV set `uvSet` of `mesh`.
std::string getUvSetName(const Mesh& mesh, int uvSet);

/// Writes the materials of `model` with their textures and embedded images, and returns their IDs. If a mesh has parts
/// both with and without a material, a default material for the latter is appended.
std::vector<ObjectId> writeMaterials(SceneEncoder& scene, const Model& model, const fs::path& output,
                                     WriteReport& report);

}  // namespace rigtailor::fbx::writer
