#pragma once

#include "core/garment/GarmentFit.h"

namespace rigtailor::garment {

/// Returns the RMS residual of `group`, in meters, after the optimal similarity transform to `positions`.
float computeGroupDistortion(const GarmentBinding& binding, const RigidGroup& group,
                             std::span<const Vector3f> positions);

/// Returns the maximum edge strain per vertex: 0.25 for an edge that is 25% longer or 20% shorter. Uniform scaling of
/// the vertex's group (for cloth, its object) is excluded.
std::vector<float> computeEdgeStrains(const GarmentBinding& binding, const Rigidity& rigidity,
                                      std::span<const Vector3f> positions);

/// Returns each group's maximum distortion over poses sampled from the clips of `rig`, or zeros if it has no clips.
/// `positions` are in the bind pose of `rig`.
Result<std::vector<float>> computeMaxClipDistortion(const GarmentBinding& binding, const Rigidity& rigidity,
                                                    const Model& rig, std::span<const Vector3f> positions,
                                                    RigidWeights rule, const JobControl& job);

}  // namespace rigtailor::garment
