#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mmd/MmdFile.h"

namespace rigtailor::mmd {

/// Converts `file`, which has passed `validateAndSortBones`, and loads its textures. Bone indices are preserved.
Result<Model> convertMmdFile(const MmdFile& file, ReadContext& context);

/// The steps of `convertMmdFile`. Each requires the skeleton of `model`.
void addMmdMaterials(Model& model, const MmdFile& file, ReadContext& context);
Status addMmdMeshes(Model& model, const MmdFile& file);
void addMmdSprings(Model& model, const MmdFile& file);

}  // namespace rigtailor::mmd
