#include "core/builtin/PoseSample.h"
#include "core/humanoid/Matcher.h"
#include "core/humanoid/export/MapFile.h"
#include "core/operations/pose/PoseLibrary.h"
#include "core/operations/pose/PosePresets.h"
#include "core/pose/PosePlayer.h"
#include "core/project/ProjectFile.h"
#include "core/spline/SplineKeys.h"
#include "core/spline/SplineSolver.h"
#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

#include <array>

namespace rigtailor::test {
namespace {

std::vector<std::string> createProjectSeeds() {
    return {unwrap(FileSource().read(RIGTAILOR_FIXTURES "/version-1.rigtailor"))};
}

/// Loads `input` as a project, saves it, and checks that the saved project loads.
Status openAndSaveProject(std::string_view input) {
    FileSource files;
    const fs::path path = unpackFiles(input, {"a.rigtailor"}, files);
    RT_TRY(const Project project, readProjectFile(path, files));
    files.addOverlay(path, serializeProject(project, path));
    unwrap(readProjectFile(path, files));
    return {};
}

operations::PoseLibrary& getMannequinLibrary() {
    static const auto model = std::make_shared<const Model>(builtin::buildPoseSampleModel());
    static operations::PoseLibrary library(model, humanoid::matchHumanoid(*model).map, {});
    return library;
}

Status fuzzMap(std::string_view input) {
    FileSource files;
    RT_CHECK(humanoid::readMapFile(unpackFiles(input, {"map.json"}, files), files));
    return {};
}

Status fuzzPoseSettings(const Json& object) {
    RT_TRY(pose::PoseSettings settings, pose::parsePoseSettings(object));
    operations::PoseLibrary& library = getMannequinLibrary();
    pose::PosePlayer player(library.createStack(std::move(settings), unwrap(library.loadClip("stroll"))));
    for (int step = 0; step < 3; ++step) {
        player.advance(0.4, 0.4);
        player.solve(0.4F);
    }
    return {};
}

Status fuzzSplineSettings(const Json& object) {
    Diagnostics diagnostics;
    RT_TRY(const auto settings, parseSettings<spline::SplineSettings>(object));
    RT_TRY(const spline::AnimatedSpline built, spline::buildAnimatedSpline(settings, nullptr, {}, diagnostics));
    RT_CHECK(spline::checkControlIndices(built.rig, built.animation, {}));
    spline::solveSpline(built.rig,
                        spline::sampleSplinePose(built.animation, 0.5 * spline::getLastKeyFrame(built.animation)));
    return {};
}

/// Returns `value` with the default of each missing key, so that mutations reach every setting.
Json addDefaults(const Schema& schema, Json value) {
    for (const Schema& child : schema.children) {
        if (schema.type == ValueType::Array) {
            std::ranges::transform(value, value.begin(), std::bind_front(addDefaults, child));
        } else if (schema.type == ValueType::Object && (value.contains(child.key) || child.defaultValue)) {
            value[child.key] = addDefaults(child, value.contains(child.key) ? value[child.key] : *child.defaultValue);
        }
    }
    return value;
}

std::vector<std::string> createSettingsSeeds() {
    humanoid::MapFile map;
    map.bones[humanoid::Role::Head] = "Kopf";
    Json pose = serialize(operations::createPoseSampleSettings(getMannequinLibrary().rig()));
    pose.update(Json::parse(R"({"blend": {"clip": "walk"}, "torso": {"twist": 20, "lean": 5},
                                "root_motion": {"clips": ["stroll"], "turn": true}, "look_at": {"target": [3, 2, 20]}})"));
    const Json spline = Json::parse(R"({"iks": 3, "keys": [{"frame": 0}, {"frame": 15, "pose": {"stretch": 0.5,
        "squash": 1, "twist": 45, "ik": [{"index": 2, "translate": [0.2, 0.1, 0], "rotate": [10, 0, 0]}]}}]})");
    return {humanoid::serializeMapFile(map), addDefaults(pose::PoseSettings::getSchema(), pose).dump(),
            addDefaults(spline::SplineSettings::getSchema(), spline).dump()};
}

/// Parses `input` as a map file, as pose settings and as spline settings.
Status fuzzSettings(std::string_view input) {
    Json object;
    RT_CHECK(parseJson(std::string(input), {}, object));
    return fuzzMap(input) || fuzzPoseSettings(object) ? Status() : fuzzSplineSettings(object);
}

}  // namespace

std::span<const FuzzTarget> getSettingsFuzzTargets() {
    static constexpr std::array<FuzzTarget, 2> targets{
        {{"project", createProjectSeeds, openAndSaveProject}, {"settings", createSettingsSeeds, fuzzSettings}}};
    return targets;
}

}  // namespace rigtailor::test
