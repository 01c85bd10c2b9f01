#pragma once

#include "core/spline/SplineSolver.h"

/// The steps of `solveSpline`, in order. Each reads the results of the previous steps from `solution`.
namespace rigtailor::spline {

/// Sets the FK controls and their curve.
void poseFkControls(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution);

/// Sets the IK controls, their curve and its end direction.
void poseIkControls(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution);

/// Sets the curve sample and the length scale of each link.
void sampleIkCurve(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution);

/// Sets the tweakers, and computes the final joints from the untweaked ones.
void poseTweakers(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution);

}  // namespace rigtailor::spline
