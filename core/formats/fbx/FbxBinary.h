#pragma once

#include "core/base/JobControl.h"
#include "core/formats/fbx/FbxRecord.h"

namespace rigtailor::fbx {

bool isBinaryFbx(std::string_view bytes);

/// Parses the records of a little-endian or big-endian file. The result refers to `bytes`.
Result<FbxTree> parseBinaryFbx(std::string_view bytes, const SourceLocation& location, const JobControl& job);

}  // namespace rigtailor::fbx
