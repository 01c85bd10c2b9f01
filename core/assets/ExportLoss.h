#pragma once

#include "core/model/Model.h"

namespace rigtailor::inline assets {

/// Counts the features of `model` that a file of `format` cannot contain: Gltf, Vrm, Fbx, Smd or Bvh. With
/// `FileFormat::None`, counts all of them. Meshes and clips are not counted, because an export selects those itself.
/// A writer reports the losses that depend on the data.
FeatureCounts countUnsupportedFeatures(const Model& model, FileFormat format);

/// Adds `counts` to `total`, and omits counts of 0.
void addFeatureCounts(FeatureCounts& total, const FeatureCounts& counts);

}  // namespace rigtailor::inline assets
