#include "core/editing/weights/WeightEdits.h"

#include "core/editing/weights/WeightRepair.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

/// Estimates how differently two bones move: the number of joints between them, where an unanimated one counts less.
class MotionDistances {
public:
    explicit MotionDistances(const Model& model) : m_bones(model.skeleton.bones), m_costs(m_bones.size(), 1) {
        for (const Clip& clip : model.clips) {
            for (const BoneTracks& tracks : clip.bones) {
                if (tracks.rotation.times.size() > 1 || tracks.translation.times.size() > 1) {
                    m_costs[tracks.bone] = 4;
                }
            }
        }
    }

    int getDistance(BoneIndex a, BoneIndex b) {
        const auto [entry, isNew] = m_distances.try_emplace({a, b}, 0);
        while (isNew && a != b) {
            BoneIndex& later = a > b ? a : b;
            entry->second += m_costs[later];
            later = m_bones[later].parent;
        }
        return entry->second;
    }

private:
    const std::vector<Bone>& m_bones;
    std::vector<int> m_costs;
    std::map<std::pair<BoneIndex, BoneIndex>, int> m_distances;
};

WeightUpdates computeLimitedWeights(const Model& model, const SkinSurface& surface, size_t maxCount) {
    MotionDistances distances(model);
    WeightUpdates updates(surface.countVertices());
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (surface.getInfluences(vertex).size() <= maxCount) {
            continue;
        }
        Influences& influences = updates[vertex];
        influences.assign_range(surface.getInfluences(vertex));
        sortByDescendingWeight(influences);
        const std::span<BoneWeight> kept = std::span(influences).first(maxCount);
        for (const BoneWeight& dropped : std::span(influences).subspan(maxCount)) {
            const auto getDistance = [&](const BoneWeight& entry) {
                return distances.getDistance(dropped.bone, entry.bone);
            };
            std::ranges::min_element(kept, {}, getDistance)->weight += dropped.weight;
        }
        influences.resize(maxCount);
    }
    return updates;
}

WeightUpdates computePrunedWeights(const SkinSurface& surface, float threshold) {
    WeightUpdates updates(surface.countVertices());
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        const std::span<const BoneWeight> influences = surface.getInfluences(vertex);
        const auto keptCount =
            std::ranges::count_if(influences, [&](const BoneWeight& entry) { return entry.weight >= threshold; });
        if (keptCount < std::ssize(influences)) {
            updates[vertex].assign_range(influences);
            normalizeInfluences(updates[vertex], std::max<size_t>(keptCount, 1));
        }
    }
    return updates;
}

/// Returns the bone that receives each bone's mirrored weight. A bone that exists on one side only acts as its parent.
std::vector<BoneIndex> findMirrorTargets(const Skeleton& skeleton, const SkinSurface& surface,
                                         const Symmetry& symmetry) {
    std::vector<BoneIndex> targets = symmetry.mirrorBones;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (targets[bone] == noBone) {
            const BoneIndex parent = skeleton.bones[bone].parent;
            const bool isLateral =
                std::abs(symmetry.computeDistance(surface.getJointPosition(bone))) > 0.02F * surface.size;
            targets[bone] = isLateral && parent != noBone && skeleton.bones[parent].isJoint ? targets[parent] : bone;
        }
    }
    return targets;
}

Result<WeightUpdates> computeMirroredWeights(const Model& model, const SkinSurface& surface, const Edit& edit,
                                             Diagnostics& diagnostics) {
    RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(model, edit));
    const Symmetry symmetry = findSymmetry(model, map);
    if (std::ranges::count(symmetry.mirrorBones, noBone) == std::ssize(symmetry.mirrorBones)) {
        return makeEditError(edit, "from", "the skeleton has no pair of left and right bones.");
    }
    const float sign = edit.sourceSide == humanoid::Side::Left ? 1 : -1;
    const auto getSourceOffset = [&](std::uint32_t vertex) {
        return sign * symmetry.computeDistance(surface.positions[vertex]);
    };
    std::vector<TriangleCorners> triangles;
    std::ranges::copy_if(surface.triangles, std::back_inserter(triangles), [&](const TriangleCorners& corners) {
        return std::ranges::any_of(corners, [&](std::uint32_t vertex) { return getSourceOffset(vertex) > 0; });
    });
    const TriangleTree tree(triangles, surface.positions);
    const std::vector<BoneIndex> targets = findMirrorTargets(model.skeleton, surface, symmetry);
    WeightUpdates updates(surface.countVertices());
    size_t unmatchedCount = 0;
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (getSourceOffset(vertex) >= -1e-4F * surface.size) {
            continue;
        }
        const NearestPoint nearest =
            tree.size() > 0 ? tree.findNearest(symmetry.mirrorPoint(surface.positions[vertex])) : NearestPoint();
        if (std::sqrt(nearest.squaredDistance) > maxMirrorDistance * surface.size) {
            ++unmatchedCount;
            continue;
        }
        Influences mirrored = surface.interpolateInfluences(triangles[nearest.triangle], nearest.barycentrics);
        for (BoneWeight& influence : mirrored) {
            influence.bone = targets[influence.bone];
        }
        addInfluences(updates[vertex], mirrored);
    }
    if (unmatchedCount > 0) {
        diagnostics.push_back(makeWarning("edit.unmirrored-vertices", {},
                                          "{} vertices keep their weights, because the other side has no surface at "
                                          "their mirrored position. Paint them if they need to change.",
                                          unmatchedCount));
    }
    return updates;
}

/// Returns the weld representatives that `isSelected` bones influence, and their neighbors.
std::vector<std::uint32_t> findSmoothedVertices(const SkinSurface& surface, const WeldedGraph& graph,
                                                const std::vector<bool>& isSelected) {
    std::vector<bool> isInfluenced(surface.countVertices());
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (std::ranges::any_of(surface.getInfluences(vertex),
                                [&](const BoneWeight& entry) { return isSelected[entry.bone]; })) {
            isInfluenced[graph.weldIndices[vertex]] = true;
        }
    }
    const auto isInRegion = [&](std::uint32_t vertex) -> bool { return isInfluenced[vertex]; };
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (isInRegion(vertex) || std::ranges::any_of(graph.neighbors[vertex], isInRegion)) {
            vertices.push_back(vertex);
        }
    }
    return vertices;
}

Result<WeightUpdates> computeSmoothedWeights(const Model& model, const SkinSurface& surface, const Edit& edit,
                                             const JobControl& job) {
    std::vector<bool> isSelected(model.skeleton.size(), edit.bones.empty());
    for (const std::string& name : edit.bones) {
        RT_TRY(const BoneIndex bone, resolveBone(model.skeleton, "bones", name));
        isSelected[bone] = true;
    }
    const WeldedGraph graph(surface);
    const std::vector<std::uint32_t> vertices = findSmoothedVertices(surface, graph, isSelected);
    std::vector<Influences> current(surface.countVertices());
    size_t maxCount = getInfluenceLimit(model.format);
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        addInfluences(current[graph.weldIndices[vertex]], surface.getInfluences(vertex));
        maxCount = std::max(maxCount, surface.getInfluences(vertex).size());
    }
    for (Influences& influences : current) {
        normalizeInfluences(influences, influences.size());
    }
    std::vector<Influences> next(surface.countVertices());
    const int iterationCount = edit.iterations.value_or(1);
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        RT_CHECK(job.reportProgress(static_cast<double>(iteration) / iterationCount, "Smoothing weights"));
        for (const std::uint32_t vertex : vertices) {
            next[vertex] = current[vertex];
            for (const std::uint32_t neighbor : graph.neighbors[vertex]) {
                addInfluences(next[vertex], current[neighbor], 1 / static_cast<float>(graph.neighbors[vertex].size()));
            }
            normalizeInfluences(next[vertex], iteration + 1 < iterationCount ? 2 * maxCount : maxCount);
        }
        for (const std::uint32_t vertex : vertices) {
            std::swap(current[vertex], next[vertex]);
        }
    }
    WeightUpdates updates(surface.countVertices());
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (std::ranges::binary_search(vertices, graph.weldIndices[vertex])) {
            updates[vertex] = current[graph.weldIndices[vertex]];
        }
    }
    return updates;
}

Status replayWeightStrokes(Model& model, const Edit& edit, const JobControl& job) {
    RT_TRY(const BoneIndex bone, resolveBone(model.skeleton, "bone", edit.bone));
    WeightBrush brush(model);
    for (size_t index = 0; index < edit.strokes.size(); ++index) {
        brush.beginStroke(bone, edit.strokes[index]);
        for (const Vector3f& point : edit.strokes[index].points) {
            RT_CHECK(job.reportProgress(static_cast<double>(index) / static_cast<double>(edit.strokes.size()),
                                        "Painting weights"));
            brush.addDab(point);
        }
    }
    brush.storeWeights(model);
    return {};
}

Result<WeightUpdates> computeWeightUpdates(const Model& model, const SkinSurface& surface, const Edit& edit,
                                           Diagnostics& diagnostics, const JobControl& job) {
    switch (edit.type) {
    case EditType::LimitWeights:
        return computeLimitedWeights(model, surface, edit.maxInfluences.value_or(getInfluenceLimit(model.format)));
    case EditType::PruneWeights:
        return computePrunedWeights(surface, edit.threshold.value_or(0));
    case EditType::MirrorWeights:
        return computeMirroredWeights(model, surface, edit, diagnostics);
    case EditType::SmoothWeights:
        return computeSmoothedWeights(model, surface, edit, job);
    default:
        return computeRepairedWeights(model, surface, diagnostics, job);
    }
}

}  // namespace

Status applyWeightEdit(Model& model, const Edit& edit, Diagnostics& diagnostics, const JobControl& job) {
    if (edit.type == EditType::PaintWeights) {
        return replayWeightStrokes(model, edit, job);
    }
    const SkinSurface surface(model);
    if (surface.positions.empty()) {  // A stack also applies to the files that contain only clips.
        return {};
    }
    RT_TRY(const WeightUpdates updates, computeWeightUpdates(model, surface, edit, diagnostics, job));
    storeWeightUpdates(model, surface, updates);
    return {};
}

}  // namespace rigtailor::editing
