#pragma once

#include "core/model/Model.h"

namespace rigtailor::inline model {

/// Fills `modelFromMesh`, one entry per joint of `skin`, with modelFromBone * boneFromMesh. Does not allocate.
void computeJointMatrices(const Skin& skin, std::span<const Affine3f> modelFromBone, std::span<Affine3f> modelFromMesh);
std::vector<Affine3f> computeJointMatrices(const Skin& skin, std::span<const Affine3f> modelFromBone);

/// Applies morphs to `mesh` and skins it into model space. Does not allocate. `morphWeights` has one entry per morph,
/// or is empty for the default weights. `positions` and, unless empty, `normals` have one entry per vertex. Normals use
/// the blended matrix, which is approximate under non-uniform scale.
void skinMesh(const Mesh& mesh, std::span<const Affine3f> modelFromMesh, std::span<const float> morphWeights,
              std::span<Vector3f> positions, std::span<Vector3f> normals = {});

/// Calls `computeJointMatrices`, then `skinMesh`. Allocates, so it is unsuitable for per-frame use.
std::vector<Vector3f> computePosedPositions(const Mesh& mesh, std::span<const Affine3f> modelFromBone,
                                            std::span<const float> morphWeights = {});

/// Returns the bounding box of the visible meshes, or of the joints if no vertex is visible; empty for an empty model.
/// It skins every vertex, so do not call it per frame.
Eigen::AlignedBox3f computePosedBounds(const Model& model, std::span<const Affine3f> modelFromBone,
                                       const BodyGroupSelection& selection = {});

}  // namespace rigtailor::inline model
