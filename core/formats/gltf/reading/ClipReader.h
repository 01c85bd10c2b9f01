#pragma once

#include "core/formats/gltf/document/Accessors.h"
#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// Maps each node index to its bone and mesh.
struct ClipTargets {
    std::span<const BoneIndex> boneOfNode;
    std::span<const int> meshOfNode;  ///< Index into `meshes`, or -1.
    std::span<const Mesh> meshes;
    std::shared_ptr<const SourceFile> file;
};

/// Preserves key times, unless some are negative: then the clip is offset to start at 0. Channels that do not
/// animate a bone or a morph are retained in the clip's `formatData`.
Result<Clip> readClip(const Document& document, int animation, const ClipTargets& targets, AccessorReader& accessors);

}  // namespace rigtailor::gltf
