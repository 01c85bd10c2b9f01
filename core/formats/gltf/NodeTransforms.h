#pragma once

#include "core/base/ReadContext.h"
#include "core/math/Transform.h"

namespace rigtailor::gltf {

/// Returns the name and model-space transform of every node of the default scene, parents first.
Result<std::vector<std::pair<std::string, Affine3f>>> readGltfNodeTransforms(const fs::path& path,
                                                                             ReadContext& context);

}  // namespace rigtailor::gltf
