#pragma once

#include "core/formats/gltf/writing/NodeGraph.h"

namespace rigtailor::gltf {

/// Writes every key and the retained channels of `clip`, and adds the keys that glTF requires: a constant key where a
/// bone's node pose differs from its transform in `nodes`, and a key at the start or end if no track has one there. The
/// scenes must be written. Nothing is written if `nodes` is empty.
void writeClip(OutputDocument& output, const Clip& clip, std::span<const OutputNode> nodes);

}  // namespace rigtailor::gltf
