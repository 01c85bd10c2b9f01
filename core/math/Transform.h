#pragma once

#include <Eigen/Geometry>

namespace rigtailor::inline math {

using Eigen::AlignedBox3f;
using Eigen::Isometry3d;
using Eigen::Matrix3d;
using Eigen::Quaterniond;
using Eigen::Quaternionf;
using Eigen::Vector2f;
using Eigen::Vector3d;
using Eigen::Vector3f;
using Eigen::Vector4f;

/// Model-space transforms are matrices, because a rotated child of a non-uniformly scaled parent is sheared.
using Eigen::Affine3f;

/// A bone's transform relative to its parent: scale first, then rotation, then translation.
struct Transform {
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f translation = Vector3f::Zero();
    Vector3f scale = Vector3f::Ones();

    Affine3f matrix() const;

    /// Decomposes `matrix`, discarding shear. A reflection becomes a negative X scale, a degenerate axis a zero scale.
    static Transform fromMatrix(const Affine3f& matrix);
};

/// Returns the component of `vector` that is perpendicular to the unit vector `axis`.
inline Vector3f projectOntoPlane(const Vector3f& vector, const Vector3f& axis) {
    return vector - axis * axis.dot(vector);
}

inline Vector3f projectToGround(const Vector3f& point) {
    return {point.x(), 0, point.z()};
}

/// Returns the shortest-arc rotation from `from` to `to`, or the identity if either is zero. Compiles faster than
/// Eigen's FromTwoVectors, which instantiates an SVD.
Quaternionf computeShortestArc(const Vector3f& from, const Vector3f& to);

}  // namespace rigtailor::inline math
