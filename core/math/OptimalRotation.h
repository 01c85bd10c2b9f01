#pragma once

#include <Eigen/Core>

namespace rigtailor::inline math {

/// Returns the proper rotation R that maximizes the sum of to . (R from) (Horn 1987). `crossCovariance` is the sum of
/// from * to^T over centered pairs. Ties, as for collinear points, yield the smallest rotation.
Eigen::Matrix3d computeOptimalRotation(const Eigen::Matrix3d& crossCovariance);

}  // namespace rigtailor::inline math
