#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/MdlBones.h"
#include "core/formats/mdl/ModelAppearance.h"

namespace rigtailor::mdl {

/// Reads the model's materials, material directories and body groups, and the meshes of `lod` with their flex stages
/// from the sibling VVD and VTX files. If either file is missing, adds a warning and reads no meshes.
Status readMdlMeshes(RecordReader& mdl, const MdlBones& bones, size_t lod, ModelAppearance& appearance,
                     ReadContext& context);

}  // namespace rigtailor::mdl
