#pragma once

#include "core/builtin/Anatomy.h"
#include "core/builtin/SkinnedMeshBuilder.h"

/// Builders for the mannequin's shell and joint meshes. The unit of `builder` must be `body.inch`.
namespace rigtailor::builtin {

/// Builds the mesh of `body`. `scale` is the head's scale factor; 1 is proportional to `body`.
void buildBodyMesh(SkinnedMeshBuilder& builder, const Anatomy& body, float scale);

/// Builds a knit hat for a head with the scale factor `scale`, with a pompom at the joint of `pompom`.
void buildHatMesh(SkinnedMeshBuilder& builder, const Anatomy& body, float scale, BoneIndex hat, BoneIndex pompom);

/// Returns the point on the head's vertical axis at `level`: 0 is the chin and 1 the crown.
Vector3f computeHeadPoint(const Anatomy& body, float scale, float level);

}  // namespace rigtailor::builtin
