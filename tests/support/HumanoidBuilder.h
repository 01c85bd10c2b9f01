#pragma once

#include "core/model/Model.h"

#include <array>

namespace rigtailor::test {

/// A rig with its expected role map.
struct LabeledRig {
    Model model;
    std::map<std::string, BoneIndex> roles;  ///< By VRM 1.0 role name.
};

/// A text description of a rig. Each line is a chain, such as "Spine > %Arm@upperArm > %Twist~upperArm/lowerArm >
/// %Mark~0.5,1.4,0", and starts with ">" for a root. "@role" assigns a role and its default position. "~" sets the
/// position: a role's, the midpoint of two, coordinates in meters, or one of origin, headTop, toeTip, thumbTip,
/// fingerMetacarpal and fingerTip. A line with "%" is expanded for both sides, and one with "$" for the four fingers,
/// with "finger" as the placeholder in roles and positions.
struct HumanoidSpec {
    std::string chains;
    std::array<std::string_view, 2> sideNames{"L", "R"};
    std::array<std::string_view, 4> fingerNames{"index", "middle", "ring", "pinky"};
};

/// Builds a 1.75 m skeleton with identity rotations and no mesh, in a T-pose that faces +Z.
LabeledRig buildHumanoid(const HumanoidSpec& spec);

}  // namespace rigtailor::test
