#include "core/garment/GarmentFit.h"

#include <ranges>

namespace rigtailor::garment {

void transformGroup(const GarmentBinding& binding, const RigidGroup& group, const PartTransform& transform,
                    const PartAdjustment& adjustment, GarmentFit& fit) {
    PartTransform adjusted = transform;
    adjusted.center += transform.scale * (transform.rotation * adjustment.restTranslation);
    adjusted.scale *= adjustment.scale;
    for (const auto [vertex, weight] : std::views::zip(group.vertices, group.rigidities)) {
        fit.positions[vertex] =
            (1 - weight) * fit.clothPositions[vertex] + weight * adjusted(binding.surface.positions[vertex]);
    }
}

GarmentFit computeGarmentFit(const GarmentBinding& binding, const Rigidity& rigidity,
                             std::span<const Vector3f> bodyPositions, bool scalesOffsets) {
    const MergedSurface& surface = binding.surface;
    const float offsetScale = scalesOffsets ? computeHeightRatio(*binding.body, bodyPositions) : 1;
    GarmentFit fit;
    fit.clothPositions.resize(surface.positions.size());
    for (const GarmentObject& object : binding.objects) {
        evaluateAnchors(binding, object, bodyPositions, offsetScale, fit.clothPositions);
    }
    fit.positions = fit.clothPositions;
    for (const RigidGroup& group : rigidity.groups) {
        fit.transforms.push_back(
            fitPartTransform(group.vertices, group.rigidities, surface.positions, fit.clothPositions));
        transformGroup(binding, group, fit.transforms.back(), group.adjustment, fit);
    }
    surface.rotateNormals(fit.positions, fit.normals);
    for (size_t group = 0; group < rigidity.groups.size(); ++group) {
        for (const std::uint32_t vertex : rigidity.groups[group].vertices) {
            if (rigidity.values[vertex] == 1) {
                fit.normals[vertex] = fit.transforms[group].rotation * surface.normals[vertex];
            }
        }
    }
    return fit;
}

}  // namespace rigtailor::garment
