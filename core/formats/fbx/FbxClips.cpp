#include "core/formats/fbx/FbxClips.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/fbx/FbxTake.h"
#include "core/formats/fbx/FbxTasks.h"
#include "core/math/RotationMath.h"

namespace rigtailor::fbx {
namespace {

double readFrameRate(const FbxDocument& document) {
    constexpr double ntsc = 1000.0 / 1001;
    const double custom = document.settings.getNumber("CustomFrameRate", 30);
    const std::array<double, 19> byTimeMode{30, 120, 100,  60,        50,     48, 30, 30,        30 * ntsc, 30 * ntsc,
                                            25, 24,  1000, 24 * ntsc, custom, 96, 72, 60 * ntsc, 120 * ntsc};
    const double mode = document.settings.getNumber("TimeMode", 0);
    const auto version6Rate = parseNumber((*document.root)["Version5"]["Settings"]["FrameRate"].getString());
    const double rate = mode > 0 && isIndexBelow(mode, byTimeMode.size()) ? byTimeMode[static_cast<size_t>(mode)]
                                                                          : version6Rate.value_or(30);
    return rate >= 1 && rate <= 1000 ? rate : 30;
}

bool isSameKey(float a, float b) {
    return a == b;
}

bool isSameKey(const Vector3f& a, const Vector3f& b) {
    return (a - b).squaredNorm() <= 4e-12F * a.squaredNorm() + 1e-18F;
}

bool isSameKey(const Quaternionf& a, const Quaternionf& b) {
    return std::min((a.coeffs() - b.coeffs()).squaredNorm(), (a.coeffs() + b.coeffs()).squaredNorm()) <= 1e-12F;
}

/// Appends `value` to `track`, which stores a single value while it is constant.
template <class Value>
void recordKey(Track<Value>& track, size_t sample, size_t sampleCount, const Value& value) {
    if (track.values.size() == 1) {
        if (isSameKey(track.values[0], value)) {
            return;
        }
        track.values.reserve(sampleCount);
        track.values.resize(sample, Value(track.values[0]));
    }
    track.values.push_back(value);
}

void recordTransform(BoneTracks& tracks, size_t sample, size_t sampleCount, const Transform& transform) {
    recordKey(tracks.translation, sample, sampleCount, transform.translation);
    recordKey(tracks.rotation, sample, sampleCount,
              sample == 0 ? transform.rotation : alignHemisphere(transform.rotation, tracks.rotation.values.back()));
    recordKey(tracks.scale, sample, sampleCount, transform.scale);
}

Transform getRecordedTransform(const BoneTracks& tracks, size_t sample) {
    const auto getValue = [&](const auto& track) { return track.values[track.values.size() == 1 ? 0 : sample]; };
    return {getValue(tracks.rotation), getValue(tracks.translation), getValue(tracks.scale)};
}

void assignKeyTimes(auto& track, const std::vector<float>& times) {
    track.times.assign(times.begin(), times.begin() + track.values.size());
}

/// Returns whether the track is kept.
template <class Value>
bool finishTrack(Track<Value>& track, const std::vector<float>& times, const Value& restValue, bool isKeptAtRest) {
    if (!isKeptAtRest && track.values.size() == 1 && isSameKey(track.values[0], restValue)) {
        track.values.clear();
    }
    assignKeyTimes(track, times);
    return !track.values.empty();
}

struct SampledTake {
    Clip clip;
    bool isSheared = false;
};

class TakeSampler {
public:
    TakeSampler(const FbxDocument& document, const FbxNodes& nodes, const FbxTake& take, double framesPerSecond)
        : m_nodes(nodes), m_take(take), m_curveTimes(take.computeSampleTimes(framesPerSecond)),
          m_sampler{document, take.layers, m_curveTimes}, m_tracks(nodes.nodes.size()),
          m_result{{take.name, static_cast<float>(take.stop - take.start), static_cast<float>(framesPerSecond)}} {
        for (double& time : m_curveTimes) {
            m_clipTimes.push_back(static_cast<float>(time - take.start));
            time /= take.timeScale;
        }
    }

    Result<SampledTake> sample(const Skeleton& skeleton, const FbxMorphs& morphs, const JobControl& job) && {
        RT_CHECK(runJobTasks(m_tracks.size(), job, "Reading clips", [&](size_t node) { return sampleNode(node); }));
        if (needsInheritanceResolution()) {
            RT_CHECK(resolveInheritance(job));
        }
        RT_CHECK(runInParallel(m_tracks.size(), [&](size_t bone) {
            finishBoneTracks(skeleton, static_cast<BoneIndex>(bone));
            return Status();
        }));
        std::erase_if(m_tracks, [](const BoneTracks& tracks) { return tracks.bone == noBone; });
        m_result.clip.bones = std::move(m_tracks);
        RT_CHECK(addMorphTracks(morphs));
        return std::move(m_result);
    }

private:
    std::span<const FbxDriver> findDrivers(size_t node, size_t channel) const {
        return m_take.findDrivers(m_nodes.nodes[node].object, static_cast<FbxProperty>(channel));
    }

    /// Records the local transforms of the node at `index`, in the file's units and axes.
    Status sampleNode(size_t index) {
        const FbxNode& node = m_nodes.nodes[index];
        std::array<std::vector<Vector3d>, 3> values;
        size_t sampleCount = 1;
        for (size_t channel = 0; channel < values.size(); ++channel) {
            if (const auto drivers = findDrivers(index, channel); !drivers.empty()) {
                RT_TRY(values[channel], m_sampler.sampleProperty(drivers, node.rest[channel], node.rotationOrder));
                sampleCount = m_curveTimes.size();
            }
        }
        FbxChannels channels = node.rest;
        Transform transform;
        for (size_t sample = 0; sample < sampleCount; ++sample) {
            bool hasChanged = sample == 0;
            for (size_t channel = 0; channel < values.size(); ++channel) {
                if (!values[channel].empty()) {
                    hasChanged |= std::exchange(channels[channel], values[channel][sample]) != values[channel][sample];
                }
            }
            transform = hasChanged ? node.computeLocalTransform(channels) : transform;
            recordTransform(m_tracks[index], sample, sampleCount, transform);
        }
        return {};
    }

    bool needsInheritanceResolution() const {
        return std::ranges::any_of(m_nodes.nodes, [&](const FbxNode& node) {
            const auto isInherited = [&](const Vector3f& scale) { return node.inheritsScaleInFull(scale); };
            return node.parent != noBone && node.inheritance != FbxNode::Inheritance::Full &&
                   !std::ranges::all_of(m_tracks[node.parent].scale.values, isInherited);
        });
    }

    Status resolveInheritance(const JobControl& job) {
        const std::vector<BoneTracks> fileTracks = std::exchange(m_tracks, std::vector<BoneTracks>(m_tracks.size()));
        Pose pose(fileTracks.size());
        for (size_t sample = 0; sample < m_curveTimes.size(); ++sample) {
            if (job.stop.stop_requested()) {
                return makeCancellationError();
            }
            for (size_t node = 0; node < pose.size(); ++node) {
                pose[node] = getRecordedTransform(fileTracks[node], sample);
            }
            m_result.isSheared |= !m_nodes.resolveInheritance(pose);
            for (size_t node = 0; node < pose.size(); ++node) {
                recordTransform(m_tracks[node], sample, m_curveTimes.size(), pose[node]);
            }
        }
        return {};
    }

    /// Converts the tracks of `bone` to meters and Y up, and sets their bone index unless all are redundant.
    void finishBoneTracks(const Skeleton& skeleton, BoneIndex bone) {
        BoneTracks& tracks = m_tracks[bone];
        const FbxSpaceConversion conversion = m_nodes.getSpaceConversion(bone);
        for (Vector3f& translation : tracks.translation.values) {
            translation = conversion.convertTranslation(translation);
        }
        for (Quaternionf& rotation : tracks.rotation.values) {
            rotation = conversion.convertRotation(rotation);
        }
        for (Vector3f& scale : tracks.scale.values) {
            scale *= conversion.scaleFactor;
        }
        const Transform& saved = skeleton.nodePose[bone];
        const auto isKeyed = [&](size_t channel) {
            return skeleton.bones[bone].isJoint && !findDrivers(bone, channel).empty();
        };
        const bool hasTranslation = finishTrack(tracks.translation, m_clipTimes, saved.translation, isKeyed(0));
        const bool hasRotation = finishTrack(tracks.rotation, m_clipTimes, saved.rotation, isKeyed(1));
        const bool hasScale = finishTrack(tracks.scale, m_clipTimes, saved.scale, false);
        tracks.bone = hasTranslation || hasRotation || hasScale ? bone : noBone;
    }

    Status addMorphTracks(const FbxMorphs& morphs) {
        for (const FbxMorph& morph : morphs) {
            const auto drivers = m_take.findDrivers(morph.channel, FbxProperty::ShapeWeight);
            if (drivers.empty()) {
                continue;
            }
            RT_TRY(const auto percents, m_sampler.sampleProperty(drivers, {morph.restPercent, 0, 0}));
            Track<float>& track = m_result.clip.morphs.emplace_back(MorphTrack{morph.mesh, morph.morph}).weight;
            for (size_t sample = 0; sample < percents.size(); ++sample) {
                recordKey(track, sample, percents.size(), static_cast<float>(percents[sample].x() / morph.fullPercent));
            }
            assignKeyTimes(track, m_clipTimes);
        }
        return {};
    }

    const FbxNodes& m_nodes;
    const FbxTake& m_take;
    std::vector<double> m_curveTimes;
    std::vector<float> m_clipTimes;
    FbxPropertySampler m_sampler;
    std::vector<BoneTracks> m_tracks;  ///< One per node.
    SampledTake m_result;
};

Status checkSampleCounts(std::span<const FbxTake> takes, double framesPerSecond, const FbxNodes& nodes,
                         const FbxMorphs& morphs, const SourceLocation& location) {
    std::map<const FbxObject*, size_t> morphCountOfChannel;
    for (const FbxMorph& morph : morphs) {
        ++morphCountOfChannel[morph.channel];
    }
    std::uint64_t total = 0;
    for (const FbxTake& take : takes) {
        std::uint64_t trackCount = nodes.nodes.size();
        for (const FbxDriver& driver : take.drivers) {
            trackCount += driver.property == FbxProperty::ShapeWeight ? morphCountOfChannel[driver.target] : 0;
        }
        // Each driver is evaluated at every sample, and a property may have any number of them.
        trackCount = std::max<std::uint64_t>({trackCount, take.drivers.size() / 3, 1});
        const std::uint64_t samples = take.countSamples(framesPerSecond) * trackCount;
        RT_CHECK(checkLimit(limits::clipSamples, samples, location));
        total += samples;
    }
    return checkLimit(limits::fbxSamples, total, location);
}

}  // namespace

Diagnostic makeNonUniformScaleWarning(const SourceLocation& location, std::string_view poseName) {
    return makeWarning("fbx.uneven-scale", location,
                       "In {}, a bone has non-uniform scale that its children compensate. Joint positions are correct, "
                       "but the skin may be sheared. Use uniform scale.",
                       poseName);
}

Status addFbxClips(const FbxDocument& document, const FbxNodes& nodes, const FbxMorphs& morphs, Model& model,
                   ReadContext& context) {
    const double framesPerSecond = readFrameRate(document);
    RT_TRY(const std::vector<FbxTake> takes,
           readFbxTakes(document, framesPerSecond, context.job.createSubrange(0.75, 0.8)));
    RT_CHECK(checkSampleCounts(takes, framesPerSecond, nodes, morphs, document.location));
    std::vector<SampledTake> sampledTakes(takes.size());
    const JobControl job = context.job.createSubrange(0.8, 1);
    // A single take runs on the job's thread, and samples its nodes in parallel.
    const JobControl takeJob = takes.size() == 1 ? job : JobControl{job.stop};
    RT_CHECK(runJobTasks(takes.size(), job, "Reading clips", [&](size_t index) {
        return assignResult(
            sampledTakes[index],
            TakeSampler(document, nodes, takes[index], framesPerSecond).sample(model.skeleton, morphs, takeJob));
    }));
    std::vector<std::string> retimedNames;
    std::vector<std::string> shearedNames;
    for (size_t index = 0; index < takes.size(); ++index) {
        Clip& clip = model.clips.emplace_back(std::move(sampledTakes[index].clip));
        clip.name = clip.name.empty() ? std::format("Take {}", index + 1) : clip.name;
        if (takes[index].wasRetimed) {
            retimedNames.push_back("'" + clip.name + "'");
        }
        if (sampledTakes[index].isSheared) {
            shearedNames.push_back("'" + clip.name + "'");
        }
    }
    if (!retimedNames.empty()) {
        context.diagnostics.push_back(makeWarning("fbx.keys-outside-take", document.location,
                                                  "The keys of {} lie outside its declared time range, and were moved "
                                                  "inside. Check the speed; other programs may show no motion.",
                                                  formatList(retimedNames)));
    }
    if (!shearedNames.empty()) {
        context.diagnostics.push_back(makeNonUniformScaleWarning(document.location, formatList(shearedNames)));
    }
    return {};
}

}  // namespace rigtailor::fbx
