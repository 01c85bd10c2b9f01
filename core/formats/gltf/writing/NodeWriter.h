#pragma once

#include "core/formats/gltf/writing/NodeGraph.h"

namespace rigtailor::gltf {

/// Writes `nodes` as the default scene, with their meshes, cameras and lights, and then the other scenes of the
/// model's source file.
void writeScenes(OutputDocument& output, std::span<const OutputNode> nodes, const WrittenSkins& skins);

}  // namespace rigtailor::gltf
