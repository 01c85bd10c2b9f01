#pragma once

#include "core/base/ReadContext.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

bool hasFbxHeader(std::string_view content);

/// Parses `content`, a binary FBX file or decoded ASCII FBX, and applies the Unity .meta file beside `path`. Assimp 5.2
/// is not used, because it discards geometric transforms and the animation of nodes with pivots, and merges nodes with
/// the same name.
Result<Model> readFbx(std::string_view content, const fs::path& path, ReadContext& context);

}  // namespace rigtailor::fbx
