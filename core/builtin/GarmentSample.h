#pragma once

#include "core/base/FilePlan.h"

namespace rigtailor::builtin {

/// Plans `mannequin.glb` (T-pose; morphs "heavy" and "child"; clips "crouch", "walk" and "throw"), followed by the
/// unskinned `outfit.glb` (cloth "shirt"; rigid "knee pad" and "helmet").
Result<FilePlan> planGarmentSample(const fs::path& directory);

}  // namespace rigtailor::builtin
