#pragma once

#include "core/pose/Ground.h"
#include "core/pose/LimbChain.h"

namespace rigtailor::pose {

struct FootState {
    float elevation = 0;  ///< Ground height under the character, relative to the start of its root motion.
    std::array<float, 2> heightOffsets{};
    std::array<Vector3f, 2> normals{Vector3f::UnitY(), Vector3f::UnitY()};
    std::array<LimbIkResult, 2> results;  ///< The position error includes the excess over `max_adjust`.
    bool isOffGround = false;             ///< Whether a foot has no ground triangle below or above it.
};

/// Adapts a clip authored on the plane y = 0 to the configured ground surface.
struct FootLayer {
    FootIkSettings settings;
    Ground ground;
    BoneIndex pelvis = noBone;
    std::array<LimbChain, 2> legs;
    std::array<float, 2> ankleHeights{};

    static Result<FootLayer> create(const PoseRig& rig, const FootIkSettings& settings,
                                    std::shared_ptr<const GroundMesh> mesh);

    /// `rootTranslation` is the accumulated root motion; `max_adjust` is relative to the ground at that position.
    void apply(WorkingPose& pose, const Vector3f& rootTranslation, float weight, float seconds, FootState& state) const;
};

}  // namespace rigtailor::pose
