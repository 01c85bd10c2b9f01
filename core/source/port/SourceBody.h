#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/port/CanonicalPose.h"

namespace rigtailor::source {

/// The upright model in Source units and axes, on its original skeleton. Bones keep their indices.
struct SourceBody {
    /// Parallel to `Model::meshes`, with the model's material indices. A mesh that is not ported is empty.
    std::vector<studio::StudioMesh> meshes;
    std::vector<Isometry3d> modelFromBone;
    std::vector<Affine3f> modelFromInputBone;  ///< With scale: maps a point in the input's units to Source units.
    std::vector<double> skinWeights;           ///< Per bone: the sum of its weights.
    std::vector<Vector3d> skinCentroids;       ///< Per bone; the joint position if unweighted.

    Vector3d getJointPosition(BoneIndex bone) const { return modelFromBone[bone].translation(); }
};

/// Converts the meshes for which `isPorted` is set, at their default morph weights. A mesh without joints is bound to
/// `hips`. Each mesh has one flex per morph, in order and possibly empty, with the deltas of weight 1.
Result<SourceBody> makeSourceBody(const Model& model, const CanonicalPose& canonical, double height,
                                  const std::vector<bool>& isPorted, BoneIndex hips);

}  // namespace rigtailor::source
