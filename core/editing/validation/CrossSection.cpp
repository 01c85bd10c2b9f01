#include "core/editing/validation/CrossSection.h"

#include <algorithm>
#include <numbers>

namespace rigtailor::editing {
namespace {

/// Returns the largest distance by which a line of the plane separates `offsets` from zero.
float computeHullSeparation(std::span<const Vector3f> offsets, const Vector3f& normal) {
    constexpr int directionCount = 32;
    const Vector3f tangent = normal.unitOrthogonal();
    float separation = std::numeric_limits<float>::lowest();
    for (int index = 0; index < directionCount; ++index) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / directionCount;
        const Vector3f direction = std::cos(angle) * tangent + std::sin(angle) * normal.cross(tangent);
        const auto project = [&](const Vector3f& offset) { return offset.dot(direction); };
        separation = std::max(separation, std::ranges::min(offsets | std::views::transform(project)));
    }
    return separation;
}

}  // namespace

std::optional<CrossSection> computeCrossSection(const Skeleton& skeleton, const SkinSurface& surface,
                                                BoneIndex limbRoot, const Vector3f& origin, const Vector3f& normal) {
    std::vector<bool> isInLimb(skeleton.size());
    for (BoneIndex bone = limbRoot; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        isInLimb[bone] = bone == limbRoot || (parent != noBone && isInLimb[parent]);
    }
    const auto isLimbVertex = [&](std::uint32_t vertex) {
        float sum = 0;
        for (const auto& [bone, weight] : surface.getInfluences(vertex)) {
            sum += isInLimb[bone] ? weight : 0;
        }
        return sum >= 0.5F;
    };
    std::vector<float> heights(surface.countVertices());
    std::ranges::transform(surface.positions, heights.begin(),
                           [&](const Vector3f& point) { return (point - origin).dot(normal); });
    std::vector<Vector3f> offsets;  // Two per crossing triangle.
    for (const TriangleCorners& corners : surface.triangles) {
        for (size_t edge = 0; edge < 3; ++edge) {
            const std::uint32_t a = corners[edge];
            const std::uint32_t b = corners[(edge + 1) % 3];
            if ((heights[a] < 0) != (heights[b] < 0) && std::ranges::any_of(corners, isLimbVertex)) {
                const float fraction = heights[a] / (heights[a] - heights[b]);
                offsets.emplace_back(surface.positions[a] + fraction * (surface.positions[b] - surface.positions[a]) -
                                     origin);
            }
        }
    }
    Vector3f moment = Vector3f::Zero();
    float perimeter = 0;
    for (size_t index = 0; index < offsets.size(); index += 2) {
        const float length = (offsets[index + 1] - offsets[index]).norm();
        moment += length / 2 * (offsets[index] + offsets[index + 1]);
        perimeter += length;
    }
    if (offsets.size() < 6 || !std::isnormal(perimeter)) {
        return std::nullopt;
    }
    return CrossSection{origin + moment / perimeter, computeHullSeparation(offsets, normal)};
}

}  // namespace rigtailor::editing
