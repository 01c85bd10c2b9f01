#pragma once

#include "core/source/port/AddonNames.h"
#include "core/source/port/PortAttachments.h"
#include "core/source/port/PortFlexes.h"
#include "core/source/port/PortPlan.h"
#include "core/source/port/PortRig.h"
#include "core/source/port/PortScripts.h"

namespace rigtailor::source {

/// The converted model, which all QCs of a port share.
struct PortCharacter {
    double height = 0;
    PlayerAnimations animations;  ///< Unused for a survivor.
    std::string surfaceProperty;
    PortRig rig;
    PortJiggle jiggle;
    PortMeshes meshes;
    std::vector<PortMeshEntry> meshEntries;
    PortMaterials materials;
    PortFlexes flexes;
    std::vector<PortEyeball> eyeballs;
    std::vector<RagdollPart> ragdoll;
    std::string hitboxSet;
    std::vector<PortHitbox> hitboxes;
    BodyLandmarks landmarks;
    std::vector<studio::StudioAttachment> attachments;
};

/// Converts the skeleton, meshes and materials of `model`, and adds what it changes or omits to `report`.
Result<PortCharacter> convertCharacter(Model model, const humanoid::HumanoidMap& map, const PortOptions& options,
                                       const AddonNames& names, PortReport& report, ReadContext& context);

}  // namespace rigtailor::source
