#include "core/editing/validation/WeightValidation.h"

#include "core/base/Text.h"
#include "core/editing/weights/StrayWeights.h"

namespace rigtailor::editing {
namespace {

RigIssue makeMeshIssue(const Mesh& mesh, std::string bone, size_t count, std::string_view detail) {
    return {std::move(bone), std::format("{} of {} in '{}'{}", count, mesh.positions.size(), mesh.name, detail),
            static_cast<double>(count)};
}

BoneIndex getDominantSkinBone(const Skin& skin, size_t vertex) {
    return skin.joints[skin.jointIndices[vertex * skin.influencesPerVertex]].bone;
}

Repair makeInpaintingRepair() {
    return makeAutomaticRepair("Repair the weights", {Edit{.type = EditType::RepairWeights}});
}

void reportUnweightedVertices(RigReport& report) {
    std::vector<RigIssue> issues;
    for (const Mesh& mesh : report.model.meshes) {
        if (const auto& vertices = mesh.skin.unweightedVertices; !vertices.empty() && !mesh.skin.joints.empty()) {
            const std::string& bone = report.getBoneName(getDominantSkinBone(mesh.skin, vertices[0]));
            issues.push_back(makeMeshIssue(mesh, bone, vertices.size(), std::format(" (shown on '{}')", bone)));
        }
    }
    report.addIssues(Severity::Warning, "rig.unweighted-vertices", "Vertices have no weight", issues,
                     "They will not follow the limbs. Fix gives them the weights of the surface around them.",
                     makeInpaintingRepair());
}

void reportStrayWeights(RigReport& report) {
    std::map<BoneIndex, std::pair<size_t, float>> countsAndDistances;
    for (const StrayWeight& weight : findStrayWeights(report.model.skeleton, report.surface)) {
        auto& [count, distance] = countsAndDistances[weight.bone];
        ++count;
        distance = std::max(distance, weight.distance);
    }
    std::vector<RigIssue> issues;
    for (const auto& [bone, summary] : countsAndDistances) {
        const std::string& name = report.getBoneName(bone);
        issues.push_back({name,
                          std::format("{} up to {:.3g} m from '{}'", formatCount(summary.first, "vertex", "vertices"),
                                      summary.second, name),
                          static_cast<double>(summary.first)});
    }
    report.addIssues(Severity::Warning, "rig.stray-weights", "Vertices are weighted to a distant bone", issues,
                     "They will stretch when it moves. Fix gives them the weights of the surface around them.",
                     makeInpaintingRepair());
}

void reportExcessInfluences(RigReport& report) {
    const int limit = getInfluenceLimit(report.model.format);
    std::vector<RigIssue> issues;
    float maxLostWeight = 0;
    for (const Mesh& mesh : report.model.meshes) {
        const int stride = mesh.skin.influencesPerVertex;
        size_t count = 0;
        std::pair<float, size_t> worst;
        for (size_t vertex = 0; stride > limit && vertex < mesh.positions.size(); ++vertex) {
            const float* excess = &mesh.skin.weights[vertex * stride + limit];
            const float lostWeight = Eigen::Map<const Eigen::ArrayXf>(excess, stride - limit).sum();
            count += lostWeight > 0 ? 1 : 0;
            worst = std::max(worst, {lostWeight, vertex});
        }
        if (count > 0) {
            maxLostWeight = std::max(maxLostWeight, worst.first);
            issues.push_back(makeMeshIssue(mesh, report.getBoneName(getDominantSkinBone(mesh.skin, worst.second)),
                                           count, std::format(" (up to {})", stride)));
        }
    }
    const bool isWarning = maxLostWeight >= 0.05F;
    const auto makeRepair = isWarning ? makeAutomaticRepair : makeManualRepair;
    report.addIssues(isWarning ? Severity::Warning : Severity::Info, "rig.too-many-influences",
                     std::format("Vertices have more than {} influences", limit), issues,
                     std::format("{} the largest {}, which drops up to {:.1f}% of a vertex's weight. Fix moves that "
                                 "weight to similar bones (limit_weights).",
                                 isSourceFormat(report.model.format) ? "Source keeps" : "Many engines keep", limit,
                                 100 * maxLostWeight),
                     makeRepair(std::format("Limit the weights to {}", limit),
                                {Edit{.type = EditType::LimitWeights, .maxInfluences = limit}}));
}

}  // namespace

void validateWeights(RigReport& report) {
    reportUnweightedVertices(report);
    reportStrayWeights(report);
    reportExcessInfluences(report);
}

}  // namespace rigtailor::editing
