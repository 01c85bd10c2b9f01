#pragma once

#include "core/editing/validation/RigValidation.h"

namespace rigtailor::editing {

struct RepairedRig {
    Model model;
    EditStack edits;                 ///< Reproduces `model` from the original.
    std::vector<std::string> codes;  ///< Of the diagnostics that `edits` removed.
    Diagnostics diagnostics;         ///< The edits' warnings, then the result of `validateRig` for `model`.
};

/// Returns the humanoid map of a model, or an empty one.
using MapProvider = std::function<humanoid::HumanoidMap(const Model&)>;

/// Applies the automatic repairs of `validateRig` one at a time, and validates again after each, because a repair
/// changes the names and positions that the next one refers to. A repair that fails gives the warning
/// "repair.failed". Fails only when canceled.
Result<RepairedRig> applyAutomaticRepairs(Model model, const SourceLocation& location, const MapProvider& getMap,
                                          const JobControl& job = {});

}  // namespace rigtailor::editing
