#include "core/editing/weights/SkinSurface.h"
#include "core/editing/weights/WeightEdits.h"
#include "core/math/BrushFalloff.h"

#include <algorithm>

namespace rigtailor::editing {

/// A stroke blends each vertex from its weights before the stroke, by the largest strength of any dab. The result is
/// therefore independent of the order and the spacing of the dabs.
struct WeightBrush::State {
    explicit State(const Model& model)
        : surface(model), committed(surface.countVertices()), strengths(surface.countVertices()),
          sortedVertices(std::from_range, std::views::iota(0U, surface.countVertices())) {
        for (const Bone& entry : model.skeleton.bones) {
            const bool isJointOrNone = entry.parent == noBone || model.skeleton.bones[entry.parent].isJoint;
            parentJoints.push_back(isJointOrNone ? entry.parent : parentJoints[entry.parent]);
        }
        if (!surface.positions.empty()) {
            surface.bounds.sizes().maxCoeff(&sortAxis);
        }
        std::ranges::sort(sortedVertices, {}, [this](std::uint32_t vertex) { return getSortKey(vertex); });
    }

    float getSortKey(std::uint32_t vertex) const { return surface.positions[vertex][sortAxis]; }

    std::span<const BoneWeight> getCommittedInfluences(std::uint32_t vertex) const {
        return committed[vertex].empty() ? surface.getInfluences(vertex)
                                         : std::span<const BoneWeight>(committed[vertex]);
    }

    /// Returns the mean over `vertex` and its neighbors.
    Influences computeMeanInfluences(std::uint32_t vertex) const {
        const std::uint32_t welded = graph->weldIndices[vertex];
        Influences sum;
        addInfluences(sum, getCommittedInfluences(welded));
        for (const std::uint32_t neighbor : graph->neighbors[welded]) {
            addInfluences(sum, getCommittedInfluences(neighbor));
        }
        normalizeInfluences(sum, sum.size());
        return sum;
    }

    /// Returns the influences of `vertex` after the current stroke; empty if the stroke does not change them.
    Influences computePaintedInfluences(std::uint32_t vertex) const {
        const std::span<const BoneWeight> before = getCommittedInfluences(vertex);
        const float oldWeight = getBoneWeight(before, bone);
        const Influences mean = stroke.isSmoothing ? computeMeanInfluences(vertex) : Influences();
        const float target =
            stroke.isSmoothing ? std::lerp(oldWeight, getBoneWeight(mean, bone), stroke.weight) : stroke.weight;
        const float weight = std::lerp(oldWeight, target, strengths[vertex]);
        if (weight == oldWeight) {
            return {};
        }
        const auto isOtherBone = [this](const BoneWeight& influence) { return influence.bone != bone; };
        Influences influences;
        std::ranges::copy_if(before, std::back_inserter(influences), isOtherBone);
        if (influences.empty()) {
            std::ranges::copy_if(mean, std::back_inserter(influences), isOtherBone);
        }
        if (influences.empty() && !before.empty() && parentJoints[bone] != noBone) {
            influences.push_back({parentJoints[bone], 1});
        }
        normalizeInfluences(influences, influences.size());
        for (BoneWeight& influence : influences) {
            influence.weight *= 1 - weight;
        }
        influences.push_back({bone, influences.empty() ? 1 : weight});
        normalizeInfluences(influences, influences.size());
        return influences;
    }

    /// Applies the current stroke to `updates`, which may be `committed`.
    void applyStroke(WeightUpdates& updates) const {
        std::vector<Influences> painted;
        painted.reserve(touchedVertices.size());
        for (const std::uint32_t vertex : touchedVertices) {
            painted.push_back(computePaintedInfluences(vertex));
        }
        for (size_t index = 0; index < painted.size(); ++index) {
            if (!painted[index].empty()) {
                updates[touchedVertices[index]] = std::move(painted[index]);
            }
        }
    }

    float computeWeight(std::uint32_t vertex, BoneIndex queriedBone) const {
        const Influences painted = strengths[vertex] > 0 ? computePaintedInfluences(vertex) : Influences();
        return getBoneWeight(painted.empty() ? getCommittedInfluences(vertex) : std::span<const BoneWeight>(painted),
                             queriedBone);
    }

    SkinSurface surface;
    WeightUpdates committed;                    ///< The result of the strokes before the current one.
    std::vector<float> strengths;               ///< Of the current stroke, by vertex.
    std::vector<std::uint32_t> sortedVertices;  ///< By the coordinate `sortAxis`.
    Eigen::Index sortAxis = 0;
    std::vector<BoneIndex> parentJoints;  ///< By bone. Receives the weight that a vertex's only bone loses.
    std::optional<WeldedGraph> graph;     ///< Built for the first smoothing stroke.
    std::vector<std::uint32_t> touchedVertices;
    BoneIndex bone = noBone;
    WeightStroke stroke;
};

WeightBrush::WeightBrush(const Model& model) : m_state(std::make_unique<State>(model)) {}
WeightBrush::WeightBrush(WeightBrush&&) noexcept = default;
WeightBrush& WeightBrush::operator=(WeightBrush&&) noexcept = default;
WeightBrush::~WeightBrush() = default;

void WeightBrush::beginStroke(BoneIndex bone, const WeightStroke& settings) {
    State& state = *m_state;
    state.applyStroke(state.committed);
    for (const std::uint32_t vertex : state.touchedVertices) {
        state.strengths[vertex] = 0;
    }
    state.touchedVertices.clear();
    state.bone = bone;
    state.stroke = settings;
    state.stroke.points.clear();
    if (settings.isSmoothing && !state.graph) {
        state.graph.emplace(state.surface);
    }
}

std::vector<WeightChange> WeightBrush::addDab(const Vector3f& point) {
    State& state = *m_state;
    state.stroke.points.push_back(point);
    const float radius = state.stroke.radius;
    const auto getSortKey = [&](std::uint32_t vertex) { return state.getSortKey(vertex); };
    const auto first = std::ranges::lower_bound(state.sortedVertices, point[state.sortAxis] - radius, {}, getSortKey);
    const auto last = std::ranges::upper_bound(state.sortedVertices, point[state.sortAxis] + radius, {}, getSortKey);
    std::vector<WeightChange> changes;
    for (const std::uint32_t vertex : std::ranges::subrange(first, last)) {
        const float strength = computeBrushFalloff((state.surface.positions[vertex] - point).norm(), radius);
        if (strength > state.strengths[vertex]) {
            if (state.strengths[vertex] == 0) {
                state.touchedVertices.push_back(vertex);
            }
            state.strengths[vertex] = strength;
            const int mesh = state.surface.findMesh(vertex);
            changes.push_back(
                {mesh, vertex - state.surface.firstVertices[mesh], state.computeWeight(vertex, state.bone)});
        }
    }
    return changes;
}

const WeightStroke& WeightBrush::getStroke() const {
    return m_state->stroke;
}

std::vector<float> WeightBrush::getBoneWeights(int mesh, BoneIndex bone) const {
    const std::vector<std::uint32_t>& firstVertices = m_state->surface.firstVertices;
    std::vector<float> weights;
    for (std::uint32_t vertex = firstVertices[mesh]; vertex < firstVertices[mesh + 1]; ++vertex) {
        weights.push_back(m_state->computeWeight(vertex, bone));
    }
    return weights;
}

void WeightBrush::storeWeights(Model& model) const {
    WeightUpdates updates = m_state->committed;
    m_state->applyStroke(updates);
    storeWeightUpdates(model, m_state->surface, updates);
}

}  // namespace rigtailor::editing
