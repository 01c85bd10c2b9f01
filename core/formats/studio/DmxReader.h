#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

bool hasDmxHeader(std::string_view bytes);

/// Parses binary encodings 1 to 5, or keyvalues2 text that is already decoded to UTF-8.
Result<StudioModel> parseDmx(std::string bytes, const fs::path& file, StudioDetail detail, ReadContext& context);

}  // namespace rigtailor::studio
