#pragma once

#include "core/formats/mdl/FlexRules.h"
#include "core/formats/qc/QcScript.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::source {

/// Adds the controllers and rules that studiomdl derives from the delta states `flexes` of a DMX: one controller per
/// state, and for a corrective state "a_b" the product of its controllers.
void addDmxFlexRules(mdl::FlexRules& rules, std::span<const studio::StudioFlex> flexes);

/// Adds the `flexcontroller` and `%flex = ...` statements of the `$model` command `model`. An invalid statement is
/// skipped with a warning.
void addQcFlexRules(mdl::FlexRules& rules, const qc::QcScript& script, const qc::QcCommand& model,
                    Diagnostics& diagnostics);

}  // namespace rigtailor::source
