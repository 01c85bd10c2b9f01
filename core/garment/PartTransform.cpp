#include "core/garment/PartTransform.h"

#include "core/math/OptimalRotation.h"

namespace rigtailor::garment {

PartTransform fitPartTransform(std::span<const std::uint32_t> vertices, std::span<const float> weights,
                               std::span<const Vector3f> rest, std::span<const Vector3f> deformed) {
    using Eigen::Vector3d;
    // Summing relative to the first vertex takes one pass and preserves precision far from the origin.
    const Vector3d restOrigin = rest[vertices[0]].cast<double>();
    const Vector3d deformedOrigin = deformed[vertices[0]].cast<double>();
    double weightSum = 0;
    double restVariance = 0;
    double deformedVariance = 0;
    Vector3d restSum = Vector3d::Zero();
    Vector3d deformedSum = Vector3d::Zero();
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
    for (size_t index = 0; index < vertices.size(); ++index) {
        const double weight = weights[index];
        const Vector3d from = rest[vertices[index]].cast<double>() - restOrigin;
        const Vector3d to = deformed[vertices[index]].cast<double>() - deformedOrigin;
        const Vector3d weighted = weight * from;
        weightSum += weight;
        restSum += weighted;
        deformedSum += weight * to;
        restVariance += weighted.dot(from);
        deformedVariance += weight * to.squaredNorm();
        covariance.col(0) += to.x() * weighted;
        covariance.col(1) += to.y() * weighted;
        covariance.col(2) += to.z() * weighted;
    }
    restVariance -= restSum.squaredNorm() / weightSum;
    deformedVariance -= deformedSum.squaredNorm() / weightSum;
    covariance -= restSum * deformedSum.transpose() / weightSum;

    PartTransform transform{(restOrigin + restSum / weightSum).cast<float>(),
                            (deformedOrigin + deformedSum / weightSum).cast<float>()};
    constexpr double minVariance = 1e-12;
    if (std::min(restVariance, deformedVariance) > minVariance * weightSum) {
        transform.rotation = computeOptimalRotation(covariance).cast<float>();
        transform.scale = static_cast<float>(std::sqrt(deformedVariance / restVariance));
    }
    return transform;
}

}  // namespace rigtailor::garment
