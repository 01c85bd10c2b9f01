#pragma once

#include "core/pose/PoseStack.h"

namespace rigtailor::pose {

/// Returns a "pose.no-effect" warning for each valid setting of `stack` that has no effect.
Diagnostics findUnusedSettings(const PoseStack& stack);

}  // namespace rigtailor::pose
