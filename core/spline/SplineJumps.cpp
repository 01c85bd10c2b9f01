#include "core/spline/SplineJumps.h"

#include "core/spline/SplineKeys.h"
#include "core/spline/SplineSolver.h"

namespace rigtailor::spline {
namespace {

constexpr double minJumpDegrees = 45;

struct SplineSnapshot {
    double frame = 0;
    std::vector<SplineFrame> joints;
};

double computeMaxRotationDelta(const SplineSnapshot& a, const SplineSnapshot& b) {
    double maxAngle = 0;
    for (size_t joint = 0; joint < a.joints.size(); ++joint) {
        maxAngle = std::max(maxAngle, a.joints[joint].rotation.angularDistance(b.joints[joint].rotation));
    }
    return toDegrees(maxAngle);
}

}  // namespace

void reportSplineJumps(const SplineRig& rig, const SplineAnimation& animation, Diagnostics& diagnostics) {
    const auto solveFrame = [&](double frame) {
        return SplineSnapshot{frame, solveSpline(rig, sampleSplinePose(animation, frame)).joints};
    };
    SplineSnapshot current = solveFrame(0);
    for (int frame = 1; frame <= getLastKeyFrame(animation); ++frame) {
        SplineSnapshot before = std::exchange(current, solveFrame(frame));
        SplineSnapshot after = current;
        // Bisect the interval: a fast continuous rotation shrinks with it, and a discontinuity does not.
        while (computeMaxRotationDelta(before, after) > minJumpDegrees) {
            if (after.frame - before.frame < 1.0 / 64) {
                diagnostics.push_back(makeWarning(
                    "spline.jump", {},
                    "Joints flip between frames {} and {}: the chain is folded flat, or coiled further than its IK "
                    "controls can follow. Reduce the bend in that pose, or add IK controls ('iks').",
                    frame - 1, frame));
                return;
            }
            SplineSnapshot middle = solveFrame((before.frame + after.frame) / 2);
            const bool isInFirstHalf = computeMaxRotationDelta(before, middle) > computeMaxRotationDelta(middle, after);
            (isInFirstHalf ? after : before) = std::move(middle);
        }
    }
}

}  // namespace rigtailor::spline
