#pragma once

#include "core/garment/PartTransform.h"
#include "core/garment/Rigidity.h"

namespace rigtailor::garment {

struct FitOptions {
    ShapeWeights shape;
    RigidWeights rigidWeights = RigidWeights::Average;
    bool inpaints = true;
    bool scalesOffsets = false;  ///< Whether garment-to-skin offsets scale with the body height.

    bool operator==(const FitOptions&) const = default;
    static const Schema& getSchema();
};

/// The garments fitted to one shape of their body, in the bind pose.
struct GarmentFit {
    std::vector<Vector3f> clothPositions;  ///< Vertex positions at rigidity 0.
    std::vector<Vector3f> positions;
    std::vector<Vector3f> normals;
    std::vector<PartTransform> transforms;  ///< One per group, before its adjustment.
};

/// Fits the garments to `bodyPositions`, one entry per vertex of the body of `binding`, at interactive rates.
GarmentFit computeGarmentFit(const GarmentBinding& binding, const Rigidity& rigidity,
                             std::span<const Vector3f> bodyPositions, bool scalesOffsets);

/// Writes the vertices of `group` to `fit.positions`, applying `adjustment` and then `transform`.
void transformGroup(const GarmentBinding& binding, const RigidGroup& group, const PartTransform& transform,
                    const PartAdjustment& adjustment, GarmentFit& fit);

}  // namespace rigtailor::garment
