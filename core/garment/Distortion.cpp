#include "core/garment/Distortion.h"

#include "core/animation/Sampling.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::garment {

float computeGroupDistortion(const GarmentBinding& binding, const RigidGroup& group,
                             std::span<const Vector3f> positions) {
    const std::vector<Vector3f>& rest = binding.surface.positions;
    const PartTransform transform = fitPartTransform(group.vertices, group.rigidities, rest, positions);
    double squaredErrorSum = 0;
    double total = 0;
    for (const auto [vertex, weight] : std::views::zip(group.vertices, group.rigidities)) {
        squaredErrorSum += weight * (transform(rest[vertex]) - positions[vertex]).squaredNorm();
        total += weight;
    }
    return static_cast<float>(std::sqrt(squaredErrorSum / total));
}

std::vector<float> computeEdgeStrains(const GarmentBinding& binding, const Rigidity& rigidity,
                                      std::span<const Vector3f> positions) {
    const std::vector<Vector3f>& rest = binding.surface.positions;
    // Total edge length is the scale measure because, unlike vertex variance, it is independent of the pose.
    const auto forEachEdge = [&](auto visit) {
        for (size_t index = 0; index < binding.objects.size(); ++index) {
            for (const TriangleCorners& corners : binding.getTriangles(binding.objects[index])) {
                for (size_t edge = 0; edge < 3; ++edge) {
                    const std::uint32_t a = corners[edge];
                    const std::uint32_t b = corners[(edge + 1) % 3];
                    const int group = rigidity.groupByVertex[a];
                    if (const float restLength = (rest[a] - rest[b]).norm(); restLength > 1e-4F) {
                        visit(group < 0 ? index : binding.objects.size() + group, a, b, restLength,
                              (positions[a] - positions[b]).norm());
                    }
                }
            }
        }
    };
    std::vector<Eigen::Vector2d> lengths(binding.objects.size() + rigidity.groups.size(), Eigen::Vector2d::Zero());
    forEachEdge([&](size_t part, size_t, size_t, float restLength, float fittedLength) {
        lengths[part] += Eigen::Vector2d(restLength, fittedLength);
    });
    const std::vector<std::uint32_t>& weldedTo = binding.surface.weldIndices;
    std::vector<float> strains(rest.size());
    forEachEdge([&](size_t part, size_t a, size_t b, float restLength, float fittedLength) {
        const auto expected = static_cast<float>(restLength * lengths[part].y() / lengths[part].x());
        const float strain = std::abs(fittedLength - expected) / std::max(std::min(fittedLength, expected), 1e-7F);
        for (const std::uint32_t vertex : {weldedTo[a], weldedTo[b]}) {
            strains[vertex] = std::max(strains[vertex], strain);
        }
    });
    for (size_t vertex = 0; vertex < strains.size(); ++vertex) {
        strains[vertex] = strains[weldedTo[vertex]];
    }
    return strains;
}

Result<std::vector<float>> computeMaxClipDistortion(const GarmentBinding& binding, const Rigidity& rigidity,
                                                    const Model& rig, std::span<const Vector3f> positions,
                                                    RigidWeights rule, const JobControl& job) {
    std::vector<float> maxima(rigidity.groups.size());
    if (!binding.body->hasSkin() || maxima.empty()) {
        return maxima;
    }
    const GarmentWeights weights = computeSkinWeights(binding, rigidity, rule);
    const std::vector<Affine3f> modelFromBindBone = toModelSpace(rig.skeleton, rig.skeleton.bindPose);
    std::vector<Vector3f> posed(positions.size());
    const int steps = rig.clips.size() > 8 ? 4 : 16;
    for (const Clip& clip : rig.clips) {
        for (int step = 0; step <= steps; ++step) {
            RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
            const float seconds = clip.duration * static_cast<float>(step) / static_cast<float>(steps);
            auto skinMatrices = toModelSpace(rig.skeleton, animation::samplePose(rig.skeleton, clip, seconds));
            for (size_t bone = 0; bone < skinMatrices.size(); ++bone) {
                skinMatrices[bone] = skinMatrices[bone] * modelFromBindBone[bone].inverse();
            }
            for (size_t group = 0; group < maxima.size(); ++group) {
                for (const std::uint32_t vertex : rigidity.groups[group].vertices) {
                    posed[vertex] = skinPosition(positions[vertex], weights.perVertex[vertex], skinMatrices);
                }
                maxima[group] = std::max(maxima[group], computeGroupDistortion(binding, rigidity.groups[group], posed));
            }
        }
    }
    return maxima;
}

}  // namespace rigtailor::garment
