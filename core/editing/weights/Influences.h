#pragma once

#include "core/model/BoneWeight.h"
#include "core/model/FileFormat.h"

namespace rigtailor::editing {

/// The weights of one vertex, with at most one entry per bone.
using Influences = std::vector<BoneWeight>;

/// Computed weights below this value are rounding noise, and are dropped.
inline constexpr float minInfluenceWeight = 1e-4F;

/// Returns the number of influences per vertex that the engines for `format` support.
int getInfluenceLimit(FileFormat format);

float getBoneWeight(std::span<const BoneWeight> influences, BoneIndex bone);

/// Adds the positive weights of `influences`, multiplied by `factor`, to `sum`.
void addInfluences(Influences& sum, std::span<const BoneWeight> influences, float factor = 1);

/// Keeps the `maxCount` largest weights in descending order, and scales them to a sum of 1.
void normalizeInfluences(Influences& influences, size_t maxCount);

}  // namespace rigtailor::editing
