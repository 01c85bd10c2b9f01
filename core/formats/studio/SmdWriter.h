#pragma once

#include "core/base/Result.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

/// Returns SMD text with six decimals and unmodified names: the frames of `clip`, or if it is null, the bind pose at
/// `time 0` and every mesh's triangles. Fails with "smd.bad-name" for a name that would not round-trip.
Result<std::string> writeSmd(const StudioModel& model, const StudioClip* clip = nullptr);

/// Both functions replace the characters of `name` that are invalid in SMD; a valid `name` is unchanged.
std::string toSmdBoneName(std::string_view name);
std::string toSmdMaterialName(std::string_view name);

}  // namespace rigtailor::studio
