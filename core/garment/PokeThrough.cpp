#include "core/garment/PokeThrough.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

Vector3f computeCentroid(const TriangleCorners& corners, std::span<const Vector3f> positions) {
    return (positions[corners[0]] + positions[corners[1]] + positions[corners[2]]) / 3;
}

/// Returns the probes of `group`: each vertex as a degenerate triangle, and every triangle that touches the group.
std::vector<TriangleCorners> collectProbes(const GarmentBinding& binding, const Rigidity& rigidity, size_t group) {
    std::vector<TriangleCorners> probes;
    for (const std::uint32_t vertex : rigidity.groups[group].vertices) {
        probes.push_back({vertex, vertex, vertex});
    }
    const auto isInGroup = [&](std::uint32_t vertex) { return std::cmp_equal(rigidity.groupByVertex[vertex], group); };
    for (const size_t object : rigidity.groups[group].objects) {
        std::ranges::copy_if(binding.getTriangles(binding.objects[object]), std::back_inserter(probes),
                             [&](const TriangleCorners& corners) { return std::ranges::any_of(corners, isInGroup); });
    }
    return probes;
}

/// A linear constraint on the change `delta` of an adjustment: `gradient . delta >= depth`.
struct DepthConstraint {
    Vector4f gradient;
    float depth = 0;
};

/// Returns approximately the minimum-norm change that satisfies all `constraints` (Hildreth's method).
Vector4f solveDepthConstraints(std::span<const DepthConstraint> constraints) {
    Vector4f delta = Vector4f::Zero();
    std::vector<float> multipliers(constraints.size());
    for (int sweep = 0; sweep < 40; ++sweep) {
        for (size_t index = 0; index < constraints.size(); ++index) {
            const auto& [gradient, depth] = constraints[index];
            // The constant 0.002 regularizes constraints with a small gradient, as at a vertex of low rigidity.
            const float unclamped =
                (depth - gradient.dot(delta) - 0.002F * multipliers[index]) / (gradient.squaredNorm() + 0.002F);
            const float increment = std::max(unclamped, -multipliers[index]);
            multipliers[index] += increment;
            delta += increment * gradient;
        }
    }
    return delta;
}

}  // namespace

SkinProbe::SkinProbe(const GarmentBinding& binding, std::span<const Vector3f> bodyPositions)
    : m_binding(binding), m_positions(bodyPositions.begin(), bodyPositions.end()),
      m_normals(bodyPositions.size(), Vector3f::Zero()), m_tree(binding.body->surface.triangles, bodyPositions) {
    const MergedSurface& skin = binding.body->surface;
    for (const auto& [a, b, c] : skin.triangles) {
        const Vector3f normal = (m_positions[b] - m_positions[a]).cross(m_positions[c] - m_positions[a]).normalized();
        for (const std::uint32_t corner : {a, b, c}) {
            m_normals[skin.weldIndices[corner]] += normal;
        }
    }
    for (Vector3f& normal : m_normals) {
        normal.normalize();
    }
}

SkinProbe::Contact SkinProbe::findContact(const Vector3f& point) const {
    if (m_tree.size() == 0) {
        return {};
    }
    const MergedSurface& skin = m_binding.body->surface;
    const NearestPoint nearest = m_tree.findNearest(point);
    const TriangleCorners& corners = skin.triangles[nearest.triangle];
    Vector3f normal = Vector3f::Zero();
    Vector3f toSkin = -point;
    for (int corner = 0; corner < 3; ++corner) {
        normal += nearest.barycentrics[corner] * m_normals[skin.weldIndices[corners[corner]]];
        toSkin += nearest.barycentrics[corner] * m_positions[corners[corner]];
    }
    normal.normalize();
    const float distance = toSkin.norm();
    // A point next to the boundary of an open surface, such as a hair card, is neither inside nor outside.
    const bool isInside = toSkin.dot(normal) > 0.5F * distance && !m_binding.isTriangleHidden(corners);
    const float depth = isInside ? distance : -distance;
    return {depth, distance < 1e-5F ? normal : Vector3f(toSkin / depth)};
}

Result<std::vector<float>> SkinProbe::measureDepths(std::span<const Vector3f> positions, const JobControl& job) const {
    const MergedSurface& surface = m_binding.surface;
    std::vector<float> vertexDepths(positions.size());
    for (size_t index = 0; index < surface.triangles.size(); ++index) {
        if (index % 4096 == 0) {
            RT_CHECK(
                job.reportProgress(index / static_cast<double>(surface.triangles.size()), "Measuring poke-through"));
        }
        const float depth = findContact(computeCentroid(surface.triangles[index], positions)).depth;
        for (const std::uint32_t corner : surface.triangles[index]) {
            vertexDepths[corner] = std::max(vertexDepths[corner], depth);
        }
    }
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        vertexDepths[vertex] = std::max(vertexDepths[vertex], findContact(positions[vertex]).depth);
    }
    return vertexDepths;
}

PenetrationResult resolvePenetration(const GarmentBinding& binding, const Rigidity& rigidity, size_t group,
                                     GarmentFit fit, const SkinProbe& skin, float allowedDepth) {
    const RigidGroup& part = rigidity.groups[group];
    const PartTransform transform = fit.transforms[group];
    const std::vector<Vector3f>& rest = binding.surface.positions;
    const std::vector<TriangleCorners> probes = collectProbes(binding, rigidity, group);
    float radius = 1e-4F;
    for (const std::uint32_t vertex : part.vertices) {
        radius = std::max(radius, (rest[vertex] - transform.restCenter).norm());
    }
    PartAdjustment adjustment = part.adjustment;

    PenetrationResult best{adjustment, std::numeric_limits<float>::infinity()};
    for (int iteration = 0; iteration < 24 && best.residualDepth > 0; ++iteration) {
        transformGroup(binding, part, transform, adjustment, fit);
        std::vector<DepthConstraint> constraints;
        float maxDepth = 0;
        for (const TriangleCorners& probe : probes) {
            const auto [depth, outward] = skin.findContact(computeCentroid(probe, fit.positions));
            maxDepth = std::max(maxDepth, depth - allowedDepth);
            const Vector3f restNormal = transform.scale * (transform.rotation.transpose() * outward);
            auto& constraint = constraints.emplace_back(Vector4f::Zero(), depth - allowedDepth + depthTolerance);
            for (const std::uint32_t vertex : probe) {
                const float weight =
                    std::cmp_equal(rigidity.groupByVertex[vertex], group) ? rigidity.values[vertex] / 3 : 0;
                constraint.gradient.head<3>() += weight * restNormal;
                constraint.gradient.w() += weight * restNormal.dot(rest[vertex] - transform.restCenter) / radius;
            }
        }
        // Require a 10% improvement, to avoid a large scale for a small reduction in depth.
        if (maxDepth == 0 || maxDepth < 0.9F * best.residualDepth) {
            best = {adjustment, maxDepth};
        }
        const Vector4f delta = solveDepthConstraints(constraints);
        adjustment.scale = std::clamp(adjustment.scale + delta.w() / radius, 1.0F, 2.0F);
        adjustment.restTranslation += delta.head<3>();
        adjustment.restTranslation *=
            std::min(1.0F, 0.03F * binding.body->size / std::max(adjustment.restTranslation.norm(), 1e-9F));
    }
    return best;
}

}  // namespace rigtailor::garment
