#include "core/spline/SplineSolver.h"
#include "tests/bench/harness/Timing.h"

namespace rigtailor::bench {
namespace {

using namespace spline;

/// Poses every control with partial stretch, so that each joint requires a search along the curve.
SplinePose createWorstCasePose(const SplineRig& rig) {
    SplinePose pose{0.5, 1, 0.3, 90, 10, 20};
    for (const ControlKind kind : controlKinds) {
        pose.controls[kind].assign(rig.getControlCount(kind), {{0.02, 0.01, -0.03}, {4, 7, -5}, {1.1, 1, 1.1}});
    }
    return pose;
}

void timePose(std::string_view label, const SplineOptions& options) {
    Diagnostics diagnostics;
    const SplineRig rig = *buildSplineRig(options, nullptr, {}, diagnostics);
    const SplinePose pose = createWorstCasePose(rig);
    SplineSolution solution;
    constexpr int poseCount = 100;
    const auto solvePoses = [&] {
        for (int iteration = 0; iteration < poseCount; ++iteration) {
            solveSpline(rig, pose, solution);
            doNotOptimize(solution);
        }
    };
    const double microseconds = measureSeconds(solvePoses, 0.2) * 1e6 / poseCount;
    printRow(std::format("{}, {} joints", label, options.jointCount), microseconds, "us",
             std::format("{:.2f} us/joint{}", microseconds / options.jointCount,
                         options.jointCount == 32 ? "; target: 50 us or less" : ""));
}

void timeSplines() {
    for (const int joints : {16, 32, 64, 128, 256}) {
        timePose("pose", {.templateCount = 8, .ikCount = 4, .jointCount = joints});
    }
    const SplineOptions allOptions{
        .templateCount = 16, .ikCount = 8, .jointCount = 32, .ikKeepsParameter = false, .tweakers = Tweakers::Chained};
    timePose("pose with every option", allOptions);
    Diagnostics diagnostics;
    const auto buildRig = [&] { doNotOptimize(buildSplineRig(allOptions, nullptr, {}, diagnostics)); };
    printRow("build that rig", measureSeconds(buildRig, 0.2) * 1000, "ms");
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    rigtailor::bench::timeSplines();
}
