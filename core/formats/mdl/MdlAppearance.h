#pragma once

#include "core/formats/mdl/ModelAppearance.h"
#include "core/formats/mdl/RecordReader.h"

namespace rigtailor::mdl {

/// Reads the flex names, controllers and rules. Errors are recorded in `mdl`.
FlexRules readMdlFlexRules(RecordReader& mdl);

/// Reads `appearance.skins` and `appearance.eyeballs`, given the other members. Errors are recorded in `mdl`.
void readMdlSkinsAndEyeballs(RecordReader& mdl, ModelAppearance& appearance);

}  // namespace rigtailor::mdl
