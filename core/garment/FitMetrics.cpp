#include "core/garment/FitMetrics.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/garment/Distortion.h"
#include "core/garment/FittedModel.h"
#include "core/garment/PokeThrough.h"

namespace rigtailor::garment {

bool GroupMetrics::isPenetrating() const {
    return depth > originalDepth + depthTolerance;
}

Result<FitMetrics> measureFit(const GarmentBinding& binding, const Rigidity& rigidity, const BodyMesh& targetBody,
                              const FitOptions& options, const JobControl& job) {
    const std::vector<Vector3f> body = applyShapes(targetBody, options.shape);
    const GarmentFit fit = computeGarmentFit(binding, rigidity, body, options.scalesOffsets);
    FitMetrics metrics;
    RT_TRY(metrics.depths, SkinProbe(binding, body).measureDepths(fit.positions, job.createSubrange(0, 0.5)));
    for (size_t vertex = 0; vertex < metrics.depths.size(); ++vertex) {
        metrics.clothDepth = std::max(metrics.clothDepth, rigidity.values[vertex] > 0 ? 0 : metrics.depths[vertex]);
    }
    if (rigidity.groups.empty()) {
        return metrics;
    }
    RT_TRY(const std::vector<float> originalDepths,
           SkinProbe(binding, binding.body->surface.positions)
               .measureDepths(binding.surface.positions, job.createSubrange(0.5, 1)));
    const Model rig = refitRig(targetBody, body);
    RT_TRY(const auto averaged,
           computeMaxClipDistortion(binding, rigidity, rig, fit.positions, RigidWeights::Average, job));
    RT_TRY(const auto dominant,
           computeMaxClipDistortion(binding, rigidity, rig, fit.positions, RigidWeights::Dominant, job));
    for (size_t index = 0; index < rigidity.groups.size(); ++index) {
        const RigidGroup& group = rigidity.groups[index];
        GroupMetrics& groupMetrics = metrics.groups.emplace_back(
            computeGroupDistortion(binding, group, fit.positions),
            computeGroupDistortion(binding, group, fit.clothPositions), averaged[index], dominant[index]);
        for (const std::uint32_t vertex : group.vertices) {
            groupMetrics.depth = std::max(groupMetrics.depth, metrics.depths[vertex]);
            groupMetrics.originalDepth = std::max(groupMetrics.originalDepth, originalDepths[vertex]);
        }
    }
    return metrics;
}

Diagnostics checkPenetration(const Rigidity& rigidity, const FitMetrics& metrics) {
    std::vector<std::string> parts;
    for (size_t group = 0; group < metrics.groups.size(); ++group) {
        if (metrics.groups[group].isPenetrating()) {
            parts.push_back(std::format("'{}' ({} mm)", rigidity.groups[group].name,
                                        formatFixed(1000 * metrics.groups[group].depth, 1)));
        }
    }
    if (parts.empty()) {
        return {};
    }
    return {makeWarning("garment.poke-through", {},
                        "On this shape the skin pokes through {}. Click Resolve for {} "
                        "(command line: --grow), or lower the rigidity.",
                        formatList(parts), parts.size() == 1 ? "the part" : "the parts")};
}

}  // namespace rigtailor::garment
