#pragma once

#include "core/formats/gltf/writing/OutputDocument.h"

namespace rigtailor::gltf {

struct WrittenSkins {
    std::vector<int> jointIndexOfBone;  ///< Index into every skin's joint list, or -1.
    std::vector<int> skinOfMesh;        ///< -1 for a mesh that is rigid, has no joints or has no triangles.
};

/// Every skin lists every joint, because only that marks a node as a joint; a skeleton without a skinned mesh gets an
/// otherwise unused skin, unless it is from a glTF scene without skins. Meshes with equal inverse bind matrices share a
/// skin.
WrittenSkins writeSkins(OutputDocument& output);

}  // namespace rigtailor::gltf
