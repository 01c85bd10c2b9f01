#include "core/garment/Rigidity.h"

#include "core/math/BrushFalloff.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

void applyStroke(const RigidityStroke& stroke, std::span<const Vector3f> positions, std::span<float> rigidities) {
    Eigen::AlignedBox3f bounds;
    for (const Vector3f& point : stroke.restPoints) {
        bounds.extend(point - Vector3f::Constant(stroke.radius)).extend(point + Vector3f::Constant(stroke.radius));
    }
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        if (bounds.contains(positions[vertex])) {
            float squaredDistance = stroke.radius * stroke.radius;
            for (const Vector3f& point : stroke.restPoints) {
                squaredDistance = std::min(squaredDistance, (point - positions[vertex]).squaredNorm());
            }
            const float strength = computeBrushFalloff(std::sqrt(squaredDistance), stroke.radius);
            const float painted = std::lerp(rigidities[vertex], stroke.rigidity, strength);
            // Values below 0.01 become 0, so that a stroke's falloff does not connect separate parts.
            if (strength > 3e-6F) {
                rigidities[vertex] = painted < 0.01F ? 0 : painted;
            }
        }
    }
}

/// Returns, for each rigid vertex, the representative vertex of its group.
std::vector<std::uint32_t> findGroupRoots(const GarmentBinding& binding, const Rigidity& rigidity) {
    const std::vector<std::uint32_t>& weldedTo = binding.surface.weldIndices;
    DisjointSets islands(weldedTo.size());
    for (const TriangleCorners& corners : binding.surface.triangles) {
        for (size_t edge = 0; edge < 3; ++edge) {
            const std::uint32_t a = corners[edge];
            const std::uint32_t b = corners[(edge + 1) % 3];
            if (rigidity.values[a] > 0 && rigidity.values[b] > 0) {
                islands.mergeSets(weldedTo[a], weldedTo[b]);
            }
        }
    }
    std::vector<std::uint32_t> roots;
    std::map<std::string, std::uint32_t> rootByName;
    for (size_t index = 0; index < binding.objects.size(); ++index) {
        const GarmentObject& object = binding.objects[index];
        const std::string name = rigidity.settings[index].getGroupName();
        const bool isByIsland = rigidity.settings[index].isGroupedByIsland();
        const std::uint32_t objectRoot =
            name.empty() ? object.firstVertex : rootByName.try_emplace(name, object.firstVertex).first->second;
        for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
            roots.push_back(isByIsland ? islands.findRoot(weldedTo[vertex]) : objectRoot);
        }
    }
    return roots;
}

void buildGroups(const GarmentBinding& binding, Rigidity& rigidity) {
    const std::vector<std::uint32_t> roots = findGroupRoots(binding, rigidity);
    std::vector<int> groupByRoot(roots.size(), -1);
    for (size_t index = 0; index < binding.objects.size(); ++index) {
        const GarmentObject& object = binding.objects[index];
        const size_t firstGroup = rigidity.groups.size();
        for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
            if (rigidity.values[vertex] <= 0) {
                continue;
            }
            int& groupIndex = groupByRoot[roots[vertex]];
            if (groupIndex < 0) {
                groupIndex = static_cast<int>(rigidity.groups.size());
                rigidity.groups.emplace_back();
            }
            RigidGroup& group = rigidity.groups[groupIndex];
            rigidity.groupByVertex[vertex] = groupIndex;
            group.vertices.push_back(vertex);
            group.rigidities.push_back(rigidity.values[vertex]);
            if (group.objects.empty() || group.objects.back() != index) {
                group.objects.push_back(index);
            }
        }
        const std::string name = rigidity.settings[index].getGroupName();
        const std::span<RigidGroup> added = std::span(rigidity.groups).subspan(firstGroup);
        for (size_t groupIndex = 0; groupIndex < added.size(); ++groupIndex) {
            added[groupIndex].name = !name.empty()       ? name
                                     : added.size() == 1 ? object.key
                                                         : std::format("{} {}", object.key, groupIndex + 1);
        }
    }
}

void assignAdjustment(const PartAdjustment& adjustment, const GarmentObject& object, const GarmentBinding& binding,
                      Rigidity& rigidity) {
    // With no rigid vertex within this distance, the adjusted part no longer exists.
    float nearest = 0.02F * binding.body->size;
    int group = -1;
    for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
        const float distance = (binding.surface.positions[vertex] - adjustment.restAnchor).norm();
        if (distance < nearest && rigidity.groupByVertex[vertex] >= 0) {
            nearest = distance;
            group = rigidity.groupByVertex[vertex];
        }
    }
    if (group >= 0) {
        rigidity.groups[group].adjustment = adjustment;
    }
}

}  // namespace

Rigidity createZeroRigidity(const GarmentBinding& binding) {
    const size_t count = binding.surface.positions.size();
    return {std::vector<RigidSetting>(binding.objects.size()), std::vector<float>(count), std::vector<int>(count, -1)};
}

Rigidity computeRigidity(const GarmentBinding& binding, std::span<const GarmentEdits> edits, Diagnostics& diagnostics) {
    const ObjectEdits noEdits;
    const auto getEdits = [&](const GarmentObject& object) -> const ObjectEdits& {
        return !edits.empty() && edits[object.file].contains(object.key) ? edits[object.file].at(object.key) : noEdits;
    };
    Rigidity rigidity = createZeroRigidity(binding);
    for (size_t index = 0; index < binding.objects.size(); ++index) {
        const GarmentObject& object = binding.objects[index];
        const auto rigidities = std::span(rigidity.values).subspan(object.firstVertex, object.mesh.positions.size());
        rigidity.settings[index] =
            readRigidity(object.mesh, getEdits(object).rigid, rigidities, {binding.files[object.file]}, diagnostics);
        for (const RigidityStroke& stroke : getEdits(object).strokes) {
            applyStroke(stroke, object.mesh.positions, rigidities);
        }
    }
    buildGroups(binding, rigidity);
    const auto isUnset = [](const RigidSetting& setting) { return setting.source == RigidSource::None; };
    if (rigidity.groups.empty() && std::ranges::all_of(rigidity.settings, isUnset) &&
        std::ranges::none_of(binding.objects, &GarmentObject::isAuthored)) {
        diagnostics.push_back(makeInfo("garment.all-cloth", {},
                                       "No object has a 'rigid' setting, so all are fitted as cloth. If you set one in "
                                       "Blender, enable Custom Properties and Attributes in the exporter."));
    }
    for (const GarmentObject& object : binding.objects) {
        for (const PartAdjustment& adjustment : getEdits(object).adjustments) {
            assignAdjustment(adjustment, object, binding, rigidity);
        }
    }
    return rigidity;
}

GarmentWeights computeSkinWeights(const GarmentBinding& binding, const Rigidity& rigidity, RigidWeights rule,
                                  size_t maxInfluences) {
    GarmentWeights weights;
    WeightAccumulator sum;
    for (const RigidGroup& group : rigidity.groups) {
        for (const std::uint32_t vertex : group.vertices) {
            sum.addWeights(binding.nearestWeights[vertex], rigidity.values[vertex]);
        }
        weights.perGroup.push_back(sum.takeLargestWeights(rule == RigidWeights::Dominant ? 1 : maxInfluences));
    }
    weights.perVertex.reserve(rigidity.values.size());
    for (size_t vertex = 0; vertex < rigidity.values.size(); ++vertex) {
        sum.addWeights(binding.clothWeights[vertex], 1 - rigidity.values[vertex]);
        if (const int group = rigidity.groupByVertex[vertex]; group >= 0) {
            sum.addWeights(weights.perGroup[group], rigidity.values[vertex]);
        }
        weights.perVertex.push_back(sum.takeLargestWeights(maxInfluences));
    }
    return weights;
}

}  // namespace rigtailor::garment
