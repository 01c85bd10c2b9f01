#pragma once

#include "core/model/Skeleton.h"

namespace rigtailor::inline model {

/// One simulated joint, with the parameters of VRMC_springBone.
struct SpringJoint {
    BoneIndex bone = noBone;
    float radius = 0;  ///< The collision radius, in the bone's units.
    float stiffness = 1;
    float drag = 0.5F;  ///< The fraction of the velocity that is lost per frame, in [0, 1].
    float gravityPower = 0;
    Vector3f gravityDirection = -Vector3f::UnitY();  ///< In model space.
    /// The position that the bone points at, in its own space, if the file gives one for the last joint of a chain.
    std::optional<Vector3f> tipInBone;
    std::optional<float> maxAngle;  ///< The limit of the swing from the rest direction, in radians.
    FormatDataPointer formatData;
};

/// A chain with secondary motion: a VRM spring, MMD rigid bodies with their joints, or a $jigglebone.
struct SpringBone {
    std::string name;
    std::vector<SpringJoint> joints;  ///< Not empty. Each bone is a descendant of the previous one.
    std::vector<int> colliderGroups;  ///< Indices into `SpringRig::colliderGroups`.
    BoneIndex center = noBone;        ///< The bone whose space inertia is computed in; `noBone` for world space.
    FormatDataPointer formatData;
};

/// A sphere, or a capsule if it has `tailInBone`.
struct SpringCollider {
    BoneIndex bone = noBone;
    Vector3f centerInBone = Vector3f::Zero();
    std::optional<Vector3f> tailInBone;
    float radius = 0;  ///< In the bone's units.
    FormatDataPointer formatData;
};

struct SpringColliderGroup {
    std::string name;
    std::vector<int> colliders;  ///< Indices into `SpringRig::colliders`.
    FormatDataPointer formatData;
};

struct SpringRig {
    std::vector<SpringBone> springBones;
    std::vector<SpringCollider> colliders;
    std::vector<SpringColliderGroup> colliderGroups;
};

}  // namespace rigtailor::inline model
