#pragma once

#include "core/math/Transform.h"

#include <array>
#include <span>
#include <vector>

namespace rigtailor::inline math {

/// Returns `outline.size() - 2` triangles, as indices into `outline`, with the polygon's winding. Concavities and holes
/// bridged to the boundary are preserved, unless the polygon self-intersects or has many thousands of corners.
std::vector<std::array<size_t, 3>> triangulatePolygon(std::span<const Vector3f> outline);

}  // namespace rigtailor::inline math
