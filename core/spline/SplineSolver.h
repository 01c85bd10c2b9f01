#pragma once

#include "core/spline/ArcLengthTable.h"
#include "core/spline/ChordSampler.h"
#include "core/spline/SplineRig.h"

namespace rigtailor::spline {

struct PosedControl {
    SplineFrame root;   ///< The frame inherited from the rig, before the control's pose.
    SplineFrame frame;  ///< The frame after the control's pose.
    double roll = 0;    ///< Cumulative roll about the chain, including its parents', in radians; not wrapped.
};

/// A skin joint's point on the IK curve, and the scale and rotation of its chord relative to rest.
struct CurveLink {
    CurveSample sample;
    double lengthScale = 1;
    Quaterniond rotation = Quaterniond::Identity();
};

/// A posed rig, in model space.
struct SplineSolution {
    ControlLists<PosedControl> controls;
    BSpline fkCurve;
    BSpline ikCurve;
    Vector3d endDirection = Vector3d::UnitY();  ///< The end tangent of the IK curve.
    double stretch = 0;
    double squash = 0;
    std::vector<SplineFrame> untweakedJoints;
    std::vector<SplineFrame> joints;  ///< The length scale is on the aim axis, and the cross scale on the other two.

    /// Scratch buffers.
    ArcLengthTable arcLengths;
    ChordSampler sampler;
    std::vector<CurveLink> links;
    std::vector<double> ikRolls;
};

/// Returns a bone's scale under stretch and `squash`: `lengthScale` on `aimAxis`, and the cross scale on the others.
Vector3d computeStretchScale(double lengthScale, double squash, int aimAxis);

/// Solves `rig` for `pose` into `solution`. Stateless; does not allocate if `solution` was last used for `rig`.
void solveSpline(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution);
SplineSolution solveSpline(const SplineRig& rig, const SplinePose& pose);

}  // namespace rigtailor::spline
