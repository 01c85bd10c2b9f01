#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

#include <span>

namespace rigtailor::source {

/// Sets the shading and textures of each material of `model` from its VMT, or else from an image with the
/// material's name. `materialDirectories` is `$cdmaterials`; see `MaterialSearch` for the search order. Materials that
/// are not found stay untextured and are listed in one diagnostic.
void loadSourceMaterials(Model& model, std::span<const std::string> materialDirectories, const fs::path& modelFile,
                         ReadContext& context);

}  // namespace rigtailor::source
