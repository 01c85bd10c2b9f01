#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/port/PortReport.h"
#include "core/source/port/materials/MaterialPlan.h"

namespace rigtailor::source {

/// Returns the lowest count to which `mergeMaterials` can reduce `materials`.
size_t countMaterialsAfterMerging(std::span<const MaterialPlan> materials);

/// Reduces `materials` towards `maxPortMaterials`, and stops there. It merges duplicates, then packs the smallest
/// textures into atlases, and last replaces the tiled textures that cover the least area by their mean color. Updates
/// the parts and UVs of `meshes`, in which no two parts may share a vertex. Returns the new index of each material.
std::vector<int> mergeMaterials(std::vector<MaterialPlan>& materials, std::span<studio::StudioMesh> meshes,
                                PortReport& report);

}  // namespace rigtailor::source
