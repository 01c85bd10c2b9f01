#include "core/source/port/PortFlexes.h"

#include "core/base/Text.h"
#include "core/math/VertexWelding.h"
#include "core/source/port/FlexNames.h"
#include "core/source/port/PortNames.h"

#include <algorithm>
#include <set>

namespace rigtailor::source {
namespace {

enum class FlexPriority { Engine, Preset, Look, Expression, Standard, Other };

struct FlexCandidate {
    std::string name;
    FlexPriority priority = FlexPriority::Other;
    std::vector<MorphBinding> bindings;
    int group = -1;   ///< Index into `FlexRequest::groups`, or -1 for a generated flex.
    FlexShape shape;  ///< Set only if it has no `bindings`.
};

FlexPriority getFlexPriority(const MorphGroup& group, const std::string& flexName) {
    constexpr auto visemes = std::to_array<std::string_view>({"aa", "ih", "ou", "ee", "oh"});
    if (group.isPreset || std::ranges::contains(visemes, flexName) || flexName.starts_with("v_") ||
        flexName.starts_with("viseme")) {
        return FlexPriority::Preset;
    }
    if (group.isExpression) {
        return FlexPriority::Expression;
    }
    return translateMmdMorphName(group.name) ? FlexPriority::Standard : FlexPriority::Other;
}

/// Returns the candidate with the earliest of `names`, preferring an expression, or null.
FlexCandidate* findFlexCandidate(std::vector<FlexCandidate>& candidates,
                                 std::initializer_list<std::string_view> names) {
    FlexCandidate* best = nullptr;
    for (const auto* name = names.begin(); name != names.end() && best == nullptr; ++name) {
        for (FlexCandidate& candidate : candidates) {
            // Expressions follow the morph targets, and win a tie.
            if (candidate.name == *name && !candidate.bindings.empty() &&
                (best == nullptr || candidate.priority <= best->priority)) {
                best = &candidate;
            }
        }
    }
    return best;
}

/// Names the candidates that the game drives: `blink`, and `jaw_drop` for voice chat.
void assignEngineControllers(std::vector<FlexCandidate>& candidates) {
    FlexCandidate* blink = findFlexCandidate(candidates, {"blink", "eye_close", "eye_blink", "eyes_closed"});
    const FlexCandidate* left =
        findFlexCandidate(candidates, {"blink_left", "blink_l", "eye_blink_left", "eye_blink_l"});
    const FlexCandidate* right =
        findFlexCandidate(candidates, {"blink_right", "blink_r", "eye_blink_right", "eye_blink_r"});
    if (blink == nullptr && left != nullptr && right != nullptr) {
        FlexCandidate both{.bindings = left->bindings};
        both.bindings.append_range(right->bindings);
        blink = &candidates.emplace_back(std::move(both));
    }
    FlexCandidate* jaw = findFlexCandidate(
        candidates, {"jaw_drop", "aa", "jawdrop", "v_aa", "viseme_aa", "mth_a", "a", "jaw_open", "mouth_open"});
    for (const auto& [candidate, name] : {std::pair{blink, "blink"}, {jaw, "jaw_drop"}}) {
        if (candidate != nullptr) {
            candidate->name = name;
            candidate->priority = FlexPriority::Engine;
        }
    }
}

std::vector<FlexCandidate> listFlexCandidates(const FlexRequest& request, const SourceBody& body) {
    std::vector<FlexCandidate> candidates;
    for (int index = 0; index < std::ssize(request.groups); ++index) {
        if (const MorphGroup& group = request.groups[index]; group.settings.role == MorphRole::Flex) {
            const std::string name = toFlexName(group.name);
            candidates.push_back({name.empty() ? std::format("morph_{}", index + 1) : name,
                                  getFlexPriority(group, name), group.bindings, index});
        }
    }
    assignEngineControllers(candidates);
    for (auto& [name, shape] : buildLookFlexes(request.model.skeleton, request.map, body, request.permanentMeshes)) {
        candidates.push_back({.name = name, .priority = FlexPriority::Look, .shape = std::move(shape)});
    }
    std::ranges::stable_sort(candidates, {}, &FlexCandidate::priority);
    return candidates;
}

/// Sorts `deltas` by vertex, and adds up those of one vertex.
void sumFlexDeltas(std::vector<studio::FlexDelta>& deltas) {
    std::ranges::stable_sort(deltas, {}, &studio::FlexDelta::vertex);
    std::vector<studio::FlexDelta> sums;
    for (const studio::FlexDelta& delta : deltas) {
        if (sums.empty() || sums.back().vertex != delta.vertex) {
            sums.push_back(delta);
        } else {
            sums.back().position += delta.position;
            sums.back().normal += delta.normal;
        }
    }
    deltas = std::move(sums);
}

/// Adds candidates to the meshes while they fit the compiler's limits.
class FlexAllocator {
public:
    FlexAllocator(const FlexRequest& request, SourceBody& body)
        : m_request(request), m_body(body), m_copyCounts(body.meshes.size()), m_isFlexed(body.meshes.size()) {
        for (studio::StudioMesh& mesh : body.meshes) {
            m_morphFlexes.push_back(std::exchange(mesh.flexes, {}));
        }
        for (const int index : request.permanentMeshes) {
            const studio::StudioMesh& mesh = body.meshes[index];
            m_copyCounts[index].assign(mesh.positions.size(), 0);
            m_isFlexed[index].assign(mesh.positions.size(), false);
            std::vector<const MeshPart*> lastParts(mesh.positions.size());
            for (const MeshPart& part : mesh.parts) {
                for (const std::uint32_t vertex : std::span(mesh.indices).subspan(part.firstIndex, part.indexCount)) {
                    m_copyCounts[index][vertex] += std::exchange(lastParts[vertex], &part) == &part ? 0 : 1;
                }
            }
        }
    }

    /// Returns the controller of `candidate`, or else the reason that it has none.
    std::expected<std::string, std::string> addCandidate(FlexCandidate candidate, PortFlexes& result) {
        Signature signature;
        bool movesBodyGroup = false;
        for (const auto& [mesh, morph, weight] : candidate.bindings) {
            const float change = weight - m_request.model.meshes[mesh].morphs[morph].defaultWeight;
            if (!m_morphFlexes[mesh].empty() && !m_morphFlexes[mesh][morph].deltas.empty() && weight != 0) {
                movesBodyGroup |= m_copyCounts[mesh].empty();
                signature.emplace(mesh, morph, change);
            }
        }
        if (const auto existing = m_controllers.find(signature); existing != m_controllers.end()) {
            return existing->second;
        }
        const FlexShape shape = candidate.bindings.empty() ? std::move(candidate.shape) : buildShape(signature);
        if (shape.empty()) {
            return std::unexpected(movesBodyGroup ? "on a body group, which cannot have flexes" : "without an effect");
        }
        if (std::string reason = findExceededLimit(shape, result); !reason.empty()) {
            return std::unexpected(std::move(reason));
        }
        std::string name = result.controllers.emplace_back(m_names.allocateName(candidate.name));
        if (!signature.empty()) {
            m_controllers[signature] = name;
        }
        if (movesBodyGroup) {
            m_partialNames.push_back(name);
        }
        addShape(name, shape, result);
        return name;
    }

    /// The controllers whose morph targets also move a mesh of a body group.
    const std::vector<std::string>& getPartialNames() const { return m_partialNames; }

private:
    using Signature = std::multiset<std::tuple<int, int, float>>;  ///< Mesh, morph target and weight.

    FlexShape buildShape(const Signature& signature) const {
        FlexShape shape;
        for (const auto& [mesh, morph, weight] : signature) {
            for (const studio::FlexDelta& delta : m_morphFlexes[mesh][morph].deltas) {
                if (weight != 0 && !m_copyCounts[mesh].empty() && m_copyCounts[mesh][delta.vertex] > 0) {
                    shape[mesh].push_back({delta.vertex, weight * delta.position, weight * delta.normal});
                }
            }
        }
        std::ranges::for_each(shape | std::views::values, sumFlexDeltas);
        return shape;
    }

    std::string findExceededLimit(const FlexShape& shape, const PortFlexes& result) const {
        size_t vertexCount = m_flexedVertexCount;
        for (const auto& [mesh, deltas] : shape) {
            for (const studio::FlexDelta& delta : deltas) {
                if (!(delta.position.cwiseAbs().maxCoeff() < maxFlexDisplacement)) {
                    return std::format("over the limit of {} units of displacement", maxFlexDisplacement);
                }
                vertexCount += m_isFlexed[mesh][delta.vertex] ? 0 : m_copyCounts[mesh][delta.vertex];
            }
        }
        if (result.controllers.size() >= m_request.controllerLimit) {
            return std::format("over the limit of {} flex controllers", maxFlexControllers);
        }
        return vertexCount > maxFlexedVertices ? std::format("over the limit of {} flexed vertices", maxFlexedVertices)
                                               : "";
    }

    void addShape(const std::string& name, const FlexShape& shape, PortFlexes& result) {
        Vector3d weightedSum = Vector3d::Zero();
        double weightSum = 0;
        for (const auto& [mesh, deltas] : shape) {
            m_body.meshes[mesh].flexes.push_back({name, deltas});
            for (const studio::FlexDelta& delta : deltas) {
                m_flexedVertexCount += m_isFlexed[mesh][delta.vertex] ? 0 : m_copyCounts[mesh][delta.vertex];
                m_isFlexed[mesh][delta.vertex] = true;
                weightedSum += (delta.position.norm() * m_body.meshes[mesh].positions[delta.vertex]).cast<double>();
                weightSum += delta.position.norm();
            }
        }
        if (name == "jaw_drop" && weightSum > 0) {
            result.mouthPosition = weightedSum / weightSum;
        }
    }

    const FlexRequest& m_request;
    SourceBody& m_body;
    std::vector<std::vector<studio::StudioFlex>> m_morphFlexes;  ///< By mesh and morph target.
    /// By mesh and vertex: the number of parts that use it. Empty for a mesh that cannot have flexes.
    std::vector<std::vector<std::uint32_t>> m_copyCounts;
    std::vector<std::vector<bool>> m_isFlexed;
    size_t m_flexedVertexCount = 0;
    std::map<Signature, std::string> m_controllers;
    std::vector<std::string> m_partialNames;
    UniqueNames m_names;
};

void reportFlexes(const PortFlexes& flexes, PortReport& report) {
    std::map<std::string, std::vector<std::string>> keysByReason;
    std::vector<std::string> bakedKeys;
    for (const PortMorphEntry& entry : flexes.entries) {
        if (entry.applied.role == MorphRole::Baked) {
            bakedKeys.push_back(entry.key);
        } else if (entry.controller.empty()) {
            keysByReason[entry.omissionReason.empty() ? "left out" : entry.omissionReason].push_back(entry.key);
        }
    }
    if (!flexes.controllers.empty()) {
        report.generated.push_back(std::format("{}: {}.", formatCount(flexes.controllers.size(), "flex", "flexes"),
                                               formatList(flexes.controllers, 9)));
    }
    addNamedEntry(report.merged, bakedKeys, "morph", "baked into the mesh");
    for (const auto& [reason, keys] : keysByReason) {
        addNamedEntry(report.dropped, keys, "morph", reason);
    }
}

}  // namespace

PortFlexes selectFlexes(const FlexRequest& request, SourceBody& body, PortReport& report) {
    PortFlexes flexes;
    for (const MorphGroup& group : request.groups) {
        flexes.entries.push_back({group.key, group.isExpression, group.settings});
    }
    std::vector<FlexCandidate> candidates;
    if (request.isEnabled) {
        candidates = listFlexCandidates(request, body);
    }
    FlexAllocator allocator(request, body);
    for (FlexCandidate& candidate : candidates) {
        const int group = candidate.group;
        const std::string name = candidate.name;
        const auto controller = allocator.addCandidate(std::move(candidate), flexes);
        if (group >= 0) {
            flexes.entries[group].controller = controller.value_or("");
            flexes.entries[group].omissionReason = controller.error_or("");
        } else if (!controller) {
            report.dropped.push_back(std::format("The flex {}, {}.", name, controller.error()));
        }
    }
    reportFlexes(flexes, report);
    addNamedEntry(report.dropped, allocator.getPartialNames(), "flex", "on the meshes of body groups", "flexes");
    return flexes;
}

void separateCoincidentVertices(studio::StudioMesh& mesh) {
    constexpr float spacing = 0.003F;
    std::vector<std::uint64_t> motionHashes(mesh.positions.size());
    for (const auto& [index, flex] : std::views::enumerate(mesh.flexes)) {
        for (const studio::FlexDelta& delta : flex.deltas) {
            std::uint64_t& hash = motionHashes[delta.vertex];
            for (const float component : delta.position) {
                hash =
                    (hash ^ static_cast<std::uint64_t>(std::llround(1000 * component) * 1024 + index)) * 0x100000001B3;
            }
        }
    }
    const std::vector<std::uint32_t> firstVertices =
        findCoincidentVertices(mesh.positions, [](std::uint32_t, std::uint32_t) { return true; });
    std::map<std::pair<std::uint32_t, std::uint64_t>, int> ranks;
    std::vector<int> rankCounts(mesh.positions.size());
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const std::uint32_t first = firstVertices[vertex];
        if (motionHashes[vertex] != motionHashes[first]) {
            const auto [entry, isNew] = ranks.try_emplace({first, motionHashes[vertex]}, rankCounts[first] + 1);
            rankCounts[first] += isNew ? 1 : 0;
            const int rank = entry->second;
            mesh.positions[vertex] += spacing * Eigen::Vector3i(rank / 8 % 8, rank % 8, rank / 64).cast<float>();
        }
    }
}

}  // namespace rigtailor::source
