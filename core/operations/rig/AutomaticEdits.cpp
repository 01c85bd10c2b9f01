#include "core/operations/rig/AutomaticEdits.h"

#include "core/editing/validation/AutomaticRepairs.h"
#include "core/operations/map/MapAccess.h"
#include "core/operations/rig/RigOperations.h"

namespace rigtailor::operations {

Result<size_t> addAutomaticEdits(Context& context, const AssetArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    const auto getMap = [&](const Model& model) {
        const Result<EffectiveMap> effective = computeEffectiveMap(model, loaded.settings.map);
        return effective && effective->isHumanoid() ? effective->map : humanoid::HumanoidMap();
    };
    RT_TRY(const editing::RepairedRig repaired,
           editing::applyAutomaticRepairs(*loaded.asset->model, {loaded.asset->path}, getMap, context.job));
    for (const Diagnostic& diagnostic : repaired.diagnostics) {
        if (diagnostic.code == "repair.failed") {
            context.diagnostics.push_back(diagnostic);
        }
    }
    if (!repaired.edits.empty()) {
        RT_CHECK(addEdits(context, {arguments.assetId, repaired.edits}));
    }
    return repaired.edits.size();
}

}  // namespace rigtailor::operations
