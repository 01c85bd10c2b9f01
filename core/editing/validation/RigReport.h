#pragma once

#include "core/editing/validation/RigValidation.h"
#include "core/editing/weights/SkinSurface.h"

namespace rigtailor::editing {

/// One bone or mesh that fails a check.
struct RigIssue {
    std::string bone;
    std::string description;
    double magnitude = 0;  ///< Issues are listed in descending order of this value.
};

Repair makeAutomaticRepair(std::string label, EditStack edits);
Repair makeManualRepair(std::string label, EditStack edits);

/// The inputs that the checks of `validateRig` share, and their results.
struct RigReport {
    RigReport(const Model& checkedModel, SourceLocation file, const humanoid::HumanoidMap& roles);

    /// Adds a diagnostic with the message "`summary`: `issues`. `advice`", listing at most four issues, unless
    /// `issues` is empty.
    void addIssues(Severity severity, std::string code, std::string_view summary, std::vector<RigIssue> issues,
                   std::string_view advice, std::optional<Repair> repair = {});

    const std::string& getBoneName(BoneIndex bone) const { return model.skeleton.bones[bone].name; }

    const Model& model;
    SourceLocation location;
    humanoid::HumanoidMap map;
    SkinSurface surface;
    std::vector<bool> isWeighted;  ///< By bone. Includes the bones of rigid meshes.
    Diagnostics diagnostics;
};

}  // namespace rigtailor::editing
