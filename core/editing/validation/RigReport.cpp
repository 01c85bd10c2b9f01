#include "core/editing/validation/RigReport.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::editing {

Repair makeAutomaticRepair(std::string label, EditStack edits) {
    return {std::move(label), RigRepair{std::move(edits), true}};
}

Repair makeManualRepair(std::string label, EditStack edits) {
    return {std::move(label), RigRepair{std::move(edits), false}};
}

RigReport::RigReport(const Model& checkedModel, SourceLocation file, const humanoid::HumanoidMap& roles)
    : model(checkedModel), location(std::move(file)), map(roles), surface(checkedModel),
      isWeighted(checkedModel.skeleton.bones.size()) {
    for (const Mesh& mesh : model.meshes) {
        for (size_t influence = 0; influence < mesh.skin.weights.size(); ++influence) {
            if (mesh.skin.weights[influence] > 0) {
                isWeighted[mesh.skin.joints[mesh.skin.jointIndices[influence]].bone] = true;
            }
        }
    }
}

void RigReport::addIssues(Severity severity, std::string code, std::string_view summary, std::vector<RigIssue> issues,
                          std::string_view advice, std::optional<Repair> repair) {
    if (issues.empty()) {
        return;
    }
    std::ranges::stable_sort(issues, std::greater(), &RigIssue::magnitude);
    std::vector<std::string> descriptions;
    std::ranges::transform(issues, std::back_inserter(descriptions), &RigIssue::description);
    std::string message = std::format("{}: {}. {}", summary, formatList(descriptions, 4), advice);
    diagnostics.push_back({severity, std::move(code), location, std::move(message), issues[0].bone, std::move(repair)});
}

}  // namespace rigtailor::editing
