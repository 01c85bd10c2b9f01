#pragma once

#include "core/base/JobControl.h"
#include "core/formats/studio/MeshWelder.h"
#include "core/formats/studio/SmdSkeleton.h"

namespace rigtailor::studio {

/// Reads a `triangles` block, from the line after its keyword, into `welder`.
Status readSmdTriangles(SmdLines& lines, const SmdNodes& nodes, MaterialNames& materials, MeshWelder& welder,
                        const JobControl& job);

}  // namespace rigtailor::studio
