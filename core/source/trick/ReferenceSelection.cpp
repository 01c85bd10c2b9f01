#include "core/source/trick/ReferenceSelection.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

const QcIncludedModel* findFirstKnownInclude(std::span<const QcIncludedModel> included) {
    const auto found = std::ranges::find_if(
        included, [](const QcIncludedModel& model) { return findStockSetByModel(model.path) != nullptr; });
    return found == included.end() ? nullptr : &*found;
}

Reference selectFallbackReference(std::span<const QcIncludedModel> included, const fs::path& file,
                                  Diagnostics& diagnostics) {
    const auto quotePath = [](const QcIncludedModel& model) { return std::format("'{}'", model.path); };
    const auto names = included | std::views::transform(quotePath) | std::ranges::to<std::vector>();
    const std::string cause =
        names.empty()
            ? "The model has no $includemodel"
            : std::format("The model includes no animation set that RigTailor knows (only {})", formatList(names, 3));
    diagnostics.push_back(
        makeWarning("anims.unknown", names.empty() ? SourceLocation{file} : included.front().location,
                    "{}, so hl2_female is assumed. The wrong set puts joints up to 2.7 units off: choose the reference "
                    "that your animations were made for, or include f_anm.mdl or m_anm.mdl.",
                    cause));
    return makeStockReference(*findStockSet("hl2_female"), cause + ", so this is only a guess.");
}

void reportMixedSets(std::span<const QcIncludedModel> models, const QcIncludedModel& first, Diagnostics& diagnostics) {
    const StockSet* firstSet = findStockSetByModel(first.path);
    for (const QcIncludedModel& model : models) {
        const StockSet* set = findStockSetByModel(model.path);
        // Left 4 Dead 2 survivors include each other's animations by design.
        if (set != nullptr && set != firstSet && set->game != SourceGame::Left4Dead2) {
            diagnostics.push_back(makeWarning("anims.mixed", model.location,
                                              "'{}' is made for {}, but '{}' for {}. A trick fits one set only, so "
                                              "some animations will be out of proportion. Include just one of them.",
                                              model.path, set->id, first.path, firstSet->id));
            return;
        }
    }
}

void reportReferenceLimits(const Reference& reference, const SourceLocation& location, Diagnostics& diagnostics) {
    if (reference.id == firstPersonArmsId) {
        diagnostics.push_back(makeInfo("anims.first-person", location,
                                       "These are first-person arms. In the game they take their bones from the "
                                       "weapon's model, so a body delta does not fix their proportions there."));
    }
    if (reference.stockSet != nullptr && !reference.stockSet->isConfirmed) {
        diagnostics.push_back(makeInfo("anims.unconfirmed", location,
                                       "The bone offsets of {} come from a single source. If you have the game's own "
                                       "animation model, you can give that file as the reference.",
                                       reference.id));
    }
}

}  // namespace

Reference selectReference(std::span<const QcIncludedModel> models, const fs::path& file,
                          std::optional<Reference> userReference, Diagnostics& diagnostics) {
    const QcIncludedModel* include = findFirstKnownInclude(models);
    const StockSet* included = include == nullptr ? nullptr : findStockSetByModel(include->path);
    if (userReference && included != nullptr && userReference->stockSet != nullptr &&
        userReference->stockSet != included) {
        diagnostics.push_back(makeWarning("anims.other-reference", include->location,
                                          "You chose {}, but '{}' is made for {}, so its animations will not fit. "
                                          "Change the reference or the $includemodel.",
                                          userReference->id, include->path, included->id));
    }
    if (include != nullptr) {
        reportMixedSets(models, *include, diagnostics);
    }
    const char* fileKind = getLowerExtension(file) == ".mdl" ? "model" : "QC";
    if (!userReference && included != nullptr) {
        userReference = makeStockReference(*included, std::format("The {} includes {}.", fileKind, include->path));
    }
    Reference reference =
        userReference ? *std::move(userReference) : selectFallbackReference(models, file, diagnostics);
    reportReferenceLimits(reference, include == nullptr ? SourceLocation{file} : include->location, diagnostics);
    return reference;
}

Reference selectReference(const QcDescription& qc, std::optional<Reference> userReference, Diagnostics& diagnostics) {
    return selectReference(qc.includedModels, qc.script.path(), std::move(userReference), diagnostics);
}

bool needsStableIndices(const QcDescription& qc, const Reference& reference) {
    const QcIncludedModel* include = findFirstKnownInclude(qc.includedModels);
    const auto isLeft4Dead = [](const StockSet* set) { return set != nullptr && set->game == SourceGame::Left4Dead2; };
    return isLeft4Dead(reference.stockSet) || (include != nullptr && isLeft4Dead(findStockSetByModel(include->path)));
}

}  // namespace rigtailor::source
