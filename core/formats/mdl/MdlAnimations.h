#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/MdlBones.h"
#include "core/formats/mdl/MdlLibrary.h"

namespace rigtailor::mdl {

/// These read one record. Errors are recorded in `mdl`.
MdlSequence readMdlSequence(RecordReader& mdl, FileOffset record, size_t animationCount);
MdlAnimationHeader readMdlAnimationHeader(RecordReader& mdl, FileOffset record);

/// Reads the sequences, animations and clips into `file`. An animation that cannot be decoded has no clip, and is
/// reported in a warning.
Status readMdlAnimations(RecordReader& mdl, const MdlBones& bones, MdlFile& file, ReadContext& context);

}  // namespace rigtailor::mdl
