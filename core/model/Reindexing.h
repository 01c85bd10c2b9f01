#pragma once

#include "core/model/Model.h"

namespace rigtailor::inline model {

/// Removes each mesh for which `isKept` is false, with its morph tracks and expression bindings, and updates all mesh
/// indices. Materials and textures are kept.
void removeMeshes(Model& model, const std::vector<bool>& isKept);

/// Removes the materials that no mesh uses, and then the textures that no material uses.
void removeUnusedMaterials(Model& model);

}  // namespace rigtailor::inline model
