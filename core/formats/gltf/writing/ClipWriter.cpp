#include "core/formats/gltf/writing/ClipWriter.h"

#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/gltf/writing/SourceSpace.h"

#include <nlohmann/json.hpp>

#include <set>

namespace rigtailor::gltf {
namespace {

/// A track with all components in one flat array.
struct Channel {
    int node = 0;
    std::string_view path;
    Track<float> keys;
    int components = 1;
    bool isBoolean = false;
    std::string pointer;  ///< Replaces `node` if it is not empty.

    bool isCubic() const { return keys.interpolation == Interpolation::CubicSpline; }
    size_t valuesPerKey() const { return keys.values.size() / keys.times.size(); }
};

Channel createChannel(int node, std::string_view path, const Track<Vector3f>& track) {
    const std::span<const float> numbers = toFloatSpan<3>(track.values);
    return {node, path, {track.times, {numbers.begin(), numbers.end()}, track.interpolation}, 3};
}

Channel createChannel(int node, std::string_view path, const Track<Quaternionf>& track) {
    Channel channel{node, path, {track.times, {}, track.interpolation}, 4};
    channel.keys.values.reserve(track.values.size() * 4);
    for (size_t index = 0; index < track.values.size(); ++index) {
        const bool isTangent = channel.isCubic() && index % 3 != 1;
        const Quaternionf value = isTangent ? track.values[index] : normalizeRotation(track.values[index]);
        channel.keys.values.insert(channel.keys.values.end(), value.coeffs().begin(), value.coeffs().end());
    }
    return channel;
}

bool isSameValue(const Vector3f& a, const Vector3f& b) {
    return a.isApprox(b, 1e-6F);
}

bool isSameValue(const Quaternionf& a, const Quaternionf& b) {
    return a.angularDistance(b) < 1e-6F;
}

std::vector<Channel> createBoneChannels(const Clip& clip, const Skeleton& skeleton, std::span<const OutputNode> nodes) {
    static const BoneTracks emptyTracks;
    std::vector<const BoneTracks*> tracksOfBone(skeleton.size(), &emptyTracks);
    for (const BoneTracks& tracks : clip.bones) {
        tracksOfBone[tracks.bone] = &tracks;
    }
    std::vector<Channel> channels;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const auto addChannel = [&]<class Value>(const char* path, const Track<Value>& track, Value Transform::* part) {
            const Value& nodeValue = skeleton.nodePose[bone].*part;
            if (!track.times.empty()) {
                channels.push_back(createChannel(bone, path, track));
            } else if (!isSameValue(nodeValue, nodes[bone].parentFromNode.*part)) {
                channels.push_back(createChannel(bone, path, Track<Value>{{0}, {nodeValue}}));
            }
        };
        addChannel("translation", tracksOfBone[bone]->translation, &Transform::translation);
        addChannel("rotation", tracksOfBone[bone]->rotation, &Transform::rotation);
        addChannel("scale", tracksOfBone[bone]->scale, &Transform::scale);
    }
    return channels;
}

/// Morph weight tracks, keyed by morph index.
using WeightTracks = std::map<int, const Track<float>*>;

/// Returns the sample times for a linear approximation of `tracks`: each key, the instant before each step, and each
/// frame of a spline.
std::vector<float> mergeKeyTimes(const WeightTracks& tracks, const Clip& clip) {
    std::set<float> times;
    for (const auto& [morph, track] : tracks) {
        times.insert(track->times.begin(), track->times.end());
        for (size_t key = 1; track->interpolation == Interpolation::Step && key < track->times.size(); ++key) {
            times.insert(std::nextafter(track->times[key], 0.0F));
        }
        const int frameCount = track->interpolation == Interpolation::CubicSpline ? animation::countFrames(clip) : 0;
        for (int frame = 0; frame < frameCount; ++frame) {
            times.insert(animation::getFrameTime(clip, frame));
        }
    }
    return {times.begin(), times.end()};
}

/// Merges `tracks` into one channel, because glTF stores all morph weights of `mesh` in a single channel.
Channel createWeightsChannel(int node, const Mesh& mesh, const WeightTracks& tracks, const Clip& clip) {
    const Track<float>& first = *tracks.begin()->second;
    const bool haveSameKeys = std::ranges::all_of(tracks, [&](const auto& entry) {
        return entry.second->times == first.times && entry.second->interpolation == first.interpolation;
    });
    Channel channel{node, "weights",
                    haveSameKeys ? Track<float>{first.times, {}, first.interpolation}
                                 : Track<float>{mergeKeyTimes(tracks, clip)}};
    const size_t rowCount = haveSameKeys ? first.values.size() : channel.keys.times.size();
    for (size_t row = 0; row < rowCount; ++row) {
        const bool isTangent = channel.isCubic() && row % 3 != 1;
        for (int morph = 0; morph < std::ssize(mesh.morphs); ++morph) {
            float weight = isTangent ? 0 : mesh.morphs[morph].defaultWeight;
            if (const auto track = tracks.find(morph); track != tracks.end()) {
                weight = haveSameKeys ? track->second->values[row]
                                      : animation::sampleTrack(*track->second, channel.keys.times[row]);
            }
            channel.keys.values.push_back(weight);
        }
    }
    return channel;
}

void addWeightChannels(const Clip& clip, const Model& model, std::span<const int> nodeOfMesh,
                       std::vector<Channel>& channels) {
    std::map<int, WeightTracks> tracksOfMesh;
    for (const MorphTrack& track : clip.morphs) {
        if (!track.weight.times.empty() && nodeOfMesh[track.mesh] >= 0) {
            tracksOfMesh[track.mesh][track.morph] = &track.weight;
        }
    }
    for (const auto& [mesh, tracks] : tracksOfMesh) {
        channels.push_back(createWeightsChannel(nodeOfMesh[mesh], model.meshes[mesh], tracks, clip));
    }
}

/// Returns `pointer` with the output index of the object of `file` that it addresses, or an empty string if that object
/// or the extension that holds the animated property was not written.
std::string remapPointer(OutputDocument& output, const SourceFile& file, std::string_view pointer) {
    constexpr std::pair<std::string_view, ObjectKind> arrays[] = {
        {"/nodes/", ObjectKind::Node},
        {"/materials/", ObjectKind::Material},
        {"/meshes/", ObjectKind::Mesh},
        {"/cameras/", ObjectKind::Camera},
        {"/extensions/KHR_lights_punctual/lights/", ObjectKind::Light}};
    for (const auto& [prefix, kind] : arrays) {
        const size_t end = pointer.find('/', prefix.size());
        if (!pointer.starts_with(prefix) || end == std::string_view::npos) {
            continue;
        }
        const std::optional<int> sourceIndex = parseInteger(pointer.substr(prefix.size(), end - prefix.size()));
        const int index = output.resolveReference(file, kind, sourceIndex.value_or(-1));
        const std::string remapped = std::format("{}{}{}", prefix, index, pointer.substr(end));
        const json* owner = &output.root;
        for (const std::string_view segment :
             split(std::string_view(remapped).substr(1, remapped.rfind('/') - 1), '/')) {
            owner = owner->is_array() ? &findItem(*owner, {}, parseInteger(segment).value_or(-1))
                                      : &findMember(*owner, {std::string(segment).c_str()});
        }
        return owner->is_null() ? "" : remapped;
    }
    return {};
}

/// Returns the output node of the core channel `target` of `file`, or -1 if its keys no longer apply to that node.
int remapChannelNode(OutputDocument& output, const SourceFile& file, const AnimationChannel& target,
                     std::span<const OutputNode> nodes) {
    const int node = output.resolveReference(file, ObjectKind::Node, target.node);
    if (target.path == "weights") {
        const json& mesh =
            findItem(output.root, {"meshes"}, getInteger(findItem(output.root, {"nodes"}, node), {"mesh"}));
        return findItem(mesh, {"primitives"}, 0).contains("targets") ? node : -1;
    }
    if (target.path != "translation" && target.path != "rotation" && target.path != "scale") {
        return -1;
    }
    const bool isUnmoved = node < 0 || node >= std::ssize(nodes) || !nodes[node].isRigid ||
                           isSameLocalTransform(nodes[node].parentFromNode,
                                                SourceSpace(output.model, file).computeParentFromNode(target.node));
    return isUnmoved ? node : -1;
}

/// The channels are dropped if the clip was trimmed or retimed, because their keys were not.
void addRetainedChannels(OutputDocument& output, const Clip& clip, std::span<const OutputNode> nodes,
                         std::vector<Channel>& channels) {
    const auto* source = findSource<SourceClip>(clip.formatData);
    if (source == nullptr) {
        return;
    }
    const SourceSpace space(output.model, *source->file);
    const bool hasSourceTiming = std::abs(clip.duration - source->duration) <= 1e-4F;
    for (const RetainedChannel& retained : source->channels) {
        Channel channel{-1, retained.target.path, retained.keys, retained.components, retained.isBoolean};
        space.convertKeys(retained.target, channel.components, channel.keys);
        if (retained.target.node >= 0) {
            channel.node = remapChannelNode(output, *source->file, retained.target, nodes);
        } else {
            channel.pointer = remapPointer(output, *source->file, retained.target.pointer);
        }
        if (hasSourceTiming && (channel.node >= 0 || !channel.pointer.empty())) {
            channels.push_back(std::move(channel));
        } else {
            output.countDropped(retained.getFeatureName());
        }
    }
}

/// Duplicates the first or last key at `time`, with a constant value between the two.
void extendChannel(Channel& channel, float time) {
    auto& [times, values, interpolation] = channel.keys;
    const bool isBefore = time < times.front();
    const auto width = static_cast<std::ptrdiff_t>(channel.valuesPerKey());
    const auto edge = isBefore ? values.begin() : values.end() - width;
    std::vector<float> key(edge, edge + width);
    if (channel.isCubic()) {
        const std::ptrdiff_t third = width / 3;
        std::fill_n(isBefore ? edge : edge + 2 * third, third, 0.0F);
        std::fill_n(key.begin(), third, 0.0F);
        std::fill_n(key.begin() + 2 * third, third, 0.0F);
    }
    values.insert(isBefore ? values.begin() : values.end(), key.begin(), key.end());
    times.insert(isBefore ? times.begin() : times.end(), time);
}

/// Adds keys at 0 and `duration` if no channel has them (glTF stores no time range); makes one-key splines linear.
void addBoundaryKeys(std::vector<Channel>& channels, float duration) {
    for (Channel& channel : channels) {
        if (channel.isCubic() && channel.keys.times.size() == 1) {
            const size_t width = channel.valuesPerKey() / 3;
            const auto value = std::span(channel.keys.values).subspan(width, width);
            channel.keys = {channel.keys.times, {value.begin(), value.end()}};
        }
    }
    if (std::ranges::all_of(channels, [](const Channel& channel) { return channel.keys.times.front() > 0; })) {
        extendChannel(channels.front(), 0);
    }
    if (std::ranges::all_of(channels, [&](const Channel& channel) { return channel.keys.times.back() < duration; })) {
        extendChannel(channels.front(), duration);
    }
}

}  // namespace

void writeClip(OutputDocument& output, const Clip& clip, std::span<const OutputNode> nodes) {
    if (nodes.empty()) {
        output.countDropped("clip");
        return;
    }
    const Skeleton& skeleton = output.model.skeleton;
    std::vector<Channel> channels = createBoneChannels(clip, skeleton, nodes);
    addWeightChannels(clip, output.model, output.nodeOfMesh, channels);
    addRetainedChannels(output, clip, nodes, channels);
    if (channels.empty()) {
        channels.push_back(
            createChannel(0, "translation", Track<Vector3f>{{0}, {nodes[0].parentFromNode.translation}}));
    }
    addBoundaryKeys(channels, clip.duration);
    json animation = output.copyDefinition(findSource(clip.formatData));
    animation["name"] = clip.name;
    json& samplers = animation["samplers"];
    json& targets = animation["channels"];
    for (const Channel& channel : channels) {
        json& written = targets.emplace_back();
        written["sampler"] = samplers.size();
        json& target = written["target"];
        target["path"] = channel.path;
        if (channel.pointer.empty()) {
            target["node"] = channel.node;
        } else {
            target["extensions"]["KHR_animation_pointer"]["pointer"] = channel.pointer;
        }
        json& sampler = samplers.emplace_back();
        sampler["input"] = output.buffer.addKeyTimes(channel.keys.times);
        sampler["output"] = channel.isBoolean ? output.buffer.addBooleanKeyValues(channel.keys.values)
                                              : output.buffer.addKeyValues(channel.keys.values, channel.components);
        sampler["interpolation"] =
            channel.isCubic() ? "CUBICSPLINE" : (channel.keys.interpolation == Interpolation::Step ? "STEP" : "LINEAR");
    }
    output.appendObject({}, "animations", std::move(animation));
}

}  // namespace rigtailor::gltf
