#pragma once

#include "core/base/Result.h"
#include "core/formats/studio/StudioModel.h"
#include "core/model/Model.h"

namespace rigtailor::source {

/// Returns the rotation from Source's axes to a `Model`'s.
Matrix3d getYUpFromZUp();

/// Converts `studio` from Source space: (x, y, z) becomes (x, z, -y) * 0.0254. Only roots are rotated, so every bone
/// keeps its local axes and index. A Y-up model is only scaled. All weights are kept and normalized. Materials get only
/// their names (see `loadSourceMaterials`). A delta clip's name ends in " (delta)".
Model toModel(const studio::StudioModel& studio, FileFormat format);

/// The inverse of `toModel`; the result is valid input for `writeSmd`. SMD has no scale, so scale is baked into joint
/// and vertex positions. Meshes are in the bind pose, with the first submodel of each body group. Every clip is sampled
/// at 30 fps, so remove unneeded clips first. Bones keep their indices. Renames and data that SMD cannot store are
/// reported in `diagnostics`.
Result<studio::StudioModel> fromModel(const Model& model, Diagnostics& diagnostics);

}  // namespace rigtailor::source
