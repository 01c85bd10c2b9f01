#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// Returns the objects of `root` that nothing in it refers to, and counts them in `features`. The content of `root` is
/// unchanged, but pointers to the items of its arrays are invalidated.
UnusedObjects findUnusedObjects(json& root, FeatureCounts& features);

}  // namespace rigtailor::gltf
