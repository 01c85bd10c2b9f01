#pragma once

#include "core/base/FilePlan.h"
#include "core/model/Model.h"

namespace rigtailor::builtin {

/// Builds a tall T-pose mannequin with clips "stroll" (root motion), "walk" (in place), "idle", "crouch" and "throw".
Model buildSampleSource();

/// Builds a stocky A-pose mannequin without clips, with different bone names and axes, a shorter spine and twist bones.
Model buildSampleTarget();

/// Plans the source as `tall.glb` and the target as `stocky.glb`, in that order.
Result<FilePlan> planRetargetSample(const fs::path& directory);

}  // namespace rigtailor::builtin
