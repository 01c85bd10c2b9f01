#include "core/animation/ClipBuilding.h"
#include "core/formats/assimp/worker/SceneGraph.h"

namespace rigtailor::assimp {
namespace {

/// Appends `keys` to `track`, skipping those whose time does not ascend from 0.
template <class Value, class Key>
void appendSceneKeys(Track<Value>& track, std::span<Key> keys, double ticksPerSecond, const auto& convertValue) {
    for (const Key& key : keys) {
        const auto seconds = static_cast<float>(key.mTime / ticksPerSecond);
        if (track.times.empty() ? seconds >= 0 : seconds > track.times.back()) {
            animation::appendKey(track, seconds, convertValue(key.mValue));
        }
    }
}

BoneTracks convertChannel(const aiNodeAnim& channel, const SceneNode& node, const SceneGraph& graph,
                          double ticksPerSecond) {
    const Quaternionf upRotation = node.parent < 0 ? graph.upRotation : Quaternionf::Identity();
    BoneTracks tracks{node.bone};
    appendSceneKeys(tracks.translation, std::span(channel.mPositionKeys, channel.mNumPositionKeys), ticksPerSecond,
                    [&](const aiVector3D& value) { return Vector3f(upRotation * graph.convertPosition(value)); });
    appendSceneKeys(tracks.rotation, std::span(channel.mRotationKeys, channel.mNumRotationKeys), ticksPerSecond,
                    [&](const aiQuaternion& value) {
                        return upRotation * Quaternionf(value.w, value.x, value.y, value.z).normalized();
                    });
    appendSceneKeys(tracks.scale, std::span(channel.mScalingKeys, channel.mNumScalingKeys), ticksPerSecond,
                    [](const aiVector3D& value) { return Vector3f(value.x, value.y, value.z); });
    return tracks;
}

/// Sets the duration from the last key, and the frame rate from the rotation track with the most keys if it is baked.
void deriveClipTiming(Clip& clip) {
    std::span<const float> densestTimes;
    for (const BoneTracks& tracks : clip.bones) {
        for (const std::vector<float>* times :
             {&tracks.translation.times, &tracks.rotation.times, &tracks.scale.times}) {
            clip.duration = std::max(clip.duration, times->empty() ? 0 : times->back());
        }
        densestTimes = tracks.rotation.times.size() > densestTimes.size() ? tracks.rotation.times : densestTimes;
    }
    if (const size_t middle = densestTimes.size() / 2; middle > 0) {
        const float rate = std::round(1 / (densestTimes[middle] - densestTimes[middle - 1]));
        clip.framesPerSecond = rate >= 10 && rate <= 120 ? rate : clip.framesPerSecond;
    }
}

void applyColladaClip(Clip& clip, const ColladaClip& source, const Model& model, const MeshesByGeometry& meshes) {
    clip.name = source.name;
    clip.duration = source.duration;
    for (const ColladaMorphTrack& track : source.morphTracks) {
        for (auto [entry, end] = meshes.equal_range(track.geometryId); entry != end; ++entry) {
            if (track.morph < std::ssize(model.meshes[entry->second].morphs)) {
                clip.morphs.push_back({entry->second, track.morph, track.weight});
            }
        }
    }
}

}  // namespace

Status addSceneClips(Model& model, const SceneGraph& graph, const MeshesByGeometry& meshes) {
    constexpr double defaultTicksPerSecond = 25;
    for (const aiAnimation* source : std::span(graph.scene.mAnimations, graph.scene.mNumAnimations)) {
        const double ticksPerSecond = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : defaultTicksPerSecond;
        std::map<BoneIndex, BoneTracks> tracksByBone;
        for (const aiNodeAnim* channel : std::span(source->mChannels, source->mNumChannels)) {
            for (auto [entry, end] = graph.nodesByName.equal_range(channel->mNodeName.C_Str()); entry != end; ++entry) {
                const SceneNode& node = graph.nodes[entry->second];
                tracksByBone[node.bone] = convertChannel(*channel, node, graph, ticksPerSecond);
            }
        }
        Clip clip{.name = source->mName.C_Str()};
        clip.bones.assign_range(tracksByBone | std::views::values | std::views::as_rvalue);
        // Assimp prefixes the name of a COLLADA animation with that of its container.
        const std::string key = clip.name.substr(clip.name.rfind('_') + 1);
        if (const auto found = graph.annotations.clips.find(key); found != graph.annotations.clips.end()) {
            applyColladaClip(clip, found->second, model, meshes);
        }
        deriveClipTiming(clip);
        if (!clip.bones.empty() || !clip.morphs.empty()) {
            model.clips.push_back(std::move(clip));
        }
    }
    return checkLimit(limits::importedObjects, model.clips.size(), {});
}

}  // namespace rigtailor::assimp
