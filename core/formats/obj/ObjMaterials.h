#pragma once

#include "core/formats/common/TextureSearch.h"

#include <span>

namespace rigtailor::obj {

/// Returns the material for each of `names`; an undefined one is gray. `libraries` are the OBJ's `mtllib` lines; a
/// missing library is a warning, and one outside the OBJ's directory tree is an error.
Result<std::vector<formats::PhongMaterial>> readObjMaterials(std::span<const std::string> libraries,
                                                             std::span<const std::string> names,
                                                             const fs::path& objFile, ReadContext& context);

}  // namespace rigtailor::obj
