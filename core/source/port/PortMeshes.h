#pragma once

#include "core/source/port/BodyGroups.h"
#include "core/source/port/MeshFiles.h"

namespace rigtailor::source {

/// One `$lod` command.
struct PortLod {
    double distance = 0;
    std::map<int, int> replacements;  ///< Indices into `PortMeshes::files`. A value of -1 removes the mesh.
    bool omitsFlexes = false;
};

/// The visible geometry of a port, divided into files.
struct PortMeshes {
    std::vector<studio::StudioMesh> files;  ///< Each is named by its file's stem. Those of `lods` are last.
    /// In QC order. A submodel has at most one index into `files`. A part with one submodel is a `$body` or a `$model`.
    std::vector<BodyGroup> bodyParts;
    std::vector<PortLod> lods;

    /// Returns the files that are visible when every body part selects its first submodel.
    MeshList listVisibleFiles() const;
};

/// Packs `meshes` into files whose names start with `name`. The permanent triangles that have flexes or one of
/// `eyeMaterials` are in files of their own. `lodDistances` are the switch points of the input's levels, if known.
PortMeshes packPortMeshes(std::span<const studio::StudioMesh> meshes, const BodyLayout& layout, const std::string& name,
                          std::span<const int> eyeMaterials, std::span<const double> lodDistances, PortReport& report);

}  // namespace rigtailor::source
