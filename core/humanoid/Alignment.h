#pragma once

#include "core/humanoid/BodyFrame.h"

namespace rigtailor::humanoid {

/// A joint's orientation, as unit vectors in body space (see BodyFrame). An unknown vector is zero.
struct JointOrientation {
    Vector3f direction = Vector3f::Zero();  ///< Toward the next joint.
    /// The roll reference: the elbow or knee hinge axis, or the direction from the little to the index finger.
    Vector3f rollAxis = Vector3f::Zero();
};

/// Limb and finger orientations, independent of size, facing and bone axes. The torso, head, shoulders and feet have no
/// entry, because in any rest pose they depend only on the facing.
using LimbOrientations = PerRole<JointOrientation>;

/// A limb bent by less than 15 degrees is assumed to bend forward at the elbow and backward at the knee.
LimbOrientations measureOrientations(const JointPositions& joints, const HumanoidMap& map, const BodyFrame& frame);

/// Returns the T-pose orientations: arms horizontal, palms down, thumbs 45 degrees forward, legs vertical.
LimbOrientations getTPoseOrientations();

/// The absolute rotation of each role about its joint (not relative to the parent role).
using RoleRotations = PerRole<Quaternionf>;

/// Returns the body-space rotations that align `from` with `to`. A joint missing from either inherits its parent role's
/// rotation. A foot keeps its pitch, unless its shin swings by more than 30 degrees: then it inherits too.
RoleRotations computeAlignment(const LimbOrientations& from, const LimbOrientations& to);

/// Returns `pose` with each mapped bone rotated by its entry in `bodyRotations`. Unmapped bones keep their local
/// transforms. A mapped bone that is not a descendant of its parent role, such as a foot under the root, is translated
/// with that role; no other translation or scale changes. The result is approximate under non-uniform scale.
Pose rotateRoles(const Skeleton& skeleton, Pose pose, const HumanoidMap& map, const BodyFrame& frame,
                 const RoleRotations& bodyRotations);

}  // namespace rigtailor::humanoid
