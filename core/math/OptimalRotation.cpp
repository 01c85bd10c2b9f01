#include "core/math/OptimalRotation.h"

#include <Eigen/Eigenvalues>

namespace rigtailor::inline math {

Eigen::Matrix3d computeOptimalRotation(const Eigen::Matrix3d& crossCovariance) {
    const double norm = crossCovariance.norm();
    if (!std::isnormal(norm)) {
        return Eigen::Matrix3d::Identity();
    }
    const Eigen::Matrix3d covariance = crossCovariance / norm;
    const Eigen::Vector3d skew(covariance(1, 2) - covariance(2, 1), covariance(2, 0) - covariance(0, 2),
                               covariance(0, 1) - covariance(1, 0));
    Eigen::Matrix4d hornMatrix;
    // The bias toward the identity breaks ties and exceeds the rounding error of float positions.
    hornMatrix(0, 0) = covariance.trace() + 1e-6;
    hornMatrix.block<3, 1>(1, 0) = skew;
    hornMatrix.block<1, 3>(0, 1) = skew.transpose();
    hornMatrix.block<3, 3>(1, 1) =
        covariance + covariance.transpose() - covariance.trace() * Eigen::Matrix3d::Identity();
    const Eigen::Vector4d eigenvector =
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix4d>(hornMatrix).eigenvectors().col(3);
    return Eigen::Quaterniond(eigenvector[0], eigenvector[1], eigenvector[2], eigenvector[3])
        .normalized()
        .toRotationMatrix();
}

}  // namespace rigtailor::inline math
