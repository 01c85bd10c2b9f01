#pragma once

#include "core/base/Numbers.h"
#include "core/math/Transform.h"

#include <cmath>

namespace rigtailor::inline math {

/// Returns the right-handed rotation by `degrees` about the unit vector `axis`.
inline Quaternionf makeAxisRotation(float degrees, const Vector3f& axis) {
    return Quaternionf(Eigen::AngleAxisf(toRadians(degrees), axis));
}

/// Returns `rotation` or its negation, whichever is in the same hemisphere as `reference`.
inline Quaternionf alignHemisphere(const Quaternionf& rotation, const Quaternionf& reference) {
    return rotation.dot(reference) < 0 ? Quaternionf(Vector4f(-rotation.coeffs())) : rotation;
}

/// Returns the shortest-arc rotation between the unit vectors `from` and `to`. If their dot product is within `epsilon`
/// of -1, the result is 180 degrees about `hinge`, a unit vector perpendicular to them.
inline Eigen::Quaterniond computeShortestArc(const Eigen::Vector3d& from, const Eigen::Vector3d& to,
                                             const Eigen::Vector3d& hinge, double epsilon = 1e-8) {
    const double scalarPart = 1 + from.dot(to);
    const Eigen::Vector3d axis = scalarPart <= epsilon ? hinge : from.cross(to);
    return Eigen::Quaterniond(scalarPart <= epsilon ? 0 : scalarPart, axis.x(), axis.y(), axis.z()).normalized();
}

/// Returns the shortest-arc rotation in single precision, falling back to double precision near 180 degrees.
inline Quaternionf computeFastShortestArc(const Vector3f& from, const Vector3f& to) {
    const float lengthProduct = std::sqrt(from.squaredNorm() * to.squaredNorm());
    const float scalarPart = lengthProduct + from.dot(to);
    if (!(scalarPart > 0.05F * lengthProduct && lengthProduct > 1e-12F && lengthProduct < 1e12F)) {
        return computeShortestArc(from, to);
    }
    const float scale = 1 / std::sqrt(2 * lengthProduct * scalarPart);
    const Vector3f axis = scale * from.cross(to);
    return {scale * scalarPart, axis.x(), axis.y(), axis.z()};
}

/// Returns the signed angle from `from` to `to` about the unit vector `axis`, in radians in [-pi, pi].
inline float computeSignedAngle(const Vector3f& axis, const Vector3f& from, const Vector3f& to) {
    return std::atan2(from.cross(to).dot(axis), from.dot(to) - from.dot(axis) * to.dot(axis));
}

/// Returns the twist angle of `rotation` about the unit vector `axis`, in radians in [-pi, pi].
inline float computeTwistAngle(const Vector3f& axis, const Quaternionf& rotation) {
    return 2 * std::atan2(rotation.vec().dot(axis) * std::copysign(1.0F, rotation.w()), std::abs(rotation.w()));
}

/// Measures a bone's model-space rotation relative to a rest pose, independent of scale and reflection.
class RestBasis {
public:
    RestBasis() = default;
    explicit RestBasis(const Affine3f& modelFromRestBone) {
        const Eigen::Matrix3f axes = normalizeAxes(modelFromRestBone);
        m_restInverse = std::abs(axes.determinant()) > 1e-4F ? axes.inverse().eval() : Eigen::Matrix3f::Identity();
    }

    Quaternionf computeRotation(const Affine3f& modelFromBone) const {
        return Quaternionf(Eigen::Matrix3f(normalizeAxes(modelFromBone) * m_restInverse)).normalized();
    }

private:
    static Eigen::Matrix3f normalizeAxes(const Affine3f& transform) {
        Eigen::Matrix3f axes = transform.linear();
        for (int axis = 0; axis < 3; ++axis) {
            axes.col(axis).normalize();
        }
        return axes;
    }

    Eigen::Matrix3f m_restInverse = Eigen::Matrix3f::Identity();
};

}  // namespace rigtailor::inline math
