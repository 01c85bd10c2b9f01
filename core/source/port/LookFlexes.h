#pragma once

#include "core/source/port/SourceBody.h"

namespace rigtailor::source {

/// A flex across meshes: its deltas by mesh index, sorted by vertex.
using FlexShape = std::map<int, std::vector<studio::FlexDelta>>;

/// Returns four named shapes that rotate the skin of the eye bones of `map` up, down, left and right, or none if no
/// vertex of the meshes at `meshIndices` follows an eye bone.
std::vector<std::pair<std::string, FlexShape>> buildLookFlexes(const Skeleton& skeleton,
                                                               const humanoid::HumanoidMap& map, const SourceBody& body,
                                                               std::span<const int> meshIndices);

}  // namespace rigtailor::source
