#include "core/pose/PoseBaking.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/Sampling.h"
#include "core/base/Limits.h"

namespace rigtailor::pose {
namespace {

void recordIkErrors(const PosePlayer& player, BakedPose& baked) {
    for (size_t side = 0; side < 2; ++side) {
        baked.maxFootErrors[side] = std::max(baked.maxFootErrors[side], player.feet().results[side].positionError);
    }
    baked.leavesGround = baked.leavesGround || player.feet().isOffGround;
    // The second hand's goal depends on the first hand, so its error is measured only after the first has blended in.
    const std::optional<HandLayer>& layer = player.stack().hands;
    for (size_t index = 0; layer && index < layer->hands.size(); ++index) {
        const size_t side = layer->hands[index].side;
        const float handWeight = player.hands().weights[side];
        if (handWeight > 0.5F * layer->settings.weight) {
            baked.maxHandErrors[side] = std::max(baked.maxHandErrors[side], player.hands().results[side].positionError);
        }
        if (handWeight < 0.999F * layer->settings.weight && layer->hands.back().grip.bone != noBone) {
            return;
        }
    }
}

}  // namespace

Result<BakedPose> bakePose(const std::shared_ptr<const PoseStack>& stack, float duration, float framesPerSecond,
                           bool startsConverged, const LookAtInputs& lookInputs, const JobControl& job) {
    const Skeleton& skeleton = stack->rig->skeleton();
    const int frames = animation::countFrames(duration, framesPerSecond);
    RT_CHECK(checkLimit(limits::clipSamples, static_cast<std::uint64_t>(frames) * skeleton.size(), {}));
    const auto morphs = stack->base->clip() != nullptr ? stack->base->clip()->morphs : std::span<const MorphTrack>();
    BakedPose baked{{.framesPerSecond = framesPerSecond}};
    for (const MorphTrack& morph : morphs) {
        baked.clip.morphs.push_back({morph.mesh, morph.morph});
    }
    PosePlayer player(stack);
    bool hasLooked = false;
    for (int frame = 0; frame < frames; ++frame) {
        if (frame % 256 == 0) {
            RT_CHECK(job.reportProgress(static_cast<double>(frame) / frames, "Baking"));
        }
        const float time = animation::getFrameTime(frame, duration, framesPerSecond);
        const double step = std::max(time - player.seconds(), 0.0);
        for (const NotifyEvent& event : player.advance(step, step)) {
            baked.events.push_back({event.seconds, event.fired.notify().name, event.fired.montage->settings.id});
        }
        player.solve(frame == 0 && startsConverged ? std::numeric_limits<float>::infinity() : static_cast<float>(step),
                     lookInputs);
        animation::appendPoseKey(baked.clip, time, player.pose().local());
        for (size_t index = 0; index < morphs.size(); ++index) {
            const Track<float>& source = morphs[index].weight;
            if (!source.times.empty()) {
                animation::appendKey(baked.clip.morphs[index].weight, time,
                                     animation::sampleTrack(source, stack->base->wrapTime(time)));
            }
        }
        recordIkErrors(player, baked);
        hasLooked = hasLooked || player.look().weight > 0;
    }
    baked.ignoresTarget = !hasLooked && frames > 1 && player.look().targetInModel && stack->look->settings.weight > 0;
    animation::removeConstantTracks(baked.clip, skeleton);
    return baked;
}

}  // namespace rigtailor::pose
