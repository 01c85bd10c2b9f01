#pragma once

#include "tests/core/formats/gltf/GltfBuilder.h"

namespace rigtailor::test {

inline constexpr const char* meshoptPointer = "/bufferViews/0/extensions/EXT_meshopt_compression";

/// Returns the skinned strip with its positions compressed. The extension object is at `meshoptPointer`.
GltfBuilder createMeshoptStrip();

/// Returns the triangle (0, 0, 0), (3, 0, 0), (0, 6, 0), compressed in buffer view 0.
GltfBuilder createDracoTriangle();

}  // namespace rigtailor::test
