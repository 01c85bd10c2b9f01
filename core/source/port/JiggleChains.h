#pragma once

#include "core/formats/mdl/JiggleRule.h"
#include "core/source/port/PortInventory.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

JiggleValues getJigglePresetValues(JigglePreset preset);

/// Applies the members of `settings` that are set, other than `isEnabled`.
void applyJiggleSettings(mdl::JiggleRule& rule, const JiggleChainSettings& settings);

struct JiggleRequest {
    const Model& model;
    const humanoid::HumanoidMap& map;
    const SourceBody& body;
    std::span<const mdl::JiggleRule> inputRules;  ///< Of a Source input, on its bones and in the port's units.
    std::span<const BoneIndex> helperBones;       ///< Ported bones that a VRD drives.
    const PortSettings& settings;
};

struct PortJiggleBone {
    mdl::JiggleRule rule;
    /// The position of the tip in model space. `std::nullopt` if the bone keeps the axes and limits of the input.
    std::optional<Vector3d> tip;
    bool hasUserAngle = false;
};

struct PortJiggle {
    std::vector<PortJiggleBone> bones;  ///< Parents first.
    std::vector<JiggleChainEntry> chains;
};

/// Selects the custom bones of `skeleton` that jiggle, and their parameters: those with a `$jigglebone` or a spring, or
/// if the input has neither, chains named as hair, a tail, an ear or cloth. They cease to be body deform bones.
PortJiggle selectJiggleBones(const JiggleRequest& request, PortSkeleton& skeleton, PortReport& report);

}  // namespace rigtailor::source
