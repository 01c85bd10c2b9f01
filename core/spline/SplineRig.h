#pragma once

#include "core/math/SegmentParameter.h"
#include "core/spline/BSpline.h"
#include "core/spline/ChainTemplate.h"

namespace rigtailor::spline {

struct RestFkControl {
    SplineFrame frame;
    ChainHeading heading;    ///< Points toward the next control.
    double arcFraction = 0;  ///< Normalized arc length of the nearest point on the FK curve.
};

struct RestIkControl {
    SplineFrame frame;
    ChainHeading heading;           ///< Tangent to the FK curve.
    double parameter = 0;           ///< The parameter on the FK curve.
    double arcFraction = 0;         ///< Normalized arc length on the FK curve.
    size_t parentControlIndex = 0;  ///< Index of the parent FK control.
    size_t joint = 0;               ///< The skin joint whose segment contains the control.
    /// Below this distance to the next control, both controls' tangents are shortened to prevent overlap.
    double minTangentDistance = 0;
    /// Added to the FK curve's velocity. Nonzero only at a cusp, where the velocity has no direction.
    Vector3d velocityBias = Vector3d::Zero();
};

struct RestJoint {
    SplineFrame frame;
    ChainHeading heading;  ///< Points toward the next joint; the last is tangent to the FK curve.
    double length = 0;     ///< Distance to the next joint.
    SegmentParameter fkSegment;
    SegmentParameter ikSegment;

    double chord = 0;                    ///< Chord length on the IK curve to the next joint's sample.
    double stride = 0;                   ///< The chord's interval, measured as a `ChordSampler` stride.
    ChainHeading chordHeading;           ///< The chord's heading, with a parallel-transported up vector.
    Vector3d offset = Vector3d::Zero();  ///< Offset from the IK curve sample to the joint.
};

/// A rig at rest, in model space: all data that is independent of the pose.
struct SplineRig {
    SplineOptions options;
    ChainTemplate chain;
    BSpline fkCurve;
    BSpline ikCurve;
    double length = 0;       ///< Arc length of the FK curve.
    double maxFitError = 0;  ///< Maximum distance from the FK curve to the IK curve.
    std::vector<RestFkControl> fk;
    std::vector<RestIkControl> ik;
    std::vector<RestJoint> joints;
    std::vector<double> jointArcFractions;  ///< Normalized arc lengths on the FK curve.
    std::vector<double> jointParameters;    ///< Parameters on the IK curve.

    size_t getControlCount(ControlKind kind) const;
    std::string getControlName(ControlKind kind, size_t index) const;
    std::string getJointName(size_t index) const;
};

/// Builds a rig from `options`; `skeleton` is null if there is no model. Adds warnings to `diagnostics` for an
/// inaccurate IK fit ("spline.coarse") and for axes that do not match the chain.
Result<SplineRig> buildSplineRig(const SplineOptions& options, const Skeleton* skeleton, const SourceLocation& location,
                                 Diagnostics& diagnostics);

/// A rig with the settings that it was built from, and their animation.
struct AnimatedSpline {
    SplineSettings settings;
    SplineAnimation animation;
    SplineRig rig;
};

/// Validates `settings`, except for the control indices of their poses, and calls `buildSplineRig`.
Result<AnimatedSpline> buildAnimatedSpline(SplineSettings settings, const Skeleton* skeleton,
                                           const SourceLocation& location, Diagnostics& diagnostics);

/// Fails if `animation` poses a control that does not exist in `rig`.
Status checkControlIndices(const SplineRig& rig, const SplineAnimation& animation, const SourceLocation& location);

/// Moves the pose of the last of `oldCount` IK controls to the last IK control of `rig`. Returns whether the pose of an
/// inner control was discarded.
bool remapTipPoses(const SplineRig& rig, size_t oldCount, SplineAnimation& animation);

/// Removes the poses of controls that do not exist in `rig`, and returns whether there were any.
bool removeMissingControls(const SplineRig& rig, SplineAnimation& animation);

}  // namespace rigtailor::spline
