#pragma once

#include "core/model/Model.h"

namespace rigtailor::test {

/// Returns a posed rig with unique bone names and one or more roots; a skinned, a rigid and an unattached mesh; up to
/// ten influences per vertex; morphs; and a clip with every track type, whose keys may not span its duration.
Model generateRandomModel(unsigned seed);

}  // namespace rigtailor::test
