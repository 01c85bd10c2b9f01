#pragma once

#include "ui/render/Surface.h"

namespace rigtailor::render {

struct Batch {
    size_t instance = 0;
    size_t mesh = 0;
    MeshPart part;
    Surface surface;
};

/// Returns the mesh batches of `list` in draw order. Each instance's defaults must already be resolved.
std::vector<Batch> buildBatches(const DrawList& list, const ViewOptions& options);

/// Returns the color stops for weights in [0, 1], evenly spaced.
const std::array<Vector3f, 5>& getWeightRamp();

/// Returns the color of `weight`, which is clamped to [0, 1].
Vector3f sampleWeightRamp(float weight);

/// Returns the weight of `bone` for each vertex of `mesh`.
std::vector<float> computeBoneWeights(const Mesh& mesh, BoneIndex bone);

inline Vector4f toVector(const QColor& color) {
    return {color.redF(), color.greenF(), color.blueF(), color.alphaF()};
}

}  // namespace rigtailor::render
