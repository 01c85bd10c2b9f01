#include "core/math/Transform.h"

#include "core/math/RotationMath.h"

namespace rigtailor::inline math {

Affine3f Transform::matrix() const {
    Affine3f result = Affine3f::Identity();
    result.linear() = rotation.toRotationMatrix() * scale.asDiagonal();
    result.translation() = translation;
    return result;
}

Transform Transform::fromMatrix(const Affine3f& matrix) {
    Eigen::Matrix3d axes = matrix.linear().cast<double>();
    Eigen::Vector3d lengths = axes.colwise().norm();
    if (axes.determinant() < 0) {
        lengths.x() = -lengths.x();
        axes.col(0) = -axes.col(0);
    }
    // Build the basis from the longest axis, because another axis may be degenerate.
    int first = 0;
    lengths.cwiseAbs().maxCoeff(&first);
    const int second = (first + 1) % 3;
    const int third = (first + 2) % 3;
    Eigen::Matrix3d frame = Eigen::Matrix3d::Identity();
    if (lengths[first] != 0) {
        frame.col(first) = axes.col(first).normalized();
        Eigen::Vector3d orthogonal = axes.col(second) - frame.col(first) * frame.col(first).dot(axes.col(second));
        if (orthogonal.norm() <= 1e-9 * std::abs(lengths[first])) {
            orthogonal = axes.col(third).cross(frame.col(first));
        }
        frame.col(second) = orthogonal.norm() > 0 ? orthogonal.normalized() : frame.col(first).unitOrthogonal();
        frame.col(third) = frame.col(first).cross(frame.col(second));
    }
    return {Eigen::Quaterniond(frame).normalized().cast<float>(), matrix.translation(), lengths.cast<float>()};
}

Quaternionf computeShortestArc(const Vector3f& from, const Vector3f& to) {
    const Eigen::Vector3d start = from.cast<double>().normalized();
    const Eigen::Vector3d end = to.cast<double>().normalized();
    if (start.isZero() || end.isZero()) {
        return Quaternionf::Identity();
    }
    return computeShortestArc(start, end, start.unitOrthogonal(), 1e-14).cast<float>();
}

}  // namespace rigtailor::inline math
