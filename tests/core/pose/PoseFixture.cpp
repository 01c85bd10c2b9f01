#include "tests/core/pose/PoseFixture.h"

#include "tests/support/HumanoidFamilies.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {
namespace {

humanoid::HumanoidMap createLabeledMap(const LabeledRig& character) {
    humanoid::HumanoidMap map;
    for (const auto& [role, bone] : character.roles) {
        map[humanoid::parseRole(role).value()] = bone;
    }
    return map;
}

}  // namespace

LabeledRig createAnimatedRig() {
    LabeledRig character = buildFamilyRig();
    const BoneIndex hips = character.roles.at("hips");
    const Vector3f start = character.model.skeleton.bindPose[hips].translation;
    const auto createTrack = [&](const char* role, const Vector3f& axis) {
        return BoneTracks{.bone = character.roles.at(role), .rotation = {{0}, {makeRotation(axis, 90)}}};
    };
    const BoneTracks stride{hips, {{0, 1}, {start, start + Vector3f(0, 0, 2)}}};
    const BoneTracks veer{hips,
                          {{0, 1}, {start, start + Vector3f(0, 0, 1)}},
                          {{0, 1}, {Quaternionf::Identity(), makeRotation(Vector3f::UnitY(), 90)}}};
    const BoneTracks elbow = createTrack("leftLowerArm", -Vector3f::UnitY());
    const BoneTracks knee = createTrack("leftLowerLeg", Vector3f::UnitX());
    character.model.clips = {{"stride", 1, 30, {stride}}, {"veer", 1, 30, {veer}}, {"bend", 1, 30, {elbow, knee}}};
    return character;
}

PoseFixture::PoseFixture(const LabeledRig& character)
    : library(std::make_shared<const Model>(character.model), createLabeledMap(character), {}) {}

PoseFixture& PoseFixture::configure(const std::string& settingsJson, const std::string& clip) {
    const auto stack = library.createStack(unwrap(pose::parsePoseSettings(Json::parse(settingsJson))),
                                           clip.empty() ? nullptr : unwrap(library.loadClip(clip)));
    if (!stack->errors.empty()) {
        throw std::runtime_error(formatDiagnostic(stack->errors.front().error));
    }
    player.emplace(stack);
    player->solve(std::numeric_limits<float>::infinity());
    return *this;
}

std::string PoseFixture::advancePlayback(double seconds, int framesPerSecond) {
    std::string names;
    const double step = 1.0 / framesPerSecond;
    for (long frame = std::lround(seconds * framesPerSecond); frame > 0; --frame) {
        for (const pose::NotifyEvent& event : player->advance(step, step)) {
            names += event.fired.notify().name;
        }
        player->solve(static_cast<float>(step));
    }
    return names;
}

float PoseFixture::getJointDegrees(std::string_view name) {
    return measureAngle(player->pose().local()[getBone(name)].rotation, rig().rest[getBone(name)].rotation);
}

std::string formatJsonPoint(const Vector3f& point) {
    return std::format("[{}, {}, {}]", point.x(), point.y(), point.z());
}

}  // namespace rigtailor::test
