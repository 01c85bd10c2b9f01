#pragma once

#include "core/base/Numbers.h"
#include "core/spline/SplineSolver.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

/// Returns a chain "Bone0", "Bone1", ... with joints at `points`.
inline Skeleton createPointChain(const std::vector<Vector3d>& points) {
    Skeleton skeleton;
    for (size_t index = 0; index < points.size(); ++index) {
        const Vector3d step = index == 0 ? points[0] : Vector3d(points[index] - points[index - 1]);
        skeleton.add({"Bone" + std::to_string(index), skeleton.size() - 1}, {.translation = step.cast<float>()});
    }
    return skeleton;
}

/// Builds a rig over all bones of `skeleton`. If it is null, the default is a 1 m chain along Y.
inline spline::SplineRig createTestRig(spline::SplineOptions options, const Skeleton* skeleton = nullptr) {
    if (skeleton && options.chain.empty()) {
        options.chain = {skeleton->bones.front().name, skeleton->bones.back().name};
    }
    Diagnostics diagnostics;
    return unwrap(spline::buildSplineRig(options, skeleton, {}, diagnostics));
}

/// Returns the twist from `from` to `to` about the aim axis Y, in degrees, after removing the swing.
inline double measureRoll(const Quaterniond& from, const Quaterniond& to) {
    const Quaterniond swung = spline::applySwing(from, {}, to * Vector3d::UnitY());
    return toDegrees(computeNearestTwistAngle(swung.conjugate() * to, Vector3d::UnitY(), 0));
}

}  // namespace rigtailor::test
