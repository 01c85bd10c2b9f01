#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

namespace rigtailor::bvh {

bool hasBvhHeader(std::string_view text);

/// Returns the skeleton and, if the file has frames, one clip named after the file.
Result<Model> readBvh(std::string_view text, const fs::path& path, ReadContext& context);

}  // namespace rigtailor::bvh
