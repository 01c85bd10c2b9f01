#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/MdlFile.h"
#include "core/formats/mdl/ModelAppearance.h"

namespace rigtailor::mdl {

/// Reads a compiled model of version 44 to 49, with its sibling VVD, VTX and ANI files. Meshes require the VVD and VTX.
/// Included models are listed but not loaded.
Result<MdlFile> readMdl(const fs::path& path, ReadContext& context);

/// Reads the meshes of `lod`, or of the last LOD if there are fewer, with the skins, flex rules and eyeballs. The
/// collision model is in the PHY file, which is not read.
Result<ModelAppearance> readMdlAppearance(const fs::path& path, size_t lod, ReadContext& context);

}  // namespace rigtailor::mdl
