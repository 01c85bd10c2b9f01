#pragma once

#include "core/operations/source/SimulateOperations.h"

#include <span>

namespace rigtailor::operations {

/// Parses `assignments` of the form NAME=VALUE. Each name must be one of `validNames`, ignoring case, and is returned
/// with that spelling. `noun`, such as "pose parameter", is used in errors.
Result<std::map<std::string, double>> parseAssignments(std::span<const std::string> assignments,
                                                       std::span<const std::string> validNames, std::string_view noun);

/// Returns null if `name` is empty.
Result<const source::HoldType*> resolveHoldType(std::string_view name);

/// Returns the motion that `arguments` select in `scene`. A clip from a file is stored in `fileClip`, which the result
/// points to, and sets `simulation.clipFile`.
Result<source::Motion> selectMotion(Simulation& simulation, const SimulateArguments& arguments,
                                    const source::GameScene& scene, studio::StudioClip& fileClip,
                                    ReadContext& readContext);

}  // namespace rigtailor::operations
