#pragma once

#include "core/formats/mdl/ModelAppearance.h"

namespace rigtailor::source {

/// Returns the morph weights that the controller `values` give, indexed by mesh and flex.
std::vector<std::vector<float>> computeFlexWeights(const mdl::ModelAppearance& appearance,
                                                   const mdl::FlexValues& values);

/// Returns the axes of the gaze of `eyeball` in its bone's space: right, up and forward. The controllers `eyes_updown`
/// and `eyes_rightleft` turn it down and to the left, in degrees.
Matrix3d computeGazeAxes(const mdl::Eyeball& eyeball, const mdl::FlexRules& rules, const mdl::FlexValues& values);

}  // namespace rigtailor::source
