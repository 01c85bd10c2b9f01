#pragma once

#include "core/formats/studio/DmxFlexes.h"
#include "core/formats/studio/MeshWelder.h"

namespace rigtailor::studio {

/// Returns the polygons of `shape`, triangulated, in model space.
Result<StudioMesh> readDmxMesh(const DmxDocument& document, const DmxSkeleton& skeleton, const DmxShape& shape,
                               MaterialNames& materials, DmxFlexes& flexes, Diagnostics& diagnostics);

}  // namespace rigtailor::studio
