#include "core/formats/studio/DmxClips.h"

#include "core/base/Paths.h"
#include "core/formats/studio/StudioLimits.h"

#include <algorithm>

namespace rigtailor::studio {
namespace {

/// Maps an animation's frame indices to key times in ticks.
struct FrameTiming {
    double framesPerSecond = 30;
    double lastFrame = 0;
    double offsetTicks = 0;
    double scale = 1;

    size_t frameCount() const { return static_cast<size_t>(lastFrame) + 1; }

    double getTicks(size_t frame) const { return (frame * dmxTicksPerSecond / framesPerSecond + offsetTicks) * scale; }
};

struct ChannelKeys {
    std::span<const double> ticks;
    std::span<const double> values;
};

FrameTiming readTiming(const DmxDocument& document, const DmxElement& animation) {
    FrameTiming timing;
    if (const double rate = animation.getNumber({"frameRate"}, 0); rate >= 1) {
        timing.framesPerSecond = rate;
    }
    if (const DmxElement* frame = document.findChild(&animation, "timeFrame")) {
        const double durationTicks = frame->getNumber({"duration", "durationTime"}, 0);
        timing.lastFrame = std::round(durationTicks * timing.framesPerSecond / dmxTicksPerSecond);
        timing.offsetTicks = frame->getNumber({"offset", "offsetTime"}, 0);
        timing.scale = frame->getNumber({"scale"}, 1);
    }
    return timing;
}

/// Returns the keys of the topmost non-empty layer, or else the log's default value.
ChannelKeys readChannelKeys(const DmxDocument& document, const DmxElement* log) {
    static constexpr std::array<double, 1> zeroTime{0};
    ChannelKeys keys;
    if (log != nullptr && log->getNumber({"usedefaultvalue"}, 0) != 0) {
        keys = {zeroTime, log->findAttribute({"defaultvalue"}).numbers};
    }
    for (const DmxElement* layer : document.getChildren(log, "layers")) {
        if (layer != nullptr && !layer->findAttribute({"times"}).numbers.empty()) {
            keys = {layer->findAttribute({"times"}).numbers, layer->findAttribute({"values"}).numbers};
        }
    }
    return keys;
}

/// Returns false if `keys` is malformed.
bool applyKeys(const ChannelKeys& keys, bool isRotation, BoneIndex bone, const FrameTiming& timing, StudioClip& clip) {
    const size_t width = isRotation ? 4 : 3;
    const auto isValid = [](double number) { return isInSafeRange(number); };
    if (keys.values.size() != width * keys.ticks.size() || !std::ranges::all_of(keys.values, isValid) ||
        !std::ranges::all_of(keys.ticks, isValid) || !std::ranges::is_sorted(keys.ticks)) {
        return false;
    }
    for (size_t frame = 0; frame < clip.frames.size(); ++frame) {
        // Key times are rounded to integer ticks, so a key within one tick of the frame is used without interpolation.
        const double ticks = timing.getTicks(frame);
        const size_t upperIndex = std::ranges::upper_bound(keys.ticks, ticks + 1) - keys.ticks.begin();
        const size_t from = std::max<size_t>(upperIndex, 1) - 1;
        const bool isBetween = upperIndex < keys.ticks.size() && ticks > keys.ticks[from] + 1;
        const size_t to = isBetween ? upperIndex : from;
        const double blend = isBetween ? (ticks - keys.ticks[from]) / (keys.ticks[to] - keys.ticks[from]) : 0;
        const std::span<const double> a = keys.values.subspan(from * width, width);
        const std::span<const double> b = keys.values.subspan(to * width, width);
        Isometry3d& transform = clip.frames[frame][bone];
        if (!isRotation) {
            transform.translation() = (1 - blend) * Vector3d(a.data()) + blend * Vector3d(b.data());
            continue;
        }
        const auto first = toDmxRotation(a);
        const auto second = toDmxRotation(b);
        if (!first || !second) {
            return false;
        }
        transform.linear() = first->slerp(blend, *second).toRotationMatrix();
    }
    return true;
}

Status applyChannels(const DmxDocument& document, const DmxSkeleton& skeleton, const DmxElement& animation,
                     const FrameTiming& timing, StudioClip& clip) {
    // If several channels target one value, the last takes precedence.
    std::map<std::pair<BoneIndex, bool>, ChannelKeys> keysOfValue;
    for (const DmxElement* channel : document.getChildren(&animation, "channels")) {
        const auto target = skeleton.boneOfTransform.find(document.findChild(channel, "toElement"));
        if (target == skeleton.boneOfTransform.end()) {
            continue;
        }
        const std::string_view value = channel->getString("toAttribute");
        const ChannelKeys keys = readChannelKeys(document, document.findChild(channel, "log"));
        if ((value == "position" || value == "orientation") && !keys.ticks.empty()) {
            keysOfValue[{target->second, value == "orientation"}] = keys;
        }
    }
    for (const auto& [value, keys] : keysOfValue) {
        if (!applyKeys(keys, value.second, value.first, timing, clip)) {
            return document.makeParseError(std::format("Animation '{}' has invalid keys for bone '{}'", clip.name,
                                                       skeleton.bones[value.first].name));
        }
    }
    return {};
}

/// Checks the durations of `animations` before frames are allocated; the file size does not bound them.
Status checkDurations(const DmxDocument& document, std::span<const DmxElement* const> animations, size_t boneCount) {
    std::uint64_t sampleCount = 0;
    for (const DmxElement* animation : animations) {
        const FrameTiming timing = readTiming(document, *animation);
        if (timing.lastFrame < 0 || !isInSafeRange(Eigen::Vector4d(timing.framesPerSecond, timing.lastFrame,
                                                                   timing.offsetTicks, timing.scale))) {
            return document.makeParseError(std::format("Animation '{}' has an invalid duration", animation->name));
        }
        RT_CHECK(checkLimit(limits::studioFrames, timing.frameCount(), {document.file}));
        sampleCount += timing.frameCount() * std::max<size_t>(boneCount, 1);
        RT_CHECK(checkLimit(limits::studioSamples, sampleCount, {document.file}));
        RT_CHECK(checkLimit(limits::studioNameBytes, animation->name.size(), {document.file}));
    }
    return {};
}

}  // namespace

Result<std::vector<StudioClip>> readDmxClips(const DmxDocument& document, const DmxSkeleton& skeleton) {
    const DmxElement* list = document.findChild(&document.elements.front(), "animationList");
    std::vector<const DmxElement*> animations = document.getChildren(list, "animations");
    std::erase(animations, nullptr);
    RT_CHECK(checkDurations(document, animations, skeleton.bones.size()));
    std::vector<StudioClip> clips;
    clips.reserve(animations.size());
    for (const DmxElement* animation : animations) {
        const FrameTiming timing = readTiming(document, *animation);
        clips.push_back({animation->name.empty() ? formatPath(document.file.stem()) : std::string(animation->name),
                         timing.framesPerSecond, std::vector(timing.frameCount(), skeleton.savedPose)});
        RT_CHECK(applyChannels(document, skeleton, *animation, timing, clips.back()));
    }
    return clips;
}

}  // namespace rigtailor::studio
