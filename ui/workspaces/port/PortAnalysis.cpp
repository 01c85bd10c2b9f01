#include "ui/workspaces/port/PortAnalysis.h"

#include "core/model/ModelSubset.h"
#include "core/operations/source/PortOperations.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

PortAnalysis analyzeForPort(std::shared_ptr<const Asset> asset, const ProjectModel& settings) {
    PortAnalysis analysis{std::move(asset), settings.map, settings.bodyGroupSelection};
    const Model& model = *analysis.asset->model;
    const operations::EffectiveMap effective = *operations::computeEffectiveMap(*analysis.asset, settings);
    analysis.blockingErrors = operations::findPortBlockingErrors(effective);
    if (analysis.blockingErrors.empty()) {
        const BodyGroupSelection& selection = settings.bodyGroupSelection;
        auto character = selection.empty()
                             ? source::computeCanonicalPose(model, effective.map)
                             : source::computeCanonicalPose(keepSelectedMeshes(model, selection), effective.map);
        if (character) {
            analysis.character = *std::move(character);
        } else {
            analysis.blockingErrors.push_back(character.error());
        }
    } else if (effective.map.countMappedRoles() > 0) {
        for (const humanoid::Role role : effective.map.findMissingRoles(humanoid::MapProfile::Vrm)) {
            analysis.missingRoles << toQString(humanoid::formatRole(role));
        }
    }
    return analysis;
}

}  // namespace rigtailor::ui::workspaces
