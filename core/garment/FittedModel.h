#pragma once

#include "core/garment/GarmentFit.h"

namespace rigtailor::garment {

/// Returns the skeleton and clips of `targetBody`, refitted to `bodyPositions`, without meshes.
Model refitRig(const BodyMesh& targetBody, std::span<const Vector3f> bodyPositions);

/// Returns one mesh per object, skinned to the bind pose of `skeleton`, with the binding's material indices and without
/// morphs or custom data.
std::vector<Mesh> buildFittedMeshes(const GarmentBinding& binding, const GarmentFit& fit, const GarmentWeights& weights,
                                    const Skeleton& skeleton);

/// Returns the inverse of `modelFromBone`, or the identity if it is singular.
Affine3f computeInverseBindMatrix(const Affine3f& modelFromBone);

enum class FitFormat {
    Gltf,    ///< Four influences per vertex, plus the metadata needed to refit.
    Source,  ///< Three influences per vertex; no morphs or clips.
};

constexpr size_t getMaxInfluences(FitFormat format) {
    return format == FitFormat::Source ? 3 : 4;
}

/// Builds the model to export: the refitted skeleton and clips, and the garments on the selected shape. Each body morph
/// becomes the change in the fit when its weight increases by 1 on the base shape.
Result<Model> buildFittedModel(const GarmentBinding& binding, const Rigidity& rigidity, const BodyMesh& targetBody,
                               const FitOptions& options, FitFormat format, const JobControl& job = {});

}  // namespace rigtailor::garment
