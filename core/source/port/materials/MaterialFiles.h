#pragma once

#include "core/source/port/materials/MaterialPlan.h"
#include "core/source/port/materials/PortMaterials.h"

namespace rigtailor::source {

/// Encodes the textures of `plans`, whose names must be final, and returns the `materials` and `files` of the result.
/// Equal textures share one file. Adds a sentence to `decodeErrors` for each image that cannot be decoded.
Result<PortMaterials> planMaterialFiles(std::span<const MaterialPlan> plans, const PortMaterialRequest& request,
                                        std::vector<std::string>& decodeErrors, const JobControl& job);

}  // namespace rigtailor::source
