#include "core/source/port/PortWeights.h"

#include "core/base/Text.h"

#include <algorithm>
#include <limits>

namespace rigtailor::source {
namespace {

constexpr size_t maxPortInfluences = 3;
constexpr float minPortWeight = 0.0501F;  // At least 0.05 after a round trip through SMD text.

/// Returns the sum of the distances from `point` to the joints between `a` and `b`, which bounds their relative motion.
double computeLeverArm(const PortSkeleton& skeleton, BoneIndex a, BoneIndex b, const Vector3d& point) {
    double lever = 0;
    for (a = skeleton.driverBones[a], b = skeleton.driverBones[b]; a != b;) {
        BoneIndex& lower = a > b ? a : b;
        lever += (point - skeleton.getJointPosition(lower)).norm();
        lower = skeleton.bones[lower].parent;
    }
    return lever;
}

/// `influences` must be sorted by descending weight. Only the smallest are candidates, so the dominant bone is kept.
void mergeMinCostInfluence(std::vector<BoneWeight>& influences, const PortSkeleton& skeleton, const Vector3d& point) {
    const size_t firstRemovable =
        influences.size() > maxPortInfluences ? influences.size() - maxPortInfluences : influences.size() - 1;
    double minCost = std::numeric_limits<double>::max();
    size_t sourceIndex = influences.size() - 1;
    size_t targetIndex = 0;
    for (size_t from = influences.size(); from-- > firstRemovable;) {
        for (size_t to = 0; to < from; ++to) {
            const double cost =
                influences[from].weight * computeLeverArm(skeleton, influences[from].bone, influences[to].bone, point);
            if (cost < minCost) {
                minCost = cost;
                sourceIndex = from;
                targetIndex = to;
            }
        }
    }
    influences[targetIndex].weight += influences[sourceIndex].weight;
    influences.erase(influences.begin() + static_cast<std::ptrdiff_t>(sourceIndex));
}

}  // namespace

void remapMeshBones(std::span<studio::StudioMesh> meshes, std::span<const BoneIndex> boneRemap) {
    for (studio::StudioMesh& mesh : meshes) {
        editInfluences(mesh, [&](std::vector<BoneWeight>& influences, size_t vertex) {
            influences.clear();
            for (const auto& [bone, weight] : mesh.getInfluences(vertex)) {
                if (const auto existing = std::ranges::find(influences, boneRemap[bone], &BoneWeight::bone);
                    existing != influences.end()) {
                    existing->weight += weight;
                } else {
                    influences.push_back({boneRemap[bone], weight});
                }
            }
        });
    }
}

void limitMeshWeights(std::span<studio::StudioMesh> meshes, const PortSkeleton& skeleton, PortReport& report) {
    size_t overLimitCount = 0;
    for (studio::StudioMesh& mesh : meshes) {
        editInfluences(mesh, [&](std::vector<BoneWeight>& influences, size_t vertex) {
            overLimitCount += influences.size() > maxPortInfluences ? 1 : 0;
            sortByDescendingWeight(influences);
            while (influences.size() > maxPortInfluences ||
                   (influences.size() > 1 && influences.back().weight < minPortWeight)) {
                mergeMinCostInfluence(influences, skeleton, mesh.positions[vertex].cast<double>());
                sortByDescendingWeight(influences);
            }
        });
    }
    if (overLimitCount > 0) {
        report.merged.push_back(std::format("The weights of {}, down to the three that Source allows.",
                                            formatCount(overLimitCount, "vertex", "vertices")));
    }
}

}  // namespace rigtailor::source
