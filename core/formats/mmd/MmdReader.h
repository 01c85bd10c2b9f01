#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

/// MikuMikuDance's formats: PMX and PMD models, and VMD motions.
namespace rigtailor::mmd {

bool hasPmxHeader(std::string_view header);
bool hasPmdHeader(std::string_view header);
bool hasVmdHeader(std::string_view header);

/// Reads a PMX 2.0, PMX 2.1 or PMD file, detected by content.
Result<Model> readMmdModel(const fs::path& path, ReadContext& context);

/// Returns the model `context.skeletonFile` with the motion `path` as its clip. IK and append constraints are baked at
/// 30 fps; physics is not simulated.
Result<Model> readVmd(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::mmd
