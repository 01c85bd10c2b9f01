#pragma once

#include "core/model/Model.h"

namespace rigtailor::test {

/// Returns the rotation by `degrees` about `axis`, which need not be normalized.
Quaternionf makeRotation(const Vector3f& axis, float degrees);
float measureAngle(const Quaternionf& a, const Quaternionf& b);

struct BoneSpec {
    std::string name;
    std::string parent;  ///< An earlier bone's name; empty for a root.
    Vector3f offsetInParent = Vector3f::Zero();
};

/// Returns a skeleton with identity rotations and a node pose equal to its bind pose.
Skeleton buildTestSkeleton(const std::vector<BoneSpec>& bones);

/// Returns a chain "Bone0", "Bone1", ... from the origin along +Y.
Skeleton createBoneChain(int boneCount, float boneLength = 1);

/// Returns a mesh with one triangle per bone, at its bind position and fully weighted to it.
Mesh createBoneTriangles(const Skeleton& skeleton);

/// Returns a one-second clip that rotates `bone` from the identity to `rotation`.
Clip createRotationClip(BoneIndex bone, const Quaternionf& rotation);

/// Returns a skinned chain with a clip "Bend" that rotates Bone1 by 90 degrees about Z. Requires `boneCount` >= 2.
Model createChainModel(int boneCount = 3);

}  // namespace rigtailor::test
