#pragma once

#include "core/source/port/CanonicalPose.h"
#include "core/source/port/PortInventory.h"
#include "core/source/port/PortReport.h"

namespace rigtailor::source {

/// The assignment of a model's meshes to body groups. Mesh indices refer to `Model::meshes`.
struct BodyLayout {
    std::vector<int> permanentMeshes;
    std::vector<BodyGroup> groups;  ///< Each has at least two submodels, and a name that is valid in a file name.
    /// Per mesh: its replacement at each level of detail after the first. Empty unless the input has such levels.
    std::vector<std::vector<std::vector<int>>> lodMeshes;
    std::vector<PortMeshEntry> entries;

    /// Returns the meshes that are visible when every body group selects its first submodel.
    std::vector<int> listVisibleMeshes() const;
    /// Returns per mesh whether the port contains it.
    std::vector<bool> computeMeshUse() const;
};

/// Keeps the body groups of `model`, and makes toggles of its hidden meshes, hand props and accessories. `overrides`
/// replace these defaults. Groups beyond the compiler's limits are fixed at their first submodel, and reported.
BodyLayout planBodyLayout(const Model& model, const humanoid::HumanoidMap& map, const CanonicalPose& canonical,
                          const std::map<std::string, PortMeshSettings>& overrides, PortReport& report);

}  // namespace rigtailor::source
