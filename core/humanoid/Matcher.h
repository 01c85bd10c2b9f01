#pragma once

#include "core/base/Diagnostic.h"
#include "core/humanoid/BodyFrame.h"

namespace rigtailor::humanoid {

struct BoneCandidate {
    BoneIndex bone = noBone;
    /// An uncalibrated ranking score in [0, 1]. A value below `lowConfidenceThreshold` requires user confirmation.
    float confidence = 0;
    std::string reason;  ///< Complete sentences. May contain a bone name's raw bytes.
};

inline constexpr float lowConfidenceThreshold = 0.5F;

struct RoleMatch {
    BoneCandidate selected;                   ///< For an unmapped role: `noBone` and the reason.
    std::vector<BoneCandidate> alternatives;  ///< Up to three other bones, best first.
};

struct HumanoidMatch {
    bool isHumanoid = false;
    std::string failureReason;  ///< A sentence if `isHumanoid` is false; `map` is then empty.
    bool isDeclared = false;    ///< The map comes from `Model::declaredRoles`.
    HumanoidMap map;
    PerRole<RoleMatch> roles;
    std::optional<BodyFrame> frame;  ///< For `selectBodyPose`; `std::nullopt` if `findBodyFrame` fails.
    /// Matcher diagnostics; `checkMap` reports the rest. Warnings: map.names-swapped, map.doubtful. Info:
    /// map.names-only, map.sides-assumed.
    Diagnostics diagnostics;
};

/// Infers the map from names, hierarchy, geometry and skin weights, or uses `Model::declaredRoles` if it is non-empty.
/// No bone gets two roles, and no bone is an ancestor of the bone of an ancestor role.
HumanoidMatch matchHumanoid(const Model& model);

/// Returns for each bone why it is unsuitable for `role` given the rest of `map`: a sentence, or empty if suitable.
std::vector<std::string> getRejectionReasons(const Model& model, const HumanoidMap& map, Role role);

/// Returns the opposite-side counterpart of `bone`, by name or else by position; `std::nullopt` for a center bone or if
/// there is none. `map` only determines the symmetry plane, and may be empty.
std::optional<BoneIndex> findMirrorBone(const Model& model, const HumanoidMap& map, BoneIndex bone);

}  // namespace rigtailor::humanoid
