#include "core/builtin/PoseSample.h"
#include "core/humanoid/Matcher.h"
#include "core/operations/pose/PoseLibrary.h"
#include "core/operations/pose/PosePresets.h"
#include "core/pose/PosePlayer.h"
#include "tests/bench/animation/AllocationCount.h"
#include "tests/bench/harness/Timing.h"

#include <nlohmann/json.hpp>

namespace rigtailor::bench {
namespace {

void timeLimbSolver() {
    constexpr int solveCount = 1000;
    std::vector<animation::LimbGoal> goals;
    goals.reserve(solveCount);
    for (int index = 0; index < solveCount; ++index) {
        const auto phase = static_cast<float>(index);
        goals.push_back(
            {0.4F * Vector3f(std::sin(phase), std::cos(1.7F * phase), std::sin(2.3F * phase)), Vector3f(1, -1, 0)});
    }
    const animation::LimbPose arm{{0, 0, 0}, {0.3F, 0, -0.02F}, {0.55F, 0, 0.03F}, {0, -1, 0}};
    const double seconds = measureSeconds([&] {
        for (const animation::LimbGoal& goal : goals) {
            doNotOptimize(animation::solveLimb(arm, goal));
        }
    });
    printRow("Two-bone solve, with a pole", seconds / solveCount * 1e9, "ns", "target 200");
}

/// Returns the number of allocations during playback.
size_t timeAllLayers() {
    Model model = builtin::buildPoseSampleModel();
    const humanoid::HumanoidMap map = humanoid::matchHumanoid(model).map;
    while (model.skeleton.size() < 70) {
        model.skeleton.add({std::format("Hair{}", model.skeleton.size()), map[humanoid::Role::Head]},
                           {.translation = {0, 0.1F, 0}});
    }
    operations::PoseLibrary library(std::make_shared<const Model>(std::move(model)), map, {});
    Json settings = serialize(operations::createPoseSampleSettings(library.rig()));
    settings.update(Json::parse(R"({"blend": {"clip": "walk"}, "torso": {"twist": 20, "lean": 5},
                                    "root_motion": {"clips": ["stroll"], "turn": true}, "look_at": {"target": [3, 2, 20]}})"));
    const auto stack = library.createStack(*pose::parsePoseSettings(settings), *library.loadClip("stroll"));
    pose::PosePlayer player(stack);
    constexpr int frames = 120;
    size_t allocations = 0;
    const double seconds = measureSeconds([&] {
        player.seek(0);
        const size_t before = getAllocationCount();
        for (int frame = 0; frame < frames; ++frame) {
            doNotOptimize(player.advance(1.0 / 60, 1.0 / 60));
            player.solve(1.0F / 60);
            doNotOptimize(player.pose().getModelTransforms());
        }
        allocations += getAllocationCount() - before;
    });
    printRow("All layers on 70 bones, per frame", seconds / frames * 1e6, "us", "target 20");
    printRow("Allocations while playing", static_cast<double>(allocations), "", "target 0");
    return allocations;
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    rigtailor::bench::timeLimbSolver();
    return rigtailor::bench::timeAllLayers() == 0 ? 0 : 1;
}
