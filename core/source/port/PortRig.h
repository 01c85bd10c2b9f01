#pragma once

#include "core/source/port/InputFeatures.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

struct PortRig {
    PortSkeleton skeleton;
    std::vector<vrd::HelperBone> helpers;
};

struct PortRigRequest {
    const Model& model;
    const humanoid::HumanoidMap& map;
    const InputFeatures& features;        ///< In the port's units.
    const studio::StudioSkeleton& stock;  ///< The core bones, and the other bones that the game needs.
    size_t boneLimit = 0;
    bool keepsSimulatedBones = true;  ///< Whether an unweighted joint of a spring is kept.
};

/// Builds the ported skeleton with its twist helpers, and binds the meshes of `body` to it within studiomdl's limits.
PortRig buildPortRig(const PortRigRequest& request, SourceBody& body, PortReport& report, Diagnostics& diagnostics);

}  // namespace rigtailor::source
