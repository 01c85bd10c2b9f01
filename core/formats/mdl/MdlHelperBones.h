#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/formats/mdl/RecordReader.h"

namespace rigtailor::mdl {

/// Reads `file.helperBones`, `file.otherProceduralBones` and the jiggle bones, given `file.model.bones`. Errors
/// are recorded in `mdl`.
void readMdlHelperBones(RecordReader& mdl, MdlFile& file);

}  // namespace rigtailor::mdl
