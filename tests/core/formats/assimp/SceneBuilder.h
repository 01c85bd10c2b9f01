#pragma once

#include <string>

namespace rigtailor::test {

/// Builds a COLLADA file in centimeters with Z up. The joints are "Upper arm" at (0, 0, 100), with the ID "Arm.upper",
/// and its child "Hand" at (50, 0, 100), whose SID a joint of an earlier armature also has. The mesh "Body" has two
/// triangles with different materials, and is skinned through a morph. Its vertex (60, 0, 100) follows the hand, and
/// the morph "Raise" moves it by 10 along Z.
struct ColladaBuilder {
    std::string animations;
    std::string clips;
    std::string extraNodes;
    std::string texture = "skin.png";

    /// `values` and the tangents are space-separated numbers.
    void addAnimation(const std::string& id, const std::string& target, const std::string& times,
                      const std::string& values, const std::string& interpolation = "LINEAR",
                      const std::string& inTangents = {}, const std::string& outTangents = {});

    std::string build() const;
};

/// Returns a text X file with a triangle that is skinned to "Tip" at (0, 1, 0). Its clip moves "Tip" to (0, 1, 2), in
/// left-handed axes, in one second.
std::string buildDirectXSample();

}  // namespace rigtailor::test
