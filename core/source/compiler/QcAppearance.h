#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/ModelAppearance.h"

namespace rigtailor::source {

/// Returns what studiomdl would compile from the QC at `path` for `lod`, or for the last LOD if there are fewer. An
/// invalid skin table, eyeball, flex rule or collision model is skipped with a warning.
Result<mdl::ModelAppearance> readQcAppearance(const fs::path& path, size_t lod, ReadContext& context);

}  // namespace rigtailor::source
