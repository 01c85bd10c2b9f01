#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/compiler/QcDescription.h"

#include <array>
#include <string>
#include <vector>

namespace rigtailor::source {

/// A visible mesh file as studiomdl loads it: scaled, and with `$renamebone` applied.
struct MeshSource {
    const QcMesh* mesh;  ///< The first reference to the file.
    studio::StudioModel model;
};

struct MeshSources {
    std::vector<MeshSource> loaded;  ///< Without duplicates, in QC order.
    std::vector<const QcMesh*> missing;
};

/// With `StudioDetail::Skeleton`, triangles are read only if their weights determine which bones are kept. A missing
/// file is listed in `missing`; a malformed one is an error. The result points into `qc`.
Result<MeshSources> readMeshSources(const QcDescription& qc, studio::StudioDetail detail, ReadContext& context);

/// Returns the weights that studiomdl keeps of `influences`: the three largest, none below 0.05, normalized. Unused
/// elements have weight 0.
std::array<BoneWeight, 3> compileWeights(std::span<const BoneWeight> influences);

}  // namespace rigtailor::source
