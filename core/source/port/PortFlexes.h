#pragma once

#include "core/source/port/LookFlexes.h"
#include "core/source/port/MorphGroups.h"
#include "core/source/port/PortInventory.h"
#include "core/source/port/PortReport.h"

namespace rigtailor::source {

inline constexpr size_t maxFlexControllers = 95;
inline constexpr size_t maxFlexedVertices = 10'000;
inline constexpr float maxFlexDisplacement = 8;

struct FlexRequest {
    const Model& model;
    const humanoid::HumanoidMap& map;
    std::span<const MorphGroup> groups;
    std::span<const int> permanentMeshes;  ///< Only these can have flexes.
    size_t controllerLimit = maxFlexControllers;
    bool isEnabled = true;
};

struct PortFlexes {
    std::vector<std::string> controllers;  ///< Each drives the flex of its name, from 0 to 1.
    std::vector<PortMorphEntry> entries;
    std::optional<Vector3d> mouthPosition;  ///< The center of the vertices that `jaw_drop` moves.
};

/// Replaces the per-morph flexes of `body`, which must still be bound to the input's bones, by one flex per controller.
/// Over a limit, blinking, speech and expressions are kept first. The rest are reported by name.
PortFlexes selectFlexes(const FlexRequest& request, SourceBody& body, PortReport& report);

/// studiomdl matches the vertices of a VTA by position. Moves coincident vertices of `mesh` that have different
/// deltas, such as those of closed lips, apart by multiples of 0.003 units.
void separateCoincidentVertices(studio::StudioMesh& mesh);

}  // namespace rigtailor::source
