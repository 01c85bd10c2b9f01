#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mmd/MmdFile.h"
#include "core/formats/mmd/VmdFile.h"

namespace rigtailor::mmd {

/// Bakes `motion` with the constraints of `file`, and adds the clip to `model`, which was converted from `file`.
Status addVmdClip(Model& model, const MmdFile& file, const VmdFile& motion, ReadContext& context);

}  // namespace rigtailor::mmd
