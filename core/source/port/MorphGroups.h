#pragma once

#include "core/model/Model.h"
#include "core/source/port/PortSettings.h"

namespace rigtailor::source {

/// Morph targets that act together: those of one name, or those of an expression.
struct MorphGroup {
    std::string key;  ///< In `PortSettings::morphs`.
    std::string name;
    std::vector<MorphBinding> bindings;
    bool isExpression = false;
    bool isPreset = false;
    PortMorphSettings settings;
};

/// Returns the groups of morph targets, then the expressions, each with its entry of `overrides` or its default. A
/// target whose default weight is 1 is baked by default.
std::vector<MorphGroup> listMorphGroups(const Model& model, const std::map<std::string, PortMorphSettings>& overrides);

/// Removes the morph targets that an expression binds and that have the default role. The targets of a Source model
/// are only parts of its controllers.
void removeBoundMorphs(std::vector<MorphGroup>& groups);

/// Sets the default weights of the morph targets of each baked group. The weight of an omitted target becomes 0, and
/// so does a weight of 1 of a flex, which would leave it no range.
void bakeMorphGroups(Model& model, std::span<const MorphGroup> groups);

}  // namespace rigtailor::source
