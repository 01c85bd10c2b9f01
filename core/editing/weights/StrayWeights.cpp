#include "core/editing/weights/StrayWeights.h"

#include "core/math/DisjointSets.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

constexpr float minStrayWeight = 0.1F;
constexpr float minPatchWeight = 0.02F;
/// Fractions of the surface's size.
constexpr float minStrayVertexDistance = 0.2F;
constexpr float minStrayBoneDistance = 0.15F;

/// Groups influences into patches: connected vertices with weights on one bone. A patch is anchored if one of its
/// vertices is near that bone. An influence is an index into `SkinSurface::influences`.
class StrayWeightFinder {
public:
    StrayWeightFinder(const Skeleton& skeleton, const SkinSurface& surface)
        : m_surface(surface), m_segments(skeleton, surface.modelFromBone), m_patches(surface.influences.size()),
          m_isAnchored(surface.influences.size()), m_hasDistantNeighbor(surface.influences.size()),
          m_hasNearNeighbor(surface.influences.size()) {}

    std::vector<StrayWeight> findWeights() {
        const std::vector<std::pair<std::uint32_t, StrayWeight>> candidates = findDistantInfluences();
        if (candidates.empty()) {
            return {};
        }
        m_weldIndices = m_surface.computeWeldIndices();
        visitEdges([this](std::uint32_t a, std::uint32_t b) { mergePatches(a, b); });
        propagateAnchors();
        if (std::ranges::all_of(candidates,
                                [&](const auto& candidate) { return bool{m_isAnchored[candidate.first]}; })) {
            return {};
        }
        visitEdges([this](std::uint32_t a, std::uint32_t b) {
            classifyNeighbors(a, b);
            classifyNeighbors(b, a);
        });
        std::vector<StrayWeight> strayWeights;
        for (const auto& [influence, weight] : candidates) {
            if (const std::uint32_t patch = m_patches.findRoot(influence);
                m_hasDistantNeighbor[patch] && !m_hasNearNeighbor[patch]) {
                strayWeights.push_back(weight);
            }
        }
        return strayWeights;
    }

private:
    auto listInfluences(std::uint32_t vertex) const {
        return std::views::iota(m_surface.firstInfluences[vertex], m_surface.firstInfluences[vertex + 1]);
    }

    /// Visits the triangles' edges, and each vertex with its weld representative, which may be itself.
    void visitEdges(const auto& visit) const {
        for (const auto& [a, b, c] : m_surface.triangles) {
            visit(a, b);
            visit(b, c);
            visit(c, a);
        }
        for (std::uint32_t vertex = 0; vertex < m_weldIndices.size(); ++vertex) {
            visit(vertex, m_weldIndices[vertex]);
        }
    }

    std::vector<std::pair<std::uint32_t, StrayWeight>> findDistantInfluences() {
        const float maxDistance = minStrayVertexDistance * m_surface.size;
        std::vector<std::pair<std::uint32_t, StrayWeight>> candidates;
        for (std::uint32_t vertex = 0; vertex < m_surface.countVertices(); ++vertex) {
            const Vector3f& position = m_surface.positions[vertex];
            for (const std::uint32_t influence : listInfluences(vertex)) {
                const auto& [bone, weight] = m_surface.influences[influence];
                float distance = (position - m_surface.getJointPosition(bone)).norm();
                distance = distance > maxDistance ? m_segments.computeDistance(bone, position) : distance;
                m_isAnchored[influence] = distance <= maxDistance;
                if (distance > maxDistance && weight >= minStrayWeight) {
                    candidates.emplace_back(influence, StrayWeight{vertex, bone, distance});
                }
            }
        }
        return candidates;
    }

    void mergePatches(std::uint32_t vertex, std::uint32_t neighbor) {
        for (const std::uint32_t first : listInfluences(vertex)) {
            const BoneWeight& a = m_surface.influences[first];
            for (const std::uint32_t second : listInfluences(neighbor)) {
                if (const BoneWeight& b = m_surface.influences[second];
                    a.bone == b.bone && std::min(a.weight, b.weight) > minPatchWeight) {
                    m_patches.mergeSets(first, second);
                }
            }
        }
    }

    void propagateAnchors() {
        for (std::uint32_t influence = 0; influence < m_isAnchored.size(); ++influence) {
            if (m_isAnchored[influence]) {
                m_isAnchored[m_patches.findRoot(influence)] = true;
            }
        }
        for (std::uint32_t influence = 0; influence < m_isAnchored.size(); ++influence) {
            m_isAnchored[influence] = bool{m_isAnchored[m_patches.findRoot(influence)]};
        }
    }

    /// Compares the bones of the unanchored patches of `vertex` with the anchored bones of `neighbor`.
    void classifyNeighbors(std::uint32_t vertex, std::uint32_t neighbor) {
        for (const std::uint32_t first : listInfluences(vertex)) {
            if (m_isAnchored[first]) {
                continue;
            }
            const BoneIndex bone = m_surface.influences[first].bone;
            for (const std::uint32_t second : listInfluences(neighbor)) {
                if (const auto& [other, weight] = m_surface.influences[second];
                    m_isAnchored[second] && weight >= minStrayWeight) {
                    const float distance =
                        std::min(m_segments.computeDistance(bone, m_surface.getJointPosition(other)),
                                 m_segments.computeDistance(other, m_surface.getJointPosition(bone)));
                    const bool isDistant = distance > minStrayBoneDistance * m_surface.size;
                    (isDistant ? m_hasDistantNeighbor : m_hasNearNeighbor)[m_patches.findRoot(first)] = true;
                }
            }
        }
    }

    const SkinSurface& m_surface;
    BoneSegments m_segments;
    DisjointSets m_patches;
    std::vector<std::uint32_t> m_weldIndices;
    std::vector<bool> m_isAnchored;          ///< By influence.
    std::vector<bool> m_hasDistantNeighbor;  ///< By the root influence of a patch.
    std::vector<bool> m_hasNearNeighbor;
};

}  // namespace

BoneSegments::BoneSegments(const Skeleton& skeleton, std::span<const Affine3f> modelFromBone)
    : m_childOffsets(skeleton.size()) {
    constexpr size_t maxSegmentCount = 32;  // Bounds the time of a query.
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        m_starts.emplace_back(modelFromBone[bone].translation());
        const BoneIndex parent = skeleton.bones[bone].parent;
        if (parent != noBone && skeleton.bones[bone].isJoint && m_childOffsets[parent].size() < maxSegmentCount) {
            m_childOffsets[parent].emplace_back(m_starts[bone] - m_starts[parent]);
        }
    }
}

float BoneSegments::computeDistance(BoneIndex bone, const Vector3f& point) const {
    const Vector3f offset = point - m_starts[bone];
    float squaredDistance = offset.squaredNorm();
    for (const Vector3f& segment : m_childOffsets[bone]) {
        if (const float projection = offset.dot(segment); projection > 0) {
            const float fraction = std::min(projection / segment.squaredNorm(), 1.0F);
            squaredDistance = std::min(squaredDistance, (offset - fraction * segment).squaredNorm());
        }
    }
    return std::sqrt(squaredDistance);
}

std::vector<StrayWeight> findStrayWeights(const Skeleton& skeleton, const SkinSurface& surface) {
    return StrayWeightFinder(skeleton, surface).findWeights();
}

}  // namespace rigtailor::editing
