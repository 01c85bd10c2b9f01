#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

/// Returns whether the decoded `text` starts with an SMD header.
bool hasSmdHeader(std::string_view text);

/// Parses the decoded `text`. The stem of `file` names the mesh and the clip. Fails with "smd.truncated" on early end.
Result<StudioModel> parseSmd(std::string_view text, const fs::path& file, StudioDetail detail, ReadContext& context);

}  // namespace rigtailor::studio
