#include "core/animation/Sampling.h"
#include "core/assets/Asset.h"
#include "core/base/Paths.h"
#include "core/humanoid/Matcher.h"
#include "core/retarget/ClipRetargeting.h"
#include "tests/bench/harness/Timing.h"

#include <QCoreApplication>
#include <QProcess>

#include <print>

namespace rigtailor::bench {
namespace {

using namespace retarget;

Result<std::shared_ptr<const RetargetRig>> openRig(const QString& path) {
    RT_TRY(const Asset asset, openAsset(parsePath(path.toStdString())));
    return prepareRig(asset.model, humanoid::matchHumanoid(*asset.model).map);
}

/// `arguments` are the two files and the npm prefix of three.js, which receives the same bone pairs as `retargeter`.
Result<double> measureThreeJsRate(const Retargeter& retargeter, QStringList arguments) {
    arguments.prepend(QCoreApplication::applicationDirPath() + "/time-three.mjs");
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (retargeter.source().map.hasRole(role) && retargeter.target().map.hasRole(role)) {
            for (const RetargetRig* rig : {&retargeter.source(), &retargeter.target()}) {
                arguments << QString::fromStdString(rig->skeleton().bones[rig->map[role]].name);
            }
        }
    }
    QProcess node;
    node.start("node", arguments);
    node.waitForFinished(-1);
    const double rate = node.readAllStandardOutput().trimmed().toDouble();
    if (rate <= 0) {
        return makeError("bench.three", {}, "node did not time three.js. " + node.readAllStandardError().toStdString());
    }
    return rate;
}

Status timeRetargeting(const QStringList& arguments) {
    RT_TRY(const auto source, openRig(arguments[0]));
    RT_TRY(const auto target, openRig(arguments[1]));
    const std::vector<Clip>& clips = source->model->clips;
    if (clips.empty()) {
        return makeError("bench.no-clips", {}, "The source has no clips.");
    }
    const Retargeter retargeter(source, target);
    double frames = 0;
    std::vector<size_t> clipIndices;
    for (const Clip& clip : clips) {
        frames += animation::countFrames(clip.duration, 30);
        clipIndices.push_back(clipIndices.size());
    }
    double baseline = 0;
    if (arguments.size() > 2) {
        RT_TRY(baseline, measureThreeJsRate(retargeter, arguments));
        printRow("three.js retargetClip", baseline, "frames/s");
    }
    const auto printRate = [&](std::string_view label, const std::function<void()>& work) {
        const double rate = frames / measureSeconds(work);
        printRow(label, rate, "frames/s", baseline > 0 ? std::format("{:.0f} times three.js", rate / baseline) : "");
    };
    const auto forEachClip = [&](auto work) {
        return [&clips, work] { std::ranges::for_each(clips, [&](const Clip& clip) { doNotOptimize(work(clip)); }); };
    };
    printRow("Library", frames, "frames", std::format("{} clips", clips.size()));
    printRate("Transfer, one core", forEachClip([&](const Clip& clip) { return transferClip(retargeter, clip, 30); }));
    printRate("Evaluated, one core", forEachClip([&](const Clip& clip) { return retargetClip(retargeter, clip); }));
    printRate("Planted and evaluated, one core",
              forEachClip([&](const Clip& clip) { return retargetClip(retargeter, clip, {.plantsFeet = true}); }));
    printRate("Evaluated, all cores", [&] { doNotOptimize(retargetClips(retargeter, clipIndices)); });

    RetargetBuffers buffers = retargeter.createBuffers();
    const auto runScrubStep = [&] {
        retargeter.evaluatePose(clips.front(), clips.front().duration / 2, buffers);
        for (const auto& [rig, pose] :
             {std::pair{source.get(), &buffers.sourcePose}, {target.get(), &buffers.targetPose}}) {
            BodyTracer tracer(*rig, 1);
            tracer.addFrame(toModelSpace(rig->skeleton(), *pose));
            doNotOptimize(tracer);
        }
    };
    printRow("One scrub step, both models measured", 1e6 * measureSeconds(runScrubStep, 0.1), "us",
             "a 60 Hz frame is 16667");
    const auto prepareRetargeter = [&] { doNotOptimize(Retargeter(source, *prepareRig(target->model, target->map))); };
    printRow("Preparing again after a map edit", 1e3 * measureSeconds(prepareRetargeter, 0.1), "ms");
    return {};
}

}  // namespace
}  // namespace rigtailor::bench

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    if (argc != 3 && argc != 4) {
        std::print(stderr, "usage: bench_retarget SOURCE.glb TARGET.glb [DIRECTORY]\nWith DIRECTORY, three.js is timed "
                           "too: npm install --prefix DIRECTORY three\n");
        return 2;
    }
    const rigtailor::Status status = rigtailor::bench::timeRetargeting(QCoreApplication::arguments().mid(1));
    if (!status) {
        std::print(stderr, "{}\n", formatDiagnostic(status.error()));
    }
    return status ? 0 : 2;
}
