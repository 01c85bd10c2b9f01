#pragma once

#include "core/base/Result.h"
#include "core/model/Model.h"

#include <string_view>

namespace rigtailor::operations {

/// Returns the index of the clip that matches `nameOrIndex` (zero-based). The error lists the available clips.
Result<size_t> findClip(const Model& model, std::string_view nameOrIndex);

}  // namespace rigtailor::operations
