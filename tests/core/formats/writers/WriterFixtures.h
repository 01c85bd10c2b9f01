#pragma once

#include "core/base/FilePlan.h"
#include "core/model/Model.h"

namespace rigtailor::test {

/// Returns a scaled armature with one or more root joints, a skinned and a rigid mesh, a morph target, and a clip of
/// one second with every track and interpolation type.
Model generateAnimatedRig(unsigned seed);

/// Returns model-space transforms of the first clip at `seconds`.
std::vector<Affine3f> sampleModelPose(const Model& model, float seconds);

/// Reads the first file of `plan`, which is FBX or BVH. Throws on failure.
Model readPlannedModel(const FilePlan& plan);

}  // namespace rigtailor::test
