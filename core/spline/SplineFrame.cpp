#include "core/spline/SplineFrame.h"

namespace rigtailor::spline {

Affine3f SplineFrame::toRigidMatrix() const {
    return Transform{rotation.cast<float>(), position.cast<float>()}.matrix();
}

Affine3f SplineFrame::toMatrix() const {
    return Transform{rotation.cast<float>(), position.cast<float>(), scale.cast<float>()}.matrix();
}

Transform SplineFrame::toLocalTransform(const SplineFrame& parent) const {
    const Quaterniond inverseParent = parent.rotation.conjugate();
    return {(inverseParent * rotation).normalized().cast<float>(),
            (inverseParent * (position - parent.position)).cast<float>()};
}

Quaterniond headingToRotation(const ChainHeading& heading, const SplineOptions& options) {
    const int third = 3 - options.aimAxis - options.upAxis;
    Eigen::Matrix3d axes;
    axes.col(options.aimAxis) = heading.tangent;
    axes.col(options.upAxis) = heading.up;
    axes.col(third) = axes.col((third + 1) % 3).cross(axes.col((third + 2) % 3));
    return Quaterniond(axes).normalized();
}

Quaterniond getControlFlip(const SplineOptions& options) {
    return options.flipsControls ? Quaterniond(0, 1, 0, 0) : Quaterniond::Identity();
}

}  // namespace rigtailor::spline
