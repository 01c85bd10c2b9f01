#include "core/formats/fbx_writer/TakeWriter.h"

#include "core/base/Parallel.h"
#include "core/formats/fbx_writer/CurveFitting.h"
#include "core/formats/fbx_writer/NodeWriter.h"
#include "core/model/MeshSpace.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace rigtailor::fbx::writer {
namespace {

constexpr double ticksPerSecond = 46'186'158'000;

struct AnimatedProperty {
    std::string_view curveNodeName;
    std::string_view name;
    double unitScale = 1;
    size_t componentCount = 3;
};

constexpr std::array<AnimatedProperty, 3> transformProperties{
    {{"T", "Lcl Translation", centimetersPerMeter}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}}};
constexpr AnimatedProperty morphWeightProperty{"DeformPercent", "DeformPercent", 100, 1};

/// For each bone, whether each of `transformProperties` has curves.
using KeyedProperties = std::vector<std::array<bool, 3>>;

KeyedProperties findKeyedProperties(const Model& model) {
    KeyedProperties isKeyed;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        const Transform& node = model.skeleton.nodePose[bone];
        const Transform& bind = model.skeleton.bindPose[bone];
        isKeyed.push_back({!node.translation.isApprox(bind.translation, 1e-4F),
                           node.rotation.angularDistance(bind.rotation) > 1e-4F,
                           !node.scale.isApprox(bind.scale, 1e-4F)});
    }
    for (const Clip& clip : model.clips) {
        for (const BoneTracks& tracks : clip.bones) {
            std::array<bool, 3>& flags = isKeyed[tracks.bone];
            flags = {flags[0] || !tracks.translation.times.empty(), flags[1] || !tracks.rotation.times.empty(),
                     flags[2] || !tracks.scale.times.empty()};
        }
    }
    return isKeyed;
}

/// Writes the curves of one clip, reusing its buffers.
class LayerWriter {
public:
    LayerWriter(SceneEncoder& scene, const Clip& clip, ObjectId layerId)
        : m_scene(scene), m_clip(clip), m_layerId(layerId) {}

    /// Writes `keys`, or the constant `defaultValue` if there are none.
    void writeCurveNode(ObjectId targetId, const AnimatedProperty& property, LinearKeys keys,
                        const Vector3d& defaultValue) {
        if (keys.times.empty()) {
            keys.times.push_back(0);
            keys.values.push_back(defaultValue);
        }
        // Some importers take the length of a clip from its keys.
        if (keys.times[0] > 0) {
            keys.times.insert(keys.times.begin(), 0);
            keys.values.insert(keys.values.begin(), Vector3d(keys.values[0]));
        }
        if (keys.times.back() < m_clip.duration) {
            keys.times.push_back(m_clip.duration);
            keys.values.emplace_back(Vector3d(keys.values.back()));
        }
        m_ticks.clear();
        for (const float seconds : keys.times) {
            const std::int64_t ticks = toTicks(seconds, m_clip.framesPerSecond);
            m_ticks.push_back(m_ticks.empty() ? ticks : std::max(ticks, m_ticks.back() + 1));
        }
        constexpr std::array<std::string_view, 3> axisNames{"d|X", "d|Y", "d|Z"};
        const auto getComponentName = [&](size_t component) {
            return property.componentCount == 1 ? std::string_view("d|DeformPercent") : axisNames[component];
        };
        const ObjectId nodeId = m_scene.beginObject("AnimationCurveNode", "AnimCurveNode", property.curveNodeName, "");
        m_scene.beginRecord("Properties70");
        for (size_t component = 0; component < property.componentCount; ++component) {
            m_scene.writeNumber(getComponentName(component), keys.values[0].data()[component] * property.unitScale);
        }
        m_scene.endRecord();
        m_scene.endRecord();
        m_scene.connectObjects(nodeId, m_layerId);
        m_scene.connectObjects(nodeId, targetId, property.name);
        for (size_t component = 0; component < property.componentCount; ++component) {
            m_values.clear();
            for (const Vector3d& value : keys.values) {
                m_values.push_back(static_cast<float>(value.data()[component] * property.unitScale));
            }
            m_scene.connectObjects(writeCurve(), nodeId, getComponentName(component));
        }
    }

private:
    /// Writes `m_ticks` and `m_values`. A constant curve keeps only its first and last key.
    ObjectId writeCurve() {
        constexpr int linearInterpolationFlag = 0x4;
        constexpr int automaticTangentFlag = 0x100;
        // Two 16-bit tangent weights of one third, stored in the bits of a float.
        constexpr auto defaultTangentWeights = std::bit_cast<float>(std::uint32_t{0x0D050D05});
        const ObjectId id = m_scene.beginObject("AnimationCurve", "AnimCurve", "", "");
        m_scene.writeRecord("Default", m_values[0]);
        m_scene.writeRecord("KeyVer", 4008);
        if (m_values.size() > 2 && std::ranges::all_of(m_values, [&](float value) { return value == m_values[0]; })) {
            m_values.resize(2);
            m_scene.writeRecord("KeyTime", std::array{m_ticks.front(), m_ticks.back()});
        } else {
            m_scene.writeRecord("KeyTime", m_ticks);
        }
        m_scene.writeRecord("KeyValueFloat", m_values);
        m_scene.writeRecord("KeyAttrFlags", std::array{linearInterpolationFlag | automaticTangentFlag});
        m_scene.writeRecord("KeyAttrDataFloat", std::array{0.0F, 0.0F, defaultTangentWeights, 0.0F});
        m_scene.writeRecord("KeyAttrRefCount", std::array{static_cast<int>(m_values.size())});
        m_scene.endRecord();
        return id;
    }

    SceneEncoder& m_scene;
    const Clip& m_clip;
    ObjectId m_layerId;
    std::vector<std::int64_t> m_ticks;
    std::vector<float> m_values;
};

Status writeBoneCurves(LayerWriter& layer, const Skeleton& skeleton, const Clip& clip, const KeyedProperties& isKeyed,
                       std::span<const ObjectId> boneIds) {
    std::vector<std::array<LinearKeys, 3>> keysOfBone(skeleton.bones.size());
    RT_CHECK(runInParallel(clip.bones.size(), [&](size_t index) -> Status {
        const BoneTracks& tracks = clip.bones[index];
        std::array<LinearKeys, 3>& keys = keysOfBone[tracks.bone];
        if (!tracks.translation.times.empty()) {
            keys[0] = fitLinearKeys(tracks.translation);
        }
        if (!tracks.rotation.times.empty()) {
            keys[1] = fitEulerKeys(tracks.rotation, computeNodeAngles(skeleton.nodePose[tracks.bone].rotation));
        }
        if (!tracks.scale.times.empty()) {
            keys[2] = fitLinearKeys(tracks.scale);
        }
        return {};
    }));
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const Transform& node = skeleton.nodePose[bone];
        const std::array<Vector3d, 3> defaults{Vector3d(node.translation.cast<double>()),
                                               computeNodeAngles(node.rotation), Vector3d(node.scale.cast<double>())};
        for (size_t property = 0; property < transformProperties.size(); ++property) {
            // The first bone always has a translation curve, because importers discard a take without curves.
            if (isKeyed[bone][property] || (bone == 0 && property == 0 && clip.bones.empty() && clip.morphs.empty())) {
                layer.writeCurveNode(boneIds[bone], transformProperties[property],
                                     std::move(keysOfBone[bone][property]), defaults[property]);
            }
        }
    }
    return {};
}

/// Returns a model with one bone per scene object of `model`, and one clip per clip with their retained tracks.
Model buildObjectAnimation(const Model& model, FeatureCounts& dropped) {
    const auto isUnchanged = [](const Transform& current, const Transform& original) {
        return isSameTransform(current.matrix(), original.matrix());
    };
    Model objects;
    for (const SceneObject& object : model.sceneObjects) {
        objects.skeleton.add({object.name}, computeObjectNodeTransform(object));
    }
    for (const Clip& clip : model.clips) {
        std::vector<BoneTracks>& objectTracks = objects.clips.emplace_back().bones;
        const auto* data = dynamic_cast<const ClipData*>(clip.formatData.get());
        if (data == nullptr) {
            continue;
        }
        const bool isValid = clip.duration == data->duration &&
                             std::ranges::equal(model.skeleton.bindPose, *data->bindPose, isUnchanged);
        for (const auto& [index, name, boneFromObject, tracks] : data->objects) {
            if (isValid && index < model.sceneObjects.size() && model.sceneObjects[index].name == name &&
                isUnchanged(model.sceneObjects[index].boneFromObject, boneFromObject)) {
                objectTracks.emplace_back(tracks).bone = static_cast<BoneIndex>(index);
            } else {
                ++dropped["object animation"];
            }
        }
    }
    return objects;
}

}  // namespace

std::int64_t toTicks(float seconds, float framesPerSecond) {
    constexpr double maxSeconds = 1e8;  // Keeps the result within 63 bits.
    const double time = std::min(static_cast<double>(seconds), maxSeconds);
    const double frameTime = std::round(time * framesPerSecond) / framesPerSecond;
    return std::llround((std::abs(frameTime - time) <= 2e-7 * time ? frameTime : time) * ticksPerSecond);
}

Status writeAnimationStacks(SceneEncoder& scene, const Model& model, const AnimationTargets& targets,
                            FeatureCounts& dropped) {
    const KeyedProperties isKeyed = findKeyedProperties(model);
    const Model objects = buildObjectAnimation(model, dropped);
    const KeyedProperties isObjectKeyed = findKeyedProperties(objects);
    const bool hasObjectTracks =
        std::ranges::any_of(objects.clips, [](const Clip& each) { return !each.bones.empty(); });
    std::set<std::pair<int, int>> keyedMorphs;
    for (const Clip& clip : model.clips) {
        for (const MorphTrack& track : clip.morphs) {
            if (!track.weight.times.empty() && !targets.morphChannelIds[track.mesh].empty()) {
                keyedMorphs.emplace(track.mesh, track.morph);
            }
        }
    }
    const std::vector<std::string> names = listObjectNames(model.clips, "Take");
    for (size_t index = 0; index < names.size(); ++index) {
        const Clip& clip = model.clips[index];
        const ObjectId stackId = scene.beginObject("AnimationStack", "AnimStack", names[index], "");
        scene.beginRecord("Properties70");
        scene.writeTime("LocalStart", 0);
        scene.writeTime("LocalStop", toTicks(clip.duration, clip.framesPerSecond));
        scene.writeTime("ReferenceStart", 0);
        scene.writeTime("ReferenceStop", toTicks(clip.duration, clip.framesPerSecond));
        scene.endRecord();
        scene.endRecord();
        // Blender appends the name of a layer to its actions, unless it equals that of the stack.
        const ObjectId layerId = scene.beginObject("AnimationLayer", "AnimLayer", names[index], "");
        scene.endRecord();
        scene.connectObjects(layerId, stackId);

        LayerWriter layer(scene, clip, layerId);
        RT_CHECK(writeBoneCurves(layer, model.skeleton, clip, isKeyed, targets.boneIds));
        if (hasObjectTracks) {
            RT_CHECK(writeBoneCurves(layer, objects.skeleton, objects.clips[index], isObjectKeyed, targets.objectIds));
        }
        std::map<std::pair<int, int>, LinearKeys> keysOfMorph;
        for (const MorphTrack& track : clip.morphs) {
            if (!track.weight.times.empty()) {
                keysOfMorph[{track.mesh, track.morph}] = fitLinearKeys(track.weight);
            }
        }
        for (const auto& [mesh, morph] : keyedMorphs) {
            layer.writeCurveNode(targets.morphChannelIds[mesh][morph], morphWeightProperty,
                                 std::move(keysOfMorph[{mesh, morph}]),
                                 Vector3d::Constant(model.meshes[mesh].morphs[morph].defaultWeight));
        }
    }
    return {};
}

void writeTakeList(RecordEncoder& file, const Model& model) {
    const std::vector<std::string> names = listObjectNames(model.clips, "Take");
    file.beginRecord("Takes");
    file.writeRecord("Current", "");
    for (size_t index = 0; index < names.size(); ++index) {
        const std::int64_t stop = toTicks(model.clips[index].duration, model.clips[index].framesPerSecond);
        file.beginRecord("Take", names[index]);
        file.writeRecord("FileName", std::format("Take_{}.tak", index + 1));
        file.writeRecord("LocalTime", std::int64_t{0}, stop);
        file.writeRecord("ReferenceTime", std::int64_t{0}, stop);
        file.endRecord();
    }
    file.endRecord();
}

}  // namespace rigtailor::fbx::writer
