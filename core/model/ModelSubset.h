#pragma once

#include "core/model/Model.h"

namespace rigtailor::inline model {

/// Returns `model` with only the meshes that are visible under `selection`, and without body groups.
Model keepSelectedMeshes(Model model, const BodyGroupSelection& selection);

}  // namespace rigtailor::inline model
