#include "core/source/port/HullContacts.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns whether a face of `a` separates it from `b`. Hulls that only an edge pair separates are nearly in contact.
bool hasSeparatingFace(const ConvexHull& a, const ConvexHull& b) {
    return std::ranges::any_of(a.planes, [&](const auto& plane) {
        return std::ranges::all_of(b.vertices,
                                   [&](const Vector3d& point) { return plane.signedDistance(point) > 1e-6; });
    });
}

bool areHullsDisjoint(const RagdollPart& a, const RagdollPart& b) {
    return !a.computeBounds().intersects(b.computeBounds()) || hasSeparatingFace(a.hull, b.hull) ||
           hasSeparatingFace(b.hull, a.hull);
}

}  // namespace

std::vector<std::pair<BoneIndex, BoneIndex>> findCollisionPairs(std::span<const RagdollPart> parts,
                                                                const studio::StudioSkeleton& bones) {
    const auto findParentHull = [&](BoneIndex bone) {
        do {
            bone = bones[bone].parent;
        } while (bone != noBone && !std::ranges::contains(parts, bone, &RagdollPart::bone));
        return bone;
    };
    std::vector<std::pair<BoneIndex, BoneIndex>> disjointPairs;
    bool hasOverlap = false;
    for (size_t first = 0; first < parts.size(); ++first) {
        const RagdollPart& a = parts[first];
        for (const RagdollPart& b : parts.subspan(first + 1)) {
            if (findParentHull(a.bone) == b.bone || findParentHull(b.bone) == a.bone) {
                continue;
            }
            if (areHullsDisjoint(a, b)) {
                disjointPairs.emplace_back(a.bone, b.bone);
            } else {
                hasOverlap = true;
            }
        }
    }
    if (!hasOverlap) {
        disjointPairs.clear();
    }
    return disjointPairs;
}

}  // namespace rigtailor::source
