#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/formats/studio/VtaReader.h"

namespace rigtailor::source {

/// The mesh vertices that are mapped to each point of a VTA.
struct VtaMatch {
    std::vector<std::vector<std::uint32_t>> verticesByPoint;
    size_t exactCount = 0;  ///< The number of vertices that coincide with their point.
};

/// Maps each vertex of `mesh` to the nearest of `points` (multiplied by `scale`) within about 0.4 units, as studiomdl
/// does, since VTA point indices are independent of the mesh. Ties are broken by normal similarity.
VtaMatch matchVtaPoints(std::span<const studio::VtaVertex> points, float scale, const studio::StudioMesh& mesh);

}  // namespace rigtailor::source
