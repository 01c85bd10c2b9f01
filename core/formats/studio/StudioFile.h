#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

/// Reads an SMD or DMX, detected by content, then by extension. Values are not scaled or rotated, and weights are not
/// normalized. Every vertex has at least one influence, and every weight is positive. An SMD with several frames or no
/// triangles has one clip, named after the file. A DMX has one clip per animation, and its `bones` may differ from
/// every clip's pose: for an animation, use `clips[0].frames`.
Result<StudioModel> readStudioFile(const fs::path& path, StudioDetail detail, ReadContext& context);

}  // namespace rigtailor::studio
