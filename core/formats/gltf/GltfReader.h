#pragma once

#include "core/base/ReadContext.h"
#include "core/base/Result.h"
#include "core/model/Model.h"

namespace rigtailor::gltf {

/// Reads glTF 2.0, GLB, VRM 0 and 1, and VRMA, detected by content. The model has passed `checkInvariants`. Each mesh
/// node becomes one mesh, with its vertex order preserved, in model space and in the bind pose. Only a skin without
/// inverse bind matrices, or on a bone with a singular transform, stays in mesh space. What the model has no
/// type for is retained in the `formatData` of its objects, or counted in `unreadFeatures`.
Result<Model> readGltf(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::gltf
