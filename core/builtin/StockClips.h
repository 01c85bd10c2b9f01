#pragma once

#include "core/source/game/GameMetrics.h"

namespace rigtailor::builtin {

/// Creates procedural substitutes for the game's "idle", "walk", "crouch" and "aim" clips. They loop in place facing
/// +X, with the lower ankle at its bind height. `reference` needs ValveBiped names and axes; missing bones are skipped.
source::StockClips createBuiltInClips(const studio::StudioSkeleton& reference);

}  // namespace rigtailor::builtin
