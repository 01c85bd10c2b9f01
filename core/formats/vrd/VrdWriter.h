#pragma once

#include "core/formats/vrd/HelperBone.h"

namespace rigtailor::vrd {

/// Returns the text of a `$proceduralbones` file. Each helper and control must have a parent in `bones`, and no name
/// may contain whitespace. Names are written without their prefix up to the first dot, as studiomdl requires.
std::string writeVrd(std::span<const HelperBone> helpers, const studio::StudioSkeleton& bones);

}  // namespace rigtailor::vrd
