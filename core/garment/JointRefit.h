#pragma once

#include "core/garment/BodyMesh.h"

/// Morphs move the skin but not the joints; these functions refit the joints to the morphed skin.
namespace rigtailor::garment {

std::vector<JointRegressor> buildJointRegressors(const BodyMesh& body);

/// Returns the bind pose of `body` at `positions`. Bone axes are preserved, so that clips remain valid. A bone outside
/// the body, such as a root on the floor, keeps its parent offset, scaled by the height ratio.
Pose refitBindPose(const BodyMesh& body, std::span<const Vector3f> positions);

/// Returns whether `a` and `b` can share clips: the same bones, with approximately the same axes.
bool isSameRig(const Skeleton& a, const Skeleton& b);

/// Converts `translation` from the bind transform `from` to `to`. Its deviation from the bind pose scales with the
/// bone's offset, or with `heightRatio` if the offset is negligible, so that stride length scales with leg length.
Vector3f retargetTranslation(const Vector3f& translation, const Transform& from, const Transform& to,
                             float heightRatio);

/// Sets the bind pose of `model` to `bindPose`, and converts its node pose and clips to match.
void applyBindPose(Model& model, const Pose& bindPose, float heightRatio);

}  // namespace rigtailor::garment
