#pragma once

#include "core/model/Model.h"

namespace rigtailor::humanoid {

/// Returns the weighted sum of the joint matrices `modelFromMesh` that influence `vertex`.
Affine3f blendSkinMatrices(const Skin& skin, std::span<const Affine3f> modelFromMesh, size_t vertex);

/// Applies `transform` to the position, normal, tangent and morph deltas of `vertex`, as skinning does.
void transformVertex(Mesh& mesh, size_t vertex, const Affine3f& transform);

/// Returns `model` with `pose` as its bind pose: vertices, normals, tangents and morphs are skinned to `pose` and
/// rebound. The node pose is preserved, so clips animate the bones as before. Single-influence vertices deform
/// identically; vertices blended between bones that `pose` rotates differently deviate slightly.
Model rebindModel(Model model, const Pose& pose);

}  // namespace rigtailor::humanoid
