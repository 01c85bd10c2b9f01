#pragma once

#include "core/source/port/PortMeshes.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

inline constexpr size_t maxTrianglesWithoutLods = 20'000;

/// Adds two simplified levels to `meshes`, unless it has levels or at most `maxTrianglesWithoutLods` visible triangles.
/// A level that would save less than a tenth of the triangles is omitted.
Status addSimplifiedLods(PortMeshes& meshes, const PortSkeleton& skeleton, double height, PortReport& report);

}  // namespace rigtailor::source
