#include "core/humanoid/MapChecks.h"
#include "core/humanoid/Matcher.h"
#include "core/humanoid/TestPose.h"
#include "tests/bench/harness/Timing.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"

#include <format>

namespace rigtailor::bench {
namespace {

void timeOperation(std::string_view label, const Model& model, std::string_view remark, const auto& work) {
    const double seconds = measureSeconds([&] { doNotOptimize(work(model)); }, 0.2);
    printRow(std::format("{}, {} bones", label, model.skeleton.size()), seconds * 1000, "ms", remark);
}

/// Times matching with `strands` extra chains of `bonesPerStrand` bones. Each is a limb candidate, the worst case.
void timeCharacter(int strands, int bonesPerStrand, std::string_view target) {
    const test::LabeledRig rig = test::addHairAndSkirt(test::buildFamilyRig(), strands, bonesPerStrand);
    const Model unnamedModel = test::anonymizeBones(rig).model;
    const humanoid::HumanoidMap map = humanoid::matchHumanoid(rig.model).map;
    const auto formatRemark = [&](const Model& model) {
        const bool isCorrect = humanoid::matchHumanoid(model).map[humanoid::Role::LeftHand] == rig.roles.at("leftHand");
        return std::format("{}{}", target, isCorrect ? "" : " (wrong map)");
    };
    const auto matchModel = [](const Model& model) { return humanoid::matchHumanoid(model); };
    timeOperation("match with names", rig.model, formatRemark(rig.model), matchModel);
    timeOperation("match without names", unnamedModel, formatRemark(unnamedModel), matchModel);
    timeOperation("check a map", rig.model, {}, [&](const Model& model) { return humanoid::checkMap(model, map); });
    timeOperation("test pose", rig.model, {}, [&](auto& model) { return humanoid::computeTestPose(model, map); });
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    rigtailor::bench::timeCharacter(12, 3, "target: under 10 ms");
    rigtailor::bench::timeCharacter(64, 10, "target: under 100 ms");
    rigtailor::bench::timeCharacter(256, 10, {});
    rigtailor::bench::timeCharacter(1024, 10, {});
}
