#pragma once

#include "core/math/EulerAngles.h"
#include "core/model/Clip.h"

namespace rigtailor::fbx::writer {

/// FBX's default rotation order.
inline constexpr AxisOrder nodeAxisOrder{0, 1, 2};

/// Keys for linear interpolation, the only kind that all importers evaluate.
struct LinearKeys {
    std::vector<float> times;
    std::vector<Vector3d> values;
};

/// Returns the Euler angles of `rotation` in degrees, as written for a node.
Vector3d computeNodeAngles(const Quaternionf& rotation);

/// Each returns the keys of `track`, which must have one, plus those that linear interpolation needs to reproduce it. A
/// step becomes a ramp of at most 1 ms that ends at its key. A scalar is stored in the X component.
LinearKeys fitLinearKeys(const Track<float>& track);
LinearKeys fitLinearKeys(const Track<Vector3f>& track);

/// Returns continuous Euler angles in degrees, starting nearest to `reference`.
LinearKeys fitEulerKeys(const Track<Quaternionf>& track, const Vector3d& reference);

}  // namespace rigtailor::fbx::writer
