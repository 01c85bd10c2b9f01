#pragma once

#include "core/base/JobControl.h"
#include "core/formats/fbx/FbxRecord.h"

namespace rigtailor::fbx {

/// Parses the records of `text`, to which the result refers. Embedded files are decoded to their binary form.
Result<FbxTree> parseAsciiFbx(std::string_view text, const SourceLocation& location, const JobControl& job);

}  // namespace rigtailor::fbx
