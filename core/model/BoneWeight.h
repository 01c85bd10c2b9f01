#pragma once

#include "core/model/Mesh.h"

namespace rigtailor::inline model {

/// One skin influence. The default value is padding, with an index that is safe to dereference.
struct BoneWeight {
    BoneIndex bone = 0;
    float weight = 0;
};

/// Sorts `influences` by descending weight, then by bone index.
void sortByDescendingWeight(std::span<BoneWeight> influences);

/// Sorts `influences` and stores them normalized in the zero-filled slots of `vertex`. Their `bone` is an index into
/// `skin.joints`. A vertex without weight is bound to the first joint, and added to `skin.unweightedVertices`.
void setVertexWeights(Skin& skin, size_t vertex, std::span<BoneWeight> influences);

}  // namespace rigtailor::inline model
