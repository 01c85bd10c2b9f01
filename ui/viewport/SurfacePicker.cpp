#include "ui/viewport/SurfacePicker.h"

#include <algorithm>
#include <limits>

namespace rigtailor::viewport {
namespace {

using namespace render;

struct TriangleHit {
    float distance = 0;
    Vector3f barycentrics = Vector3f::Zero();
    bool isFront = true;
};

/// Intersects `ray` with the triangle `a`, `b`, `c` by the Möller-Trumbore algorithm.
std::optional<TriangleHit> intersectTriangle(const Ray& ray, const Vector3f& a, const Vector3f& b, const Vector3f& c) {
    const Vector3f directionCrossEdge = ray.direction.cross(c - a);
    const float determinant = (b - a).dot(directionCrossEdge);
    const Vector3f originCrossEdge = (ray.origin - a).cross(b - a);
    const float u = (ray.origin - a).dot(directionCrossEdge) / determinant;
    const float v = ray.direction.dot(originCrossEdge) / determinant;
    const TriangleHit hit{(c - a).dot(originCrossEdge) / determinant, {1 - u - v, u, v}, determinant > 0};
    return hit.distance > 0 && (hit.barycentrics.array() >= -1e-4F).all() ? std::optional(hit) : std::nullopt;
}

InstanceMesh getInstanceMesh(const Batch& batch) {
    return {static_cast<int>(batch.instance), static_cast<int>(batch.mesh)};
}

}  // namespace

SurfacePicker::SurfacePicker(const Scene& scene, const ViewOptions& options)
    : m_drawList(scene.drawList()), m_batches(buildBatches(m_drawList, options)) {
    std::erase_if(m_batches, [this](const Batch& batch) {
        return m_drawList.instances[batch.instance].style == InstanceStyle::Ghost ||
               batch.surface.shading == Shading::Outline;
    });
    for (const Batch& batch : m_batches) {
        if (!m_posed.contains(getInstanceMesh(batch))) {
            m_posed[getInstanceMesh(batch)] = computeWorldMesh(m_drawList.instances[batch.instance], batch.mesh);
        }
    }
}

std::optional<SurfacePoint> SurfacePicker::findNearestHit(const Ray& ray) const {
    std::optional<SurfacePoint> nearest;
    float minDistance = std::numeric_limits<float>::infinity();
    for (const Batch& batch : m_batches) {
        const ModelInstance& instance = m_drawList.instances[batch.instance];
        const Mesh& mesh = instance.model->meshes[batch.mesh];
        const InstanceMesh key = getInstanceMesh(batch);
        const auto& [positions, normals] = m_posed.at(key);
        const bool isFlipped = isMirrored(instance, batch.mesh);
        for (size_t first = 0; first + 2 < batch.part.indexCount; first += 3) {
            const auto corners = std::span(mesh.indices).subspan(batch.part.firstIndex + first, 3);
            auto hit = intersectTriangle(ray, positions[corners[0]], positions[corners[1]], positions[corners[2]]);
            if (!hit || hit->distance >= minDistance || (!batch.surface.isDoubleSided && hit->isFront == isFlipped)) {
                continue;
            }
            minDistance = hit->distance;
            Vector3f normal = Vector3f::Zero();
            for (int corner = 0; corner < 3; ++corner) {
                normal += hit->barycentrics[corner] * normals[corners[corner]];
            }
            normal = std::isnormal(normal.norm()) ? normal.normalized() : Vector3f(-ray.direction);
            const Vector3f point = ray.origin + minDistance * ray.direction;
            const size_t triangle = (batch.part.firstIndex + first) / 3;
            nearest = SurfacePoint{key.instance, key.mesh, triangle, hit->barycentrics, point, normal};
        }
    }
    return nearest;
}

std::optional<SurfacePoint> SurfacePicker::findPaintableHit(const Ray& ray) const {
    const std::optional<SurfacePoint> point = findNearestHit(ray);
    return point && isPaintable({point->instance, point->mesh}) ? point : std::nullopt;
}

std::vector<BrushedVertex> SurfacePicker::findBrushedVertices(const SurfacePoint& center) const {
    const float radius = m_drawList.brush->radiusInMeters;
    std::vector<BrushedVertex> vertices;
    for (const auto& [mesh, posed] : m_posed) {
        if (mesh.instance != center.instance || !isPaintable(mesh)) {
            continue;
        }
        for (std::uint32_t vertex = 0; vertex < posed.positions.size(); ++vertex) {
            if (const float distance = (posed.positions[vertex] - center.pointInWorld).norm(); distance < radius) {
                vertices.push_back({mesh.mesh, vertex, 1 - distance / radius});
            }
        }
    }
    return vertices;
}

bool SurfacePicker::isPaintable(const InstanceMesh& mesh) const {
    const std::vector<InstanceMesh>& targets = m_drawList.brush->targets;
    return targets.empty() || std::ranges::contains(targets, mesh);
}

}  // namespace rigtailor::viewport
