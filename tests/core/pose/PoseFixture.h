#pragma once

#include "core/operations/pose/PoseLibrary.h"
#include "core/pose/PosePlayer.h"
#include "tests/support/HumanoidBuilder.h"

namespace rigtailor::test {

/// Returns a test humanoid with one-second clips: "stride" moves 2 m forward, "veer" moves 1 m forward while yawing 90
/// degrees left, and "bend" keeps the left elbow and knee at 90 degrees.
LabeledRig createAnimatedRig();

/// Owns the `PoseLibrary` and `PosePlayer` of a test rig.
class PoseFixture {
public:
    explicit PoseFixture(const LabeledRig& character = createAnimatedRig());

    /// Recreates the player from `settingsJson` and solves to steady state. Throws if the settings are invalid.
    PoseFixture& configure(const std::string& settingsJson, const std::string& clip = {});

    /// Advances playback by `seconds` and returns the concatenated names of the fired notifies.
    std::string advancePlayback(double seconds, int framesPerSecond = 30);

    const pose::PoseRig& rig() const { return library.rig(); }
    BoneIndex getBone(std::string_view name) const { return rig().findBone(name).value(); }
    Vector3f getJoint(std::string_view name) { return player->pose().getPosition(getBone(name)); }
    Vector3f getRestJoint(std::string_view name) const { return rig().getRestPosition(getBone(name)); }
    Vector3f getGaze() { return getRotation("head") * rig().frame.forward; }
    float getJointDegrees(std::string_view name);
    Quaternionf getRotation(std::string_view name) { return player->pose().getRotationFromRest(getBone(name)); }

    operations::PoseLibrary library;
    std::optional<pose::PosePlayer> player;
};

std::string formatJsonPoint(const Vector3f& point);

}  // namespace rigtailor::test
