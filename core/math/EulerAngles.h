#pragma once

#include "core/math/Transform.h"

#include <Eigen/Geometry>

#include <array>

namespace rigtailor::inline math {

/// Axis indices (0 is X), in the order in which their rotations are applied.
using AxisOrder = std::array<int, 3>;

Quaterniond eulerToQuaternion(const Vector3d& degrees, const AxisOrder& order);

/// Returns the Euler angles of `rotation` in degrees that are nearest to `reference`, to keep keys continuous.
Vector3d quaternionToEuler(const Quaterniond& rotation, const AxisOrder& order, const Vector3d& reference);

/// Uses the SMD and MDL convention: radians about X, Y and Z, applied in that order. Unlike `quaternionToEuler`, the
/// inverse is exact near gimbal lock.
Eigen::Matrix3d eulerToRotation(const Vector3d& radians);
Vector3d rotationToEuler(const Eigen::Matrix3d& rotation);

/// Returns the twist of `rotation` about the unit vector `axis`, in radians within pi of `reference`. The twist is
/// undefined if `rotation` reverses `axis`, so near that singularity the result blends to `reference`.
double computeNearestTwistAngle(const Quaterniond& rotation, const Vector3d& axis, double reference);

}  // namespace rigtailor::inline math
