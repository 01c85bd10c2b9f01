#pragma once

#include "core/source/port/ConvexHull.h"
#include "core/source/port/MeshFiles.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

/// The engine's hit group IDs.
enum class HitGroup { Head = 1, Chest, Stomach, LeftArm, RightArm, LeftLeg, RightLeg };

/// A ragdoll joint's rotation limits about one axis, relative to the bind pose.
struct DegreeRange {
    double min = 0;
    double max = 0;
};

struct PortHitbox {
    BoneIndex bone = noBone;
    int group = 0;  ///< A `HitGroup`, or a game's own ID.
    Eigen::AlignedBox3d boxInBone;
};

/// One of the 15 rigid parts of the ragdoll.
struct RagdollPart {
    BoneIndex bone = noBone;
    HitGroup group = HitGroup::Stomach;
    ConvexHull hull;                    ///< In model space.
    std::array<DegreeRange, 3> limits;  ///< About X, Y and Z. Unused for the pelvis.

    Eigen::AlignedBox3d computeBounds() const;
};

/// Fits each part to its vertices, excluding hair, skirts and props on custom bones. `meshes` must be bound to
/// `skeleton`, with sorted weights. The pelvis is first.
std::vector<RagdollPart> fitRagdollParts(const PortSkeleton& skeleton, const MeshList& meshes, double height);

/// Returns `hitboxes` with each box fitted to the vertices of its bone, and of the descendants that have no hitbox.
std::vector<PortHitbox> fitHitboxes(std::vector<PortHitbox> hitboxes, const PortSkeleton& skeleton,
                                    const MeshList& meshes, double height);

/// Returns one closed, smooth-shaded convex hull per part, fully weighted to the part's bone.
studio::StudioMesh buildCollisionMesh(std::span<const RagdollPart> parts);

}  // namespace rigtailor::source
