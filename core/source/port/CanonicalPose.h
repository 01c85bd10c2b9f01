#pragma once

#include "core/base/Result.h"
#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::source {

/// A humanoid's canonical pose for Port: Y up, facing +Z, with the soles at Y = 0 and the hip joints above the origin.
struct CanonicalPose {
    Pose pose;                  ///< The bind pose, if that is a valid body pose.
    Affine3f uprightFromModel;  ///< Rotation and translation, without scale.
    double heightInUnits = 0;   ///< The original height, in Source units.

    /// Returns `pose` with its roots transformed so that the character is upright and `height` Source units tall.
    Pose computeStandingPose(const Skeleton& skeleton, double height) const;
};

/// Returns false for a static `mesh`, which no joint moves.
bool isDrivenBySkeleton(const Mesh& mesh, const Skeleton& skeleton);

/// The height is measured over the skinned vertices, which excludes rigid props. Rigid meshes are included if the
/// skinned vertices do not extend to the feet or the head, as on a robot. `map` must be complete.
Result<CanonicalPose> computeCanonicalPose(const Model& model, const humanoid::HumanoidMap& map);

}  // namespace rigtailor::source
