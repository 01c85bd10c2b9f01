#include "core/animation/LimbSolver.h"

#include "core/math/RotationMath.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::animation {
namespace {

/// The length tolerance, as a fraction of the limb length.
constexpr float relativeEpsilon = 1e-5F;

/// The cosine and sine of half an angle, times any positive factor; zero is the identity. Quaternions are built from
/// these, so that the solver needs no trigonometric functions.
using HalfAngle = Vector2f;

/// Returns the half angle from `from` to `to`, which must both be perpendicular to the unit vector `axis`.
inline HalfAngle computeHalfAngle(const Vector3f& axis, const Vector3f& from, const Vector3f& to) {
    const float cosine = from.dot(to);
    const float sine = from.cross(to).dot(axis);
    const float radius = std::sqrt(cosine * cosine + sine * sine);
    if (radius == 0) {
        return {1, 0};
    }
    // Each formula is numerically stable on one half of the circle.
    return cosine >= 0 ? HalfAngle(radius + cosine, sine)
                       : HalfAngle(std::abs(sine), std::copysign(radius - cosine, sine));
}

inline Quaternionf halfAngleToQuaternion(const Vector3f& axis, const HalfAngle& half) {
    const float size = half.norm();
    if (size == 0) {
        return Quaternionf::Identity();
    }
    const Vector3f imaginary = axis * (half.y() / size);
    return {half.x() / size, imaginary.x(), imaginary.y(), imaginary.z()};
}

/// Returns the bend axis of the middle joint. `upper` and `lower` must be nonzero.
inline Vector3f computeBendAxis(const Vector3f& upper, const Vector3f& lower, const Vector3f& hinge) {
    constexpr float minSineSquared = 1e-8F;
    if (hinge.cross(upper).squaredNorm() > minSineSquared * hinge.squaredNorm() * upper.squaredNorm()) {
        return hinge.normalized();
    }
    const Vector3f current = upper.normalized().cross(lower.normalized());
    return current.squaredNorm() > minSineSquared ? Vector3f(current.normalized()) : Vector3f(upper.unitOrthogonal());
}

float applySoftLimit(float requested, float softLimit, float length) {
    const float slack = length - softLimit;
    if (requested <= softLimit || slack <= 0) {
        return std::min(requested, length);
    }
    return length - slack * std::exp((softLimit - requested) / slack);
}

/// Returns the rotation of `lower` about `axis` that brings the root-to-tip distance closest to `reach`.
inline Quaternionf computeBendRotation(const Vector3f& upper, const Vector3f& lower, const Vector3f& axis,
                                       float reach) {
    const auto computeTriangleLeg = [](float a, float b) { return std::sqrt(std::max((a - b) * (a + b), 0.0F)); };
    const Vector3f planarUpper = projectOntoPlane(upper, axis);
    const Vector3f planarLower = projectOntoPlane(lower, axis);
    const float upperRadius = planarUpper.norm();
    const float lowerRadius = planarLower.norm();
    const float planarReach = computeTriangleLeg(reach, (upper + lower).dot(axis));
    // The half-angle form of the law of cosines keeps its precision when the limb is straight or folded.
    const HalfAngle goal(computeTriangleLeg(planarReach, upperRadius - lowerRadius),
                         computeTriangleLeg(upperRadius + lowerRadius, planarReach));
    const HalfAngle current = computeHalfAngle(axis, planarUpper, planarLower);
    return halfAngleToQuaternion(axis, {goal.dot(current), goal.y() * current.x() - goal.x() * current.y()});
}

}  // namespace

[[gnu::flatten]] LimbSolution solveLimb(const LimbPose& limb, const LimbGoal& goal) {
    const Vector3f upper = limb.middleInModel - limb.rootInModel;
    const Vector3f lower = limb.tipInModel - limb.middleInModel;
    const Vector3f toGoal = goal.tipInModel - limb.rootInModel;
    const float upperLength = upper.norm();
    const float lowerLength = lower.norm();
    const float distance = toGoal.norm();
    const float length = upperLength + lowerLength;
    const float epsilon = relativeEpsilon * length;
    if (!toGoal.allFinite()) {
        return {.middleInModel = limb.middleInModel, .tipInModel = limb.tipInModel, .positionError = INFINITY};
    }
    Vector3f hinge = Vector3f::Zero();
    Quaternionf bend = Quaternionf::Identity();
    if (upperLength > epsilon && lowerLength > epsilon) {
        const float softLimit = std::max(goal.softLimit * length, (upper + lower).norm());
        hinge = computeBendAxis(upper, lower, limb.hingeInModel);
        bend = computeBendRotation(upper, lower, hinge, applySoftLimit(distance, softLimit, length));
    }
    const Vector3f bentLower = bend * lower;
    auto swing = distance > epsilon ? computeFastShortestArc(upper + bentLower, toGoal) : Quaternionf::Identity();
    if (distance > epsilon && goal.poleInModel) {
        const Vector3f aim = toGoal / distance;
        // A straight limb has no pole direction, so `hinge` contributes; otherwise the roll is unstable at full reach.
        const Vector3f current = projectOntoPlane(swing * (upper + 0.1F * (upper + bentLower).cross(hinge)), aim);
        const Vector3f requested = projectOntoPlane(*goal.poleInModel - limb.rootInModel, aim);
        if (std::min(current.squaredNorm(), requested.squaredNorm()) > 100 * epsilon * epsilon) {
            swing = halfAngleToQuaternion(aim, computeHalfAngle(aim, current, requested)) * swing;
        }
    }
    LimbSolution solution{swing, swing * bend};
    solution.middleInModel = limb.rootInModel + swing * upper;
    solution.tipInModel = solution.middleInModel + swing * bentLower;
    solution.positionError = (solution.tipInModel - goal.tipInModel).norm();
    return solution;
}

}  // namespace rigtailor::animation
