#pragma once

#include "core/editing/weights/SkinSurface.h"

namespace rigtailor::editing {

/// Measures distances to bones in the bind pose. A bone consists of its joint and the segments to its child joints.
class BoneSegments {
public:
    BoneSegments(const Skeleton& skeleton, std::span<const Affine3f> modelFromBone);

    float computeDistance(BoneIndex bone, const Vector3f& point) const;

private:
    std::vector<Vector3f> m_starts;
    std::vector<std::vector<Vector3f>> m_childOffsets;
};

struct StrayWeight {
    std::uint32_t vertex = 0;
    BoneIndex bone = noBone;
    float distance = 0;  ///< From the vertex to the bone, in meters.
};

/// Returns the weights of 0.1 or more on a bone that is far from their vertex and from the bones of the surface around
/// it. A long part that reaches its bone, such as a cape, and a detached part, such as a prop, are not stray.
std::vector<StrayWeight> findStrayWeights(const Skeleton& skeleton, const SkinSurface& surface);

}  // namespace rigtailor::editing
