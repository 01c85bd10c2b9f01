#include "core/garment/BindingDiagnostics.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/garment/PartTransform.h"

#include <algorithm>
#include <numeric>

namespace rigtailor::garment {
namespace {

/// Fractions of the body size. An aligned garment has a vertex within the near distance and few beyond the far one.
constexpr float nearDistanceRatio = 0.05F;
constexpr float farDistanceRatio = 0.3F;

/// Returns the `quantile` of the distances to the skin, over a sample of `positions` multiplied by `transform`.
float computeDistanceQuantile(float quantile, std::span<const Vector3f> positions, const Eigen::Matrix3f& transform,
                              const TriangleTree& tree) {
    std::vector<float> distances;
    for (size_t vertex = 0; vertex < positions.size(); vertex += positions.size() / 97 + 1) {
        distances.push_back(std::sqrt(tree.findNearest(transform * positions[vertex]).squaredDistance));
    }
    std::ranges::sort(distances);
    return distances[static_cast<size_t>(quantile * static_cast<float>(distances.size()))];
}

float computeMedianDistance(std::span<const Vector3f> positions, float factor, const TriangleTree& tree) {
    return computeDistanceQuantile(0.5F, positions, factor * Eigen::Matrix3f::Identity(), tree);
}

/// Describes the rotation that would fit the garment best. A body is nearly symmetric from front to back, so the
/// distance check alone does not detect a reversed garment.
std::optional<std::string_view> detectRotationMismatch(std::span<const Vector3f> positions, const BodyMesh& body,
                                                       const TriangleTree& tree) {
    const float current = computeDistanceQuantile(0.85F, positions, Eigen::Matrix3f::Identity(), tree);
    std::optional<std::string_view> best;
    float bestDistance = current < 0.01F * body.size ? 0 : std::min(0.6F * current, nearDistanceRatio * body.size);
    for (const auto& [description, axis, degrees] :
         {std::tuple{"a 180-degree rotation about the vertical axis", 1, 180.0F},
          {"a 90-degree rotation about the vertical axis", 1, 90.0F},
          {"a 90-degree rotation about the vertical axis", 1, -90.0F},
          {"a rotation from Z-up to Y-up", 0, -90.0F}}) {
        const Eigen::AngleAxisf rotation(toRadians(degrees), Vector3f::Unit(axis));
        if (const float distance = computeDistanceQuantile(0.85F, positions, rotation.toRotationMatrix(), tree);
            distance < bestDistance) {
            best = description;
            bestDistance = distance;
        }
    }
    return best;
}

/// Returns the unit conversion factor that would align the garment with the body; `std::nullopt` if none is needed.
std::optional<float> detectUnitScale(std::span<const Vector3f> points, const BodyMesh& body, const TriangleTree& tree) {
    Eigen::AlignedBox3f box;
    for (const Vector3f& position : points) {
        box.extend(position);
    }
    // An undersized garment is concentrated at the origin, which may be close to a foot.
    const bool isNearOrigin = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).maxCoeff() < 0.04F * body.size;
    if (!isNearOrigin && computeMedianDistance(points, 1, tree) < nearDistanceRatio * body.size) {
        return std::nullopt;
    }
    std::optional<float> best;
    float bestDistance = 0.025F * body.size;
    for (const float factor : {0.001F, 0.01F, 0.0254F, 0.1F, 10.0F, 39.37F, 100.0F, 1000.0F}) {
        // Reject a near-zero size, at which any mesh can have a small distance to the skin.
        const bool isTooSmall = factor * box.sizes().maxCoeff() < 0.03F * body.size;
        const float distance = computeMedianDistance(points, factor, tree);
        if (distance < bestDistance && !isTooSmall) {
            best = factor;
            bestDistance = distance;
        }
    }
    return best;
}

void reportFarObjects(const GarmentBinding& binding, std::span<const GarmentObject> objects, Diagnostics& diagnostics) {
    std::vector<std::string> names;
    size_t farCount = 0;
    float overallMax = 0;
    const float bodySize = binding.body->size;
    for (const GarmentObject& object : objects) {
        std::vector<float> distances;
        for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
            distances.push_back(binding.anchors[vertex].offsetInModel.norm());
        }
        const auto [minDistance, maxDistance] = std::ranges::minmax(distances);
        const float limit = minDistance > 2 * nearDistanceRatio * bodySize ? 0 : farDistanceRatio * bodySize;
        if (maxDistance > limit) {
            names.push_back("'" + object.key + "'");
            farCount += std::ranges::count_if(distances, [&](float distance) { return distance > limit; });
            overallMax = std::max(overallMax, maxDistance);
        }
    }
    if (!names.empty()) {
        diagnostics.push_back(makeWarning(
            "garment.far-from-body", {binding.files[objects[0].file]},
            "{} of {} far from the body, up to {} m, and will follow the nearest skin from there. Position the garment "
            "on the body in its bind pose, with the same unit and up axis, and export it again.",
            formatCount(farCount, "vertex", "vertices"), formatList(names) + (farCount == 1 ? " is" : " are"),
            formatFixed(overallMax, 2)));
    }
}

/// Returns whether most `anchors` penetrate `body` deeply, which indicates an undersized garment.
bool isInsideBody(const BodyMesh& body, std::span<const mhclo::SurfaceAnchor> anchors) {
    const size_t insideCount = std::ranges::count_if(anchors, [&](const mhclo::SurfaceAnchor& anchor) {
        return anchor.offsetInModel.dot(body.surface.normals[anchor.corners[0]]) < -0.005F * body.size;
    });
    return 2 * insideCount > anchors.size();
}

void reportDegenerateTriangles(const GarmentBinding& binding, std::span<const GarmentObject> objects,
                               Diagnostics& diagnostics) {
    std::vector<std::string> names;
    size_t total = 0;
    for (const GarmentObject& object : objects) {
        const size_t count = std::ranges::count_if(binding.getTriangles(object), [&](const TriangleCorners& corners) {
            return !isValidTriangle(corners, binding.surface.positions);
        });
        if (count > 0) {
            names.push_back("'" + object.key + "'");
            total += count;
        }
    }
    if (total > 0) {
        diagnostics.push_back(
            makeWarning("garment.degenerate-triangles", {binding.files[objects[0].file]},
                        "Found {} without area in {}. The vertices are fitted, but weights are not smoothed across "
                        "them. Merging by distance in the modeling tool removes them.",
                        formatCount(total, "triangle"), formatList(names)));
    }
}

}  // namespace

void addTargetDiagnostics(const BodyMesh& body, const BodyMesh& target, const SourceLocation& location,
                          Diagnostics& diagnostics) {
    std::vector<std::uint32_t> vertices(body.surface.positions.size());
    std::iota(vertices.begin(), vertices.end(), 0);
    const PartTransform transform = fitPartTransform(vertices, std::vector<float>(vertices.size(), 1),
                                                     body.surface.positions, target.surface.positions);
    if (transform.scale > 5 || transform.scale < 0.2F) {
        diagnostics.push_back(makeWarning("garment.other-units", location,
                                          "The target is {:.3g} times the body's size, so it seems to "
                                          "be in other units. Export both in the same way.",
                                          transform.scale));
    }
    const float degrees = toDegrees(std::acos(std::clamp((transform.rotation.trace() - 1) / 2, -1.0F, 1.0F)));
    if (degrees > 20) {
        diagnostics.push_back(
            makeWarning("garment.other-facing", location,
                        "The target is rotated by {:.0f} degrees relative to the body. Garment offsets do not rotate "
                        "with it, so the garment will penetrate the skin. Export both facing the same way.",
                        degrees));
    }
}

void addBindingDiagnostics(const GarmentBinding& binding, const TriangleTree& tree, Diagnostics& diagnostics) {
    for (size_t file = 0; file < binding.files.size(); ++file) {
        const std::span objects = std::ranges::equal_range(binding.objects, file, {}, &GarmentObject::file);
        reportDegenerateTriangles(binding, objects, diagnostics);
        if (objects[0].isAuthored) {
            continue;
        }
        const std::uint32_t first = objects.front().firstVertex;
        const auto positions =
            std::span(binding.surface.positions).subspan(first, objects.back().getEndVertex() - first);
        if (const std::optional<float> factor = detectUnitScale(positions, *binding.body, tree)) {
            diagnostics.push_back(makeWarning("garment.other-units", {binding.files[file]},
                                              "The garment seems to be in other units than the body: it would fit if "
                                              "it were scaled by {}. Export both in meters.",
                                              *factor));
            continue;
        }
        if (const std::optional<std::string_view> rotation = detectRotationMismatch(positions, *binding.body, tree)) {
            diagnostics.push_back(makeWarning("garment.other-facing", {binding.files[file]},
                                              "The garment would lie much nearer to the skin after {}. If its "
                                              "orientation differs from the body's, rotate it and export it again.",
                                              *rotation));
        }
        reportFarObjects(binding, objects, diagnostics);
        if (isInsideBody(*binding.body, std::span(binding.anchors).subspan(first, positions.size()))) {
            diagnostics.push_back(
                makeWarning("garment.inside-body", {binding.files[file]},
                            "Most of the garment lies inside the body. It may be made for another body or be "
                            "in other units, or the body's normals point inwards."));
        }
    }
}

}  // namespace rigtailor::garment
