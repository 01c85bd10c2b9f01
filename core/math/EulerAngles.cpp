#include "core/math/EulerAngles.h"

#include "core/base/Numbers.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rigtailor::inline math {

Quaterniond eulerToQuaternion(const Vector3d& degrees, const AxisOrder& order) {
    Quaterniond rotation = Quaterniond::Identity();
    for (const int axis : order) {
        if (degrees[axis] != 0) {
            rotation = Quaterniond(Eigen::AngleAxisd(toRadians(degrees[axis]), Vector3d::Unit(axis))) * rotation;
        }
    }
    return rotation;
}

Vector3d quaternionToEuler(const Quaterniond& rotation, const AxisOrder& order, const Vector3d& reference) {
    const auto [first, second, third] = order;
    const Eigen::Matrix3d matrix = rotation.toRotationMatrix();
    const double parity = second == (first + 1) % 3 ? 1 : -1;
    const double cosine = std::hypot(matrix(third, second), matrix(third, third));
    Vector3d solution = Vector3d::Zero();
    solution[second] = toDegrees(std::atan2(-parity * matrix(third, first), cosine));
    // In gimbal lock, the first axis keeps its reference angle and the third takes the remainder.
    solution[first] =
        cosine > 1e-4 ? toDegrees(std::atan2(parity * matrix(third, second), matrix(third, third))) : reference[first];
    solution[third] = toDegrees(
        computeNearestTwistAngle(rotation * eulerToQuaternion(solution, order).conjugate(), Vector3d::Unit(third), 0));
    Vector3d alternative = solution + Vector3d::Constant(180);
    alternative[second] = 180 - solution[second];
    const auto computeAngleDelta = [&](const Vector3d& angles) -> Vector3d {
        return (angles - reference).unaryExpr([](double delta) { return std::remainder(delta, 360.0); });
    };
    return reference + (computeAngleDelta(solution).norm() <= computeAngleDelta(alternative).norm()
                            ? computeAngleDelta(solution)
                            : computeAngleDelta(alternative));
}

Eigen::Matrix3d eulerToRotation(const Vector3d& radians) {
    using Eigen::AngleAxisd;
    return (AngleAxisd(radians.z(), Vector3d::UnitZ()) * AngleAxisd(radians.y(), Vector3d::UnitY()) *
            AngleAxisd(radians.x(), Vector3d::UnitX()))
        .toRotationMatrix();
}

Vector3d rotationToEuler(const Eigen::Matrix3d& rotation) {
    const double cosineOfY = std::hypot(rotation(0, 0), rotation(1, 0));
    const double angleY = std::atan2(-rotation(2, 0), cosineOfY);
    // Near gimbal lock the Z angle is ill-conditioned. Deriving X from the computed Z keeps the rotation exact.
    const double angleZ = cosineOfY < 1e-9 ? 0.0 : std::atan2(rotation(1, 0), rotation(0, 0));
    const double sine = std::sin(angleZ);
    const double cosine = std::cos(angleZ);
    const double angleX =
        std::atan2(sine * rotation(0, 2) - cosine * rotation(1, 2), cosine * rotation(1, 1) - sine * rotation(0, 1));
    return {angleX, angleY, angleZ};
}

double computeNearestTwistAngle(const Quaterniond& rotation, const Vector3d& axis, double reference) {
    const double sine = rotation.vec().dot(axis);
    const double confidence = std::min(1.0, (sine * sine + rotation.w() * rotation.w()) * 25);
    return reference +
           confidence * std::remainder(2 * std::atan2(sine, rotation.w()) - reference, 2 * std::numbers::pi);
}

}  // namespace rigtailor::inline math
