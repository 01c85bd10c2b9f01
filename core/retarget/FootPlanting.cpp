#include "core/retarget/FootPlanting.h"

#include "core/animation/RootMotion.h"
#include "core/math/SmoothStep.h"

#include <numeric>
#include <ranges>

namespace rigtailor::retarget {
namespace {

constexpr float footBlendSeconds = 0.25F;
constexpr float hipsBlendSeconds = 0.1F;
/// Limits, as fractions of the hip height.
constexpr float maxHipsDrop = 0.2F;
constexpr float maxSway = 0.1F;

struct FootFrame {
    /// Independent of speed: in an in-place walk, a grounded foot moves backward.
    bool isGrounded = false;
    float heightOffset = 0;     ///< Moves the sole to the source's height.
    float minHeightOffset = 0;  ///< Prevents floor penetration.
    Vector3f slip;              ///< Displacement by the next frame, in excess of the source's.
    float seamWeight = 0;       ///< Weight of the seam correction; high while the source's foot moves.
    Vector3f offset = Vector3f::Zero();
};

bool isLooping(const BodyTrace& trace, float hipHeight) {
    const auto getFootOffset = [](const BodySample& sample, int leg) -> Vector3f {
        return sample.limbs[leg].tip - projectToGround(sample.getHipCenter());
    };
    return trace.size() > 2 && std::ranges::all_of(std::array{firstLeg, firstLeg + 1}, [&](int leg) {
               return (getFootOffset(trace.front(), leg) - getFootOffset(trace.back(), leg)).norm() < 0.01F * hipHeight;
           });
}

/// Cancels the slip in each run of grounded frames, relative to the run's mean position.
void pinGroundedRuns(std::vector<FootFrame>& frames) {
    for (size_t first = 0; first < frames.size(); ++first) {
        size_t end = first;
        Vector3f drift = Vector3f::Zero();
        Vector3f sum = Vector3f::Zero();
        for (; end < frames.size() && frames[end].isGrounded; ++end) {
            frames[end].offset = drift;
            sum += drift;
            drift -= frames[end].slip;
        }
        for (size_t frame = first; frame < end; ++frame) {
            frames[frame].offset += Vector3f::UnitY() * frames[frame].heightOffset - sum / float(end - first);
        }
        // The displacement after the run's last frame is still grounded.
        if (end > first && end < frames.size()) {
            frames[end].offset = frames[end - 1].offset - frames[end - 1].slip;
            frames[end].isGrounded = true;
        }
        first = end;
    }
}

void blendAirborneFrames(std::vector<FootFrame>& frames, float blendFrames) {
    for (size_t first = 0; first < frames.size(); ++first) {
        const auto grounded = std::ranges::find_if(frames.begin() + first, frames.end(), &FootFrame::isGrounded);
        const size_t end = grounded - frames.begin();
        const Vector3f before = first > 0 ? frames[first - 1].offset : Vector3f::Zero();
        const Vector3f after = end < frames.size() ? frames[end].offset : Vector3f::Zero();
        const float span = std::min(blendFrames, static_cast<float>(end - first + 1));
        for (size_t frame = first; frame < end; ++frame) {
            frames[frame].offset = before * smoothStep(1 - static_cast<float>(frame - first + 1) / span) +
                                   after * smoothStep(1 - static_cast<float>(end - frame) / span);
        }
        first = end;
    }
}

/// Removes the drift of an always-grounded foot between loop iterations, distributed over `frames` by `seamWeight`.
void closeLoopSeam(std::span<FootFrame> frames) {
    const Vector3f seam = projectToGround(frames.back().offset - frames.front().offset);
    std::vector<float> prefixSums{0};
    for (const FootFrame& frame : frames.first(frames.size() - 1)) {
        prefixSums.push_back(prefixSums.back() + frame.seamWeight);
    }
    const float mean = std::reduce(prefixSums.begin(), prefixSums.end()) / static_cast<float>(frames.size());
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        frames[frame].offset -= seam * ((prefixSums[frame] - mean) / prefixSums.back());
    }
}

/// Returns body-space offsets. A loop is solved over three periods and the middle one is kept, to stay seamless.
std::vector<Vector3f> computeAnkleOffsets(const Retargeter& retargeter, const BodyTrace& source,
                                          const BodyTrace& target, size_t side, float framesPerSecond, bool isLoop) {
    const float scale = retargeter.plan().scale;
    const float maxContactHeight = contactHeight * retargeter.source().getSizeFactor();
    const size_t period = isLoop ? source.size() - 1 : source.size();
    std::vector<FootFrame> frames;
    for (size_t index = 0; index < (isLoop ? 3 * period : period); ++index) {
        const SoleSample& expected = source[index % period].soles[side];
        const SoleSample& actual = target[index % period].soles[side];
        const float relativeSpeed =
            expected.displacement.norm() * framesPerSecond / (contactSpeed * retargeter.source().getSizeFactor());
        frames.push_back({expected.lowest.y() < maxContactHeight, scale * expected.lowest.y() - actual.lowest.y(),
                          scale * std::min(expected.lowest.y(), maxContactHeight) - actual.lowest.y(),
                          actual.displacement - scale * expected.displacement, relativeSpeed * relativeSpeed + 0.01F});
    }
    pinGroundedRuns(frames);
    blendAirborneFrames(frames, footBlendSeconds * framesPerSecond);
    const std::span<FootFrame> outputFrames(frames.data() + (isLoop ? period : 0), source.size());
    if (isLoop) {
        closeLoopSeam(outputFrames);
    }
    std::vector<Vector3f> offsets;
    for (const FootFrame& frame : outputFrames) {
        offsets.emplace_back(frame.offset.x(), std::max(frame.offset.y(), frame.minHeightOffset), frame.offset.z());
    }
    return offsets;
}

/// Returns the maximum upward hip offset at which `leg` still reaches its offset ankle; may be negative.
float computeMaxHipOffset(const LimbSample& leg, const Vector3f& ankleOffset) {
    const float length = (leg.joints[1] - leg.joints[0]).norm() + (leg.joints[2] - leg.joints[1]).norm();
    const float reach = std::max(maxLegExtension * length, (leg.joints[2] - leg.joints[0]).norm());
    const Vector3f toAnkle = leg.joints[2] + ankleOffset - leg.joints[0];
    if (toAnkle.y() > -0.3F * length) {
        return std::numeric_limits<float>::infinity();  // In a prone or seated pose, a hip offset cannot fix the reach.
    }
    return toAnkle.y() + std::sqrt(std::max(reach * reach - projectToGround(toAnkle).squaredNorm(), 0.0F));
}

/// Returns a smooth curve that never exceeds `values`.
std::vector<float> computeLowerEnvelope(std::vector<float> values, int radius, bool isLoop) {
    const int last = static_cast<int>(values.size()) - 1;
    for (const bool isMinPass : {true, false}) {
        const std::vector<float> input = values;
        for (int frame = 0; frame <= last; ++frame) {
            float minimum = input[frame];
            float sum = 0;
            for (int other = frame - radius; other <= frame + radius; ++other) {
                const float value = input[isLoop ? (other % last + last) % last : std::clamp(other, 0, last)];
                minimum = std::min(minimum, value);
                sum += value;
            }
            values[frame] = isMinPass ? minimum : sum / static_cast<float>(2 * radius + 1);
        }
    }
    return values;
}

}  // namespace

std::vector<PoseCorrection> plantFeet(const Retargeter& retargeter, const BodyTrace& source, const BodyTrace& target,
                                      float framesPerSecond) {
    const bool isLoop = isLooping(source, retargeter.source().hipHeight);
    const std::array offsets{computeAnkleOffsets(retargeter, source, target, 0, framesPerSecond, isLoop),
                             computeAnkleOffsets(retargeter, source, target, 1, framesPerSecond, isLoop)};
    std::vector<float> hipOffsets;
    for (size_t frame = 0; frame < target.size(); ++frame) {
        // The hips follow the offset that both feet have in common, which preserves the knee bend.
        const float left = offsets[0][frame].y();
        const float right = offsets[1][frame].y();
        float lift = std::clamp(0.0F, std::min(left, right), std::max(left, right));
        for (size_t side = 0; side < humanoid::bothSides.size(); ++side) {
            lift = std::min(lift, computeMaxHipOffset(target[frame].limbs[firstLeg + side], offsets[side][frame]));
        }
        hipOffsets.push_back(std::max(lift, -maxHipsDrop * retargeter.target().hipHeight));
    }
    hipOffsets = computeLowerEnvelope(std::move(hipOffsets),
                                      static_cast<int>(std::lround(hipsBlendSeconds * framesPerSecond)), isLoop);

    const Quaternionf modelFromBody = retargeter.target().rest.frame.modelFromBody();
    std::vector<PoseCorrection> corrections;
    corrections.reserve(target.size());
    for (size_t frame = 0; frame < target.size(); ++frame) {
        corrections.push_back({.movesFeet = true,
                               .hipsOffset = modelFromBody * Vector3f(0, hipOffsets[frame], 0),
                               .ankleOffsets = {modelFromBody * offsets[0][frame], modelFromBody * offsets[1][frame]}});
    }
    return corrections;
}

std::vector<Vector3f> computeInPlaceOffsets(const BodyTrace& trace, std::span<const float> times, float hipHeight) {
    animation::RootMotion motion{std::vector<float>(times.begin(), times.end())};
    for (const BodySample& sample : trace) {
        motion.poses.push_back({projectToGround(sample.getHipCenter())});
    }
    const Vector3f start = motion.poses.front().position;
    const Vector3f origin = start.norm() < 0.5F * hipHeight ? start : Vector3f::Zero();
    const std::vector<animation::GroundTransform> sways = motion.computeSways();
    float peakSway = maxSway * hipHeight;
    for (const animation::GroundTransform& sway : sways) {
        peakSway = std::max(peakSway, sway.position.norm());
    }
    std::vector<Vector3f> offsets;
    for (const auto& [sway, pose] : std::views::zip(sways, motion.poses)) {
        offsets.emplace_back(origin + sway.position * (maxSway * hipHeight / peakSway) - pose.position);
    }
    return offsets;
}

}  // namespace rigtailor::retarget
