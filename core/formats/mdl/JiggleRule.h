#pragma once

#include "core/formats/studio/StudioModel.h"

#include <array>

namespace rigtailor::mdl {

/// The range of a jiggle bone's yaw or pitch in radians, or of its base's offset along one axis in Source units.
struct JiggleRange {
    double min = -100;
    double max = 100;
    double friction = 0;
    double bounce = 0;  ///< Unused for the base.
};

/// Every parameter of a `$jigglebone`, with studiomdl's defaults.
struct JiggleRule : studio::StudioJiggleBone {
    bool keepsLength = true;  ///< False for `allow_length_flex`.
    double alongStiffness = 100;
    double alongDamping = 0;
    std::array<bool, 2> hasTipRange{};     ///< For yaw and pitch.
    std::array<JiggleRange, 2> tipRanges;  ///< For yaw and pitch.

    bool hasBaseSpring = false;
    double baseMass = 0;
    double baseStiffness = 100;
    double baseDamping = 0;
    std::array<JiggleRange, 3> baseRanges;  ///< Along the bone's X (left), Y (up) and Z (forward) axes.

    /// Whether the rule has `is_boing`, which scales the bone.
    bool isBoing() const { return hasBaseMotion && !hasBaseSpring; }
};

}  // namespace rigtailor::mdl
