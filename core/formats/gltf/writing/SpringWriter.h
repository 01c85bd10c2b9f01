#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

/// Writes the model's spring rig as VRMC_springBone, or into the extension VRM. The nodes must be written. VRM 1 does
/// not simulate the last joint of a chain, so a chain from another format gets an end node.
void writeSpringRig(OutputDocument& output);

/// Returns `vector` as VRM 0 stores it: an object, with Z negated.
json toUnityVector(const Vector3f& vector);

}  // namespace rigtailor::gltf
