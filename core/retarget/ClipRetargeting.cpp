#include "core/retarget/ClipRetargeting.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/Sampling.h"
#include "core/retarget/CurveDiagnostics.h"
#include "core/retarget/FootPlanting.h"

#include <atomic>
#include <future>
#include <ranges>
#include <thread>

namespace rigtailor::retarget {
namespace {

/// Optional tracers that measure each frame during a bake.
struct Tracers {
    BodyTracer* source = nullptr;
    BodyTracer* target = nullptr;
};

Result<std::vector<float>> computeSampleTimes(const RetargetRig& source, const RetargetRig& target, const Clip& clip,
                                              float framesPerSecond) {
    return animation::computeFrameTimes(clip.duration, framesPerSecond,
                                        std::max(source.skeleton().size(), target.skeleton().size()));
}

/// `corrections` has one entry per frame, or is empty.
Clip bakeTransfer(const Retargeter& retargeter, const Clip& clip, float framesPerSecond, std::span<const float> times,
                  std::span<const PoseCorrection> corrections, const Tracers& tracers) {
    const RetargetRig& target = retargeter.target();
    Clip baked{clip.name, times.back(), framesPerSecond, std::vector<BoneTracks>(target.rest.pose.size())};
    const auto steps = std::ranges::to<std::vector>(std::views::filter(retargeter.plan().steps, &BoneStep::isAnimated));
    for (const BoneStep& step : steps) {
        animation::reserveKeys(baked.bones[step.bone].rotation, times.size());
    }
    RetargetBuffers buffers = retargeter.createBuffers();
    std::vector<Affine3f> modelFromBone(buffers.targetPose.size());
    for (size_t frame = 0; frame < times.size(); ++frame) {
        retargeter.evaluatePose(clip, times[frame], buffers,
                                corrections.empty() ? PoseCorrection() : corrections[frame]);
        for (const BoneStep& step : steps) {
            const Transform& local = buffers.targetPose[step.bone];
            const Quaternionf& rest = target.rest.pose[step.bone].rotation;
            animation::appendKey(baked.bones[step.bone].rotation, times[frame],
                                 frame == 0 ? alignHemisphere(local.rotation, rest) : local.rotation);
            if (step.isTranslated) {
                animation::appendKey(baked.bones[step.bone].translation, times[frame], local.translation);
            }
        }
        if (tracers.source != nullptr) {
            tracers.source->addFrame(buffers.modelFromSourceBone);
        }
        if (tracers.target != nullptr) {
            // Trace the exported pose, so that errors in writing it are evaluated too.
            toModelSpace(target.skeleton(), buffers.targetPose, modelFromBone);
            tracers.target->addFrame(modelFromBone);
        }
    }
    animation::fillEmptyTracks(baked, target.skeleton(), target.rest.pose);
    return baked;
}

BodyTrace traceClip(const RetargetRig& rig, const Clip& clip, std::span<const float> times, float timeScale) {
    BodyTracer tracer(rig, times.size());
    Pose pose = rig.rest.pose;
    std::vector<Affine3f> modelFromBone(pose.size());
    for (const float time : times) {
        animation::samplePose(rig.skeleton(), clip, time * timeScale, pose);
        toModelSpace(rig.skeleton(), pose, modelFromBone);
        tracer.addFrame(modelFromBone);
    }
    return std::move(tracer).finish();
}

/// Detects missing, duplicated or rotated root motion, which the limb and torso metrics do not measure.
std::optional<Diagnostic> checkRootMotion(const RetargetRig& source, const BodyTrace& expectedTrace,
                                          const RetargetRig& result, const BodyTrace& actualTrace) {
    const auto getDisplacement = [](const BodyTrace& trace) {
        return projectToGround(trace.back().getHipCenter() - trace.front().getHipCenter());
    };
    const Vector3f expected = getDisplacement(expectedTrace) * (result.hipHeight / source.hipHeight);
    const float positionError = (getDisplacement(actualTrace) - expected).norm();
    if (positionError <= std::max(0.25F * expected.norm(), 0.25F * result.hipHeight)) {
        return std::nullopt;
    }
    return makeWarning(
        "retarget.travel", {},
        "The result moves {:.2f} m and ends {:.2f} m from the expected position for a character of its size, which is "
        "{:.2f} m from the start. Unless it was meant to stay in place, export it again with its root motion.",
        getDisplacement(actualTrace).norm(), positionError, expected.norm());
}

}  // namespace

Result<Clip> transferClip(const Retargeter& retargeter, const Clip& clip, float framesPerSecond) {
    RT_TRY(const auto times, computeSampleTimes(retargeter.source(), retargeter.target(), clip, framesPerSecond));
    return bakeTransfer(retargeter, clip, framesPerSecond, times, {}, {});
}

Result<RetargetedClip> retargetClip(const Retargeter& retargeter, const Clip& clip, const RetargetOptions& options) {
    const RetargetRig& target = retargeter.target();
    const float rate = options.framesPerSecond;
    RT_TRY(std::vector<float> times, computeSampleTimes(retargeter.source(), target, clip, rate));
    BodyTracer sourceTracer(retargeter.source(), times.size());
    BodyTracer targetTracer(target, times.size());
    Clip baked = bakeTransfer(retargeter, clip, rate, times, {}, {&sourceTracer, &targetTracer});
    const BodyTrace source = std::move(sourceTracer).finish();
    const BodyTrace transferred = std::move(targetTracer).finish();

    BodyTrace corrected = transferred;
    std::vector<PoseCorrection> corrections(times.size());
    if (options.plantsFeet) {
        corrections = plantFeet(retargeter, source, transferred, rate);
        BodyTracer plantedTracer(target, times.size());
        baked = bakeTransfer(retargeter, clip, rate, times, corrections, {.target = &plantedTracer});
        corrected = std::move(plantedTracer).finish();
    }
    if (options.isInPlace) {
        const std::vector<Vector3f> offsets = computeInPlaceOffsets(corrected, times, target.hipHeight);
        for (size_t frame = 0; frame < times.size(); ++frame) {
            corrections[frame].rootOffset = target.rest.frame.modelFromBody() * offsets[frame];
            for (SoleSample& sole : corrected[frame].soles) {
                sole.lowest += offsets[frame];
            }
        }
        baked = bakeTransfer(retargeter, clip, rate, times, corrections, {});
    }
    const EvaluationInput input{retargeter.source(), target, source, transferred, corrected};
    return RetargetedClip{std::move(baked),
                          evaluateMotion(input, clip.name, std::move(times), options.limbLimitDegrees)};
}

Result<std::vector<RetargetedClip>> retargetClips(const Retargeter& retargeter, std::span<const size_t> clips,
                                                  const RetargetOptions& options, const JobControl& job) {
    const std::vector<Clip>& library = retargeter.source().model->clips;
    std::vector<RetargetedClip> results(clips.size());
    std::vector<Status> statuses(clips.size());
    std::atomic<size_t> next = 0;
    const auto processClip = [&](size_t index, const JobControl& control) -> Status {
        const Clip& clip = library[clips[index]];
        RT_CHECK(control.reportProgress(static_cast<double>(index) / static_cast<double>(clips.size()), clip.name));
        RT_TRY(results[index], retargetClip(retargeter, clip, options));
        return {};
    };
    const auto runWorker = [&](const JobControl& control) {
        for (size_t index = next++; index < clips.size(); index = next++) {
            statuses[index] = processClip(index, control);
        }
    };
    std::vector<std::future<void>> workers;
    while (workers.size() + 1 < std::min<size_t>(std::thread::hardware_concurrency(), clips.size())) {
        workers.push_back(std::async(std::launch::async, runWorker, JobControl{job.stop}));
    }
    runWorker(job);
    std::ranges::for_each(workers, [](std::future<void>& worker) { worker.get(); });
    for (const Status& status : statuses) {
        RT_CHECK(status);
    }
    return results;
}

Result<ClipEvaluation> compareClips(const RetargetRig& source, const Clip& sourceClip, const RetargetRig& result,
                                    const Clip& resultClip, const RetargetOptions& options) {
    RT_TRY(std::vector<float> times, computeSampleTimes(source, result, sourceClip, options.framesPerSecond));
    const float timeScale = sourceClip.duration > 0 ? resultClip.duration / sourceClip.duration : 0;
    const BodyTrace expectedTrace = traceClip(source, sourceClip, times, 1);
    const BodyTrace actualTrace = traceClip(result, resultClip, times, timeScale);
    ClipEvaluation evaluation = evaluateMotion({source, result, expectedTrace, actualTrace, actualTrace},
                                               sourceClip.name, std::move(times), options.limbLimitDegrees);
    const auto addWarning = [&evaluation](const Diagnostic& warning) {
        evaluation.rating = std::max(evaluation.rating, Rating::Warning);
        evaluation.diagnostics.push_back({warning});
    };
    if (std::abs(resultClip.duration - sourceClip.duration) > 1.5F / sourceClip.framesPerSecond) {
        addWarning(makeWarning("retarget.duration", {},
                               "'{}' lasts {:.2f} s and its source {:.2f} s, so it was stretched to be compared. Check "
                               "that it is the right clip, and that it was exported at the source's frame rate.",
                               resultClip.name, resultClip.duration, sourceClip.duration));
    }
    if (const std::optional<Diagnostic> warning = checkRootMotion(source, expectedTrace, result, actualTrace)) {
        addWarning(*warning);
    }
    sortBySeverity(evaluation.diagnostics);
    return evaluation;
}

}  // namespace rigtailor::retarget
