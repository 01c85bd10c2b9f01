#include "core/source/audit/ModelKind.h"

#include "core/base/Text.h"
#include "core/source/References.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool isFirstPersonArmsName(std::string_view modelName) {
    std::string path = toLowerCase(modelName);
    std::ranges::replace(path, '\\', '/');
    const std::string_view fileName = std::string_view(path).substr(path.find_last_of('/') + 1);
    return fileName.starts_with("c_arms") || fileName.contains("_c_arms") || fileName.starts_with("v_arms") ||
           path.contains("weapons/arms/");
}

const StockSet* findIncludedStockSet(std::span<const QcIncludedModel> includedModels) {
    for (const QcIncludedModel& model : includedModels) {
        if (const StockSet* set = findStockSetByModel(model.path)) {
            return set;
        }
    }
    return nullptr;
}

}  // namespace

ModelKind classifyModel(const QcDescription& qc) {
    // A missing include may contain the mesh, and a QC that includes a stock set may be an unfinished model.
    const bool isLibrary = qc.bodyGroups.empty() && !qc.clips.empty() &&
                           findIncludedStockSet(qc.includedModels) == nullptr &&
                           (qc.script.missingIncludes.empty() || findStockSetByModel(qc.modelName) != nullptr);
    if (isLibrary) {
        return ModelKind::AnimationLibrary;
    }
    return isFirstPersonArmsName(qc.modelName) ? ModelKind::FirstPersonArms : ModelKind::Body;
}

ModelKind classifyModel(const mdl::MdlFile& mdl) {
    if (!mdl.hasBodyParts) {
        return ModelKind::AnimationLibrary;
    }
    return isFirstPersonArmsName(mdl.name) ? ModelKind::FirstPersonArms : ModelKind::Body;
}

std::optional<Diagnostic> describeNonBodyModel(ModelKind kind, std::span<const QcIncludedModel> includedModels,
                                               const fs::path& file) {
    if (kind == ModelKind::AnimationLibrary) {
        return makeInfo("anims.library", {file},
                        "This is an animation library: it has sequences but no mesh. It needs no proportion "
                        "trick, and was not checked as a player model.");
    }
    const StockSet* set = findIncludedStockSet(includedModels);
    if (kind == ModelKind::FirstPersonArms && (set == nullptr || set->id != firstPersonArmsId)) {
        return makeInfo("anims.first-person", {file},
                        "$modelname identifies these as first-person arms, which take their bones from the "
                        "weapon's model. They were not checked as a player model.");
    }
    return std::nullopt;
}

}  // namespace rigtailor::source
