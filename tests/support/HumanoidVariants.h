#pragma once

#include "tests/support/HumanoidBuilder.h"

/// Transformations that preserve the expected map of a rig without meshes or clips.
namespace rigtailor::test {

LabeledRig anonymizeBones(LabeledRig rig);

/// Reorders the bones randomly, keeping parents before children.
LabeledRig shuffleBones(const LabeledRig& rig, unsigned seed);

/// Assigns random local axes to every bone, preserving joint positions.
LabeledRig randomizeBoneAxes(LabeledRig rig, unsigned seed);

/// Applies `transform` to every root bone.
LabeledRig transformRig(LabeledRig rig, const Transform& transform);

/// Rotates the bone of `role` about its joint by the model-space `rotation`.
LabeledRig rotateJoint(LabeledRig rig, const std::string& role, const Quaternionf& rotation);

/// Converts a T-pose to an A-pose: arms 45 degrees down, and elbows bent 25 degrees forward.
LabeledRig applyAPose(LabeledRig rig);

/// Adds `strandCount` chains of `bonesPerStrand`, half as hair and half as a skirt. Call before other transformations.
LabeledRig addHairAndSkirt(LabeledRig rig, int strandCount, int bonesPerStrand);

}  // namespace rigtailor::test
