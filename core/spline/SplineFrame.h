#pragma once

#include "core/math/RotationMath.h"
#include "core/math/Transform.h"
#include "core/spline/SplineSettings.h"

namespace rigtailor::spline {

/// A control or a joint in model space. The scale is along its local axes, and is never inherited as shear.
struct SplineFrame {
    Vector3d position = Vector3d::Zero();
    Quaterniond rotation = Quaterniond::Identity();
    Vector3d scale = Vector3d::Ones();

    Affine3f toRigidMatrix() const;
    Affine3f toMatrix() const;

    /// Returns the transform relative to `parent`, ignoring both scales.
    Transform toLocalTransform(const SplineFrame& parent) const;
};

/// Vectors shorter than this, in meters, have no direction.
inline constexpr double lengthEpsilon = 1e-9;

inline Vector3d normalizeOrDefault(const Vector3d& vector, const Vector3d& fallback) {
    const double length = vector.norm();
    return length > lengthEpsilon ? Vector3d(vector / length) : fallback;
}

/// An orthonormal pair: the chain's tangent and its up vector.
struct ChainHeading {
    Vector3d tangent = Vector3d::UnitY();
    Vector3d up = Vector3d::UnitZ();
};

/// Returns `rotation`, followed by the smallest swing that makes it map `rest.tangent` to the unit vector `direction`.
inline Quaterniond applySwing(const Quaterniond& rotation, const ChainHeading& rest, const Vector3d& direction) {
    return (computeShortestArc(rotation * rest.tangent, direction, rotation * rest.up) * rotation).normalized();
}

/// Returns the rotation whose aim and up axes match `heading`.
Quaterniond headingToRotation(const ChainHeading& heading, const SplineOptions& options);

/// Returns the rotation from a control's axes to its joint's: the identity, or 180 degrees about X with `flip_orient`.
Quaterniond getControlFlip(const SplineOptions& options);

}  // namespace rigtailor::spline
