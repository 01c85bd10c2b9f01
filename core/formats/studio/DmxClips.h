#pragma once

#include "core/formats/studio/DmxSkeleton.h"

namespace rigtailor::studio {

/// Returns each animation sampled at its frame rate over its duration, as studiomdl samples it.
Result<std::vector<StudioClip>> readDmxClips(const DmxDocument& document, const DmxSkeleton& skeleton);

}  // namespace rigtailor::studio
