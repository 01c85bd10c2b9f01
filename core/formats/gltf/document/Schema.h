#pragma once

#include "core/base/Result.h"

#include <nlohmann/json_fwd.hpp>

namespace rigtailor::gltf {

/// Validates the version and the type of each field that the reader uses. An index must be in range, or -1 if it is
/// optional. Integral values such as 1.0 are converted to integers.
Status checkSchema(nlohmann::json& root, const SourceLocation& location);

}  // namespace rigtailor::gltf
