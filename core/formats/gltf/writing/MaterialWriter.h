#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

/// UV sets with a higher index are written as custom attributes.
inline constexpr int maxUvSetCount = 32;

/// Preserves material indices. A material from glTF keeps its JSON, except for the values that were changed.
void writeMaterials(OutputDocument& output);

/// Appends material `index` of `file` as it was read, and returns its index, or -1 if there is no such material.
int copySourceMaterial(OutputDocument& output, const SourceFile& file, int index);

}  // namespace rigtailor::gltf
