#include "core/formats/gltf/reading/ClipReader.h"

#include "core/formats/gltf/document/GltfErrors.h"

#include <numeric>

namespace rigtailor::gltf {
namespace {

/// A sampler's keys, with all components in one flat array.
using FlatTrack = Track<float>;

Diagnostic makeClipError(const Document& document, const Clip& clip, std::string_view cause) {
    return makeParseError(document.location, "The clip '{}' {}", clip.name, cause);
}

/// Returns the key times of each input accessor of `animation`, non-negative and strictly ascending.
Result<std::map<int, std::vector<float>>> readKeyTimes(const Document& document, const Animation& animation,
                                                       const Clip& clip, AccessorReader& accessors) {
    std::map<int, std::vector<float>> timesOfInput;
    float start = 0;
    for (const AnimationSampler& sampler : animation.samplers) {
        if (timesOfInput.contains(sampler.input)) {
            continue;
        }
        RT_TRY(std::vector<float> times, accessors.readFloats(sampler.input, 1));
        const auto isFinite = [](float time) { return std::isfinite(time); };
        if (!std::ranges::all_of(times, isFinite) || !std::ranges::is_sorted(times)) {
            return makeClipError(document, clip, "has key times that are not ascending");
        }
        start = times.empty() ? start : std::min(start, times.front());
        timesOfInput.emplace(sampler.input, std::move(times));
    }
    for (auto& [input, times] : timesOfInput) {
        // Some exporters write a discontinuity as two keys with the same time.
        float minTime = 0;
        for (float& time : times) {
            time = std::max(time - start, minTime);
            minTime = std::nextafter(time, std::numeric_limits<float>::max());
        }
    }
    return timesOfInput;
}

/// glTF stores no frame rate, so it is estimated from the intervals of baked keys. Returns `fallback` on failure.
float estimateFrameRate(std::span<const float> times, float fallback) {
    if (times.size() < 3) {
        return fallback;
    }
    std::vector<float> intervals(times.size() - 1);
    std::ranges::transform(times.subspan(1), times, intervals.begin(), std::minus{});
    std::ranges::nth_element(intervals, intervals.begin() + std::ssize(intervals) / 2);
    // Times may be rounded, so average the intervals near the median.
    const float median = intervals[intervals.size() / 2];
    std::erase_if(intervals, [&](float interval) { return std::abs(interval - median) > median / 4; });
    const auto rate = static_cast<float>(intervals.size() / std::accumulate(intervals.begin(), intervals.end(), 0.0));
    return rate > 11.5F && rate < 241 && std::abs(rate / std::round(rate) - 1) < 0.01F ? std::round(rate) : fallback;
}

template <int Size>
Track<Eigen::Matrix<float, Size, 1>> toVectorTrack(FlatTrack flat) {
    return {std::move(flat.times), toVectors<Size>(flat.values), flat.interpolation};
}

Track<Quaternionf> toRotationTrack(FlatTrack flat) {
    Track<Quaternionf> track{std::move(flat.times), {}, flat.interpolation};
    track.values.reserve(flat.values.size() / 4);
    for (size_t index = 0; index < flat.values.size() / 4; ++index) {
        const Quaternionf value(&flat.values[index * 4]);
        const bool isTangent = flat.interpolation == Interpolation::CubicSpline && index % 3 != 1;
        track.values.push_back(isTangent ? value : normalizeRotation(value));
    }
    return track;
}

std::vector<Track<float>> toMorphTracks(const FlatTrack& flat, size_t morphCount) {
    std::vector<Track<float>> tracks(morphCount, {flat.times, {}, flat.interpolation});
    for (size_t index = 0; index < flat.values.size(); ++index) {
        tracks[index % morphCount].values.push_back(flat.values[index]);
    }
    return tracks;
}

/// Each key has `width` elements of `components` values.
Result<FlatTrack> readSampler(const Document& document, const Clip& clip, const AnimationSampler& sampler,
                              std::span<const float> times, int components, size_t width, AccessorReader& accessors) {
    FlatTrack flat;
    if (sampler.interpolation == "STEP") {
        flat.interpolation = Interpolation::Step;
    } else if (sampler.interpolation == "CUBICSPLINE") {
        flat.interpolation = Interpolation::CubicSpline;
    } else if (sampler.interpolation != "LINEAR") {
        return makeClipError(document, clip, std::format("has the unknown interpolation '{}'", sampler.interpolation));
    }
    const size_t valuesPerKey = flat.interpolation == Interpolation::CubicSpline ? 3 : 1;
    if (accessors.getElementCount(sampler.output) != times.size() * valuesPerKey * width) {
        return makeClipError(document, clip, "has a track whose values do not match its keys");
    }
    RT_CHECK(accessors.consumeByteBudget((times.size() + 16) * width));
    RT_TRY(flat.values, accessors.readFloats(sampler.output, components));
    flat.times.assign_range(times);
    return flat;
}

Status retainChannel(const Document& document, const Clip& clip, const AnimationChannel& channel,
                     const AnimationSampler& sampler, std::span<const float> times, AccessorReader& accessors,
                     SourceClip& source) {
    if (times.empty() || (channel.node < 0 && channel.pointer.empty())) {
        return {};
    }
    const Accessor& output = document.gltf.accessors[sampler.output];
    const size_t elementsPerValue = times.size() * (sampler.interpolation == "CUBICSPLINE" ? 3 : 1);
    RetainedChannel retained{.target = channel,
                             .components = output.components,
                             .isBoolean = output.componentType == ComponentType::UnsignedByte && !output.isNormalized &&
                                          channel.pointer.contains("/extensions/KHR_node_")};
    RT_TRY(retained.keys, readSampler(document, clip, sampler, times, output.components,
                                      std::max<size_t>(output.count / elementsPerValue, 1), accessors));
    if (!std::ranges::all_of(retained.keys.values, [](float value) { return std::isfinite(value); })) {
        return makeClipError(document, clip, "has a number that is not finite");
    }
    if (channel.path == "rotation" && output.components == 4) {
        const Track<Quaternionf> rotations = toRotationTrack(retained.keys);
        for (size_t index = 0; index < rotations.values.size(); ++index) {
            std::ranges::copy(rotations.values[index].coeffs(), &retained.keys.values[index * 4]);
        }
    }
    ++source.features[retained.getFeatureName()];
    source.channels.push_back(std::move(retained));
    return {};
}

}  // namespace

Result<Clip> readClip(const Document& document, int animation, const ClipTargets& targets, AccessorReader& accessors) {
    const Animation& source = document.gltf.animations[animation];
    Clip clip{.name = source.name.empty() ? std::format("clip_{}", animation) : source.name};
    RT_TRY(const auto timesOfInput, readKeyTimes(document, source, clip, accessors));
    std::span<const float> densestTimes;
    for (const auto& [input, times] : timesOfInput) {
        clip.duration = times.empty() ? clip.duration : std::max(clip.duration, times.back());
        densestTimes = times.size() > densestTimes.size() ? times : densestTimes;
    }
    clip.framesPerSecond = estimateFrameRate(densestTimes, clip.framesPerSecond);

    const auto origin =
        createSource<SourceClip>(targets.file, findItem(*document.root, {"animations"}, animation), animation);
    origin->duration = clip.duration;
    clip.formatData = origin;

    std::map<BoneIndex, BoneTracks> tracksOfBone;
    std::map<int, std::vector<Track<float>>> tracksOfMesh;
    for (const AnimationChannel& channel : source.channels) {
        if (channel.sampler >= std::ssize(source.samplers)) {
            return makeClipError(document, clip, "uses a sampler that does not exist");
        }
        const AnimationSampler& sampler = source.samplers[channel.sampler];
        const auto readKeys = [&](int components, size_t width = 1) {
            return readSampler(document, clip, sampler, timesOfInput.at(sampler.input), components, width, accessors);
        };
        const std::string& path = channel.path;
        const BoneIndex bone = channel.node >= 0 ? targets.boneOfNode[channel.node] : noBone;
        const int mesh = channel.node >= 0 ? targets.meshOfNode[channel.node] : -1;
        if (path == "weights" && mesh >= 0 && !targets.meshes[mesh].morphs.empty()) {
            RT_TRY(const FlatTrack flat, readKeys(1, targets.meshes[mesh].morphs.size()));
            tracksOfMesh[mesh] = toMorphTracks(flat, targets.meshes[mesh].morphs.size());
        } else if (path == "rotation" && bone != noBone) {
            RT_TRY(FlatTrack flat, readKeys(4));
            tracksOfBone[bone].rotation = toRotationTrack(std::move(flat));
        } else if ((path == "translation" || path == "scale") && bone != noBone) {
            RT_TRY(FlatTrack flat, readKeys(3));
            BoneTracks& tracks = tracksOfBone[bone];
            (path == "scale" ? tracks.scale : tracks.translation) = toVectorTrack<3>(std::move(flat));
        } else {
            RT_CHECK(
                retainChannel(document, clip, channel, sampler, timesOfInput.at(sampler.input), accessors, *origin));
        }
    }
    for (auto& [bone, tracks] : tracksOfBone) {
        tracks.bone = bone;
        clip.bones.push_back(std::move(tracks));
    }
    for (auto& [mesh, tracks] : tracksOfMesh) {
        for (int morph = 0; morph < std::ssize(tracks); ++morph) {
            clip.morphs.push_back({mesh, morph, std::move(tracks[morph])});
        }
    }
    return clip;
}

}  // namespace rigtailor::gltf
