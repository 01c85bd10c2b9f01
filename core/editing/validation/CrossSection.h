#pragma once

#include "core/editing/weights/SkinSurface.h"

namespace rigtailor::editing {

struct CrossSection {
    Vector3f center;  ///< The centroid of its outline.
    /// The distance of the plane's origin from the outline's convex hull, in meters; negative inside it.
    float separation = 0;
};

/// Intersects the skin of `limbRoot` and its descendants with the plane through `origin` that has the unit vector
/// `normal`. Returns `std::nullopt` if fewer than three triangles cross the plane.
std::optional<CrossSection> computeCrossSection(const Skeleton& skeleton, const SkinSurface& surface,
                                                BoneIndex limbRoot, const Vector3f& origin, const Vector3f& normal);

}  // namespace rigtailor::editing
