#include "core/formats/mmd/VmdClip.h"

#include "core/animation/ClipBuilding.h"
#include "core/base/Limits.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/mmd/MmdPoseSolver.h"
#include "core/formats/mmd/TextConverter.h"

#include <set>

namespace rigtailor::mmd {
namespace {

constexpr float vmdFramesPerSecond = 30;

float evaluateTimingCurve(const VmdCurve& curve, float fraction) {
    if (curve[0] == curve[1] && curve[2] == curve[3]) {
        return fraction;
    }
    const auto evaluateCubic = [](float first, float second, float t) {
        return 3 * t * (1 - t) * ((1 - t) * first + t * second) / 127 + t * t * t;
    };
    float parameter = 0.5F;
    float step = 0.25F;
    for (int iteration = 0; iteration < 20; ++iteration, step /= 2) {
        parameter += evaluateCubic(curve[0], curve[2], parameter) < fraction ? step : -step;
    }
    return evaluateCubic(curve[1], curve[3], parameter);
}

MmdMotion sampleBoneTrack(const VmdTrack<VmdBoneKey>& track, std::uint32_t frame) {
    const auto next = track.lower_bound(frame);
    if (next == track.begin() || next == track.end() || next->first == frame) {
        const VmdBoneKey& key = (next == track.end() ? std::prev(next) : next)->second;
        return {key.rotation, key.translation};
    }
    const auto& [startFrame, start] = *std::prev(next);
    const auto& [endFrame, end] = *next;
    const float fraction = static_cast<float>(frame - startFrame) / static_cast<float>(endFrame - startFrame);
    MmdMotion motion{start.rotation, start.translation};
    if (start.rotation != end.rotation) {
        motion.rotation = start.rotation.slerp(evaluateTimingCurve(end.curves[3], fraction), end.rotation).normalized();
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (const float distance = end.translation[axis] - start.translation[axis]; distance != 0) {
            motion.translation[axis] += distance * evaluateTimingCurve(end.curves[axis], fraction);
        }
    }
    return motion;
}

bool sampleIkTrack(const VmdTrack<bool>& track, std::uint32_t frame) {
    const auto next = track.upper_bound(frame);
    return (next == track.begin() ? next : std::prev(next))->second;
}

/// Appends a key, but stores only the first and the last of a run of equal values.
template <class Value>
void appendChangedKey(Track<Value>& track, float seconds, const Value& value) {
    animation::appendKey(track, seconds, value);
    const size_t count = track.values.size();
    if (count >= 3 && track.values[count - 1] == track.values[count - 2] &&
        track.values[count - 2] == track.values[count - 3]) {
        track.times.erase(track.times.end() - 2);
        track.values.pop_back();
    }
}

template <class Value>
void clearTrackIfAtRest(Track<Value>& track, const Value& restValue) {
    if (std::ranges::all_of(track.values, [&](const Value& value) { return value == restValue; })) {
        track = {};
    }
}

/// Finds tracks by the names in a model. MikuMikuDance compares them in Shift-JIS, truncated to the field's length.
class VmdTrackMatcher {
public:
    /// Returns null if there is no such track, or if an earlier call has returned it.
    template <class Key>
    const VmdTrack<Key>* claimTrack(const std::map<std::string, VmdTrack<Key>>& tracks, std::string_view name,
                                    size_t byteCount = vmdTrackNameBytes) {
        const auto found = tracks.find(m_toShiftJis.convert(name).substr(0, byteCount));
        return found != tracks.end() && m_claimedTracks.insert(&found->second).second ? &found->second : nullptr;
    }

    /// Returns the names of the unclaimed `tracks` that have a key for which `hasEffect` is true.
    std::vector<std::string> listUnclaimedTracks(const auto& tracks, const auto& hasEffect) {
        std::vector<std::string> names;
        for (const auto& [name, track] : tracks) {
            if (!m_claimedTracks.contains(&track) && std::ranges::any_of(track | std::views::values, hasEffect)) {
                names.push_back(m_fromShiftJis.convert(name));
            }
        }
        return names;
    }

    bool hasClaimedTracks() const { return !m_claimedTracks.empty(); }

private:
    TextConverter m_toShiftJis{"UTF-8", "CP932"};
    TextConverter m_fromShiftJis{"CP932", "UTF-8"};
    std::set<const void*> m_claimedTracks;
};

struct VmdBoneBinding {
    const VmdTrack<VmdBoneKey>* keys = nullptr;
    const VmdTrack<bool>* ikKeys = nullptr;
};

Status bakeBoneTracks(Clip& clip, const Skeleton& skeleton, const MmdFile& file, const VmdFile& motion,
                      std::span<const VmdBoneBinding> bindings, const JobControl& job) {
    const SourceLocation location{motion.path};
    RT_CHECK(checkLimit(limits::clipSamples, (motion.lastFrame + 1ULL) * bindings.size(), location));
    MmdPoseSolver solver(file.bones);
    std::vector<MmdMotion> motions(bindings.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        clip.bones.push_back({bone});
    }
    for (std::uint32_t frame = 0; frame <= motion.lastFrame; ++frame) {
        if (frame % 256 == 0) {
            RT_CHECK(job.reportProgress(frame / (motion.lastFrame + 1.0), "Solving the motion"));
        }
        std::ranges::transform(bindings, motions.begin(), [&](const VmdBoneBinding& binding) {
            MmdMotion sample = binding.keys != nullptr ? sampleBoneTrack(*binding.keys, frame) : MmdMotion{};
            sample.isIkEnabled = binding.ikKeys == nullptr || sampleIkTrack(*binding.ikKeys, frame);
            return sample;
        });
        RT_CHECK(solver.solve(motions, location));
        const float seconds = static_cast<float>(frame) / vmdFramesPerSecond;
        for (BoneTracks& tracks : clip.bones) {
            const MmdMotion& sample = motions[tracks.bone];
            appendChangedKey(tracks.rotation, seconds, sample.rotation);
            appendChangedKey(tracks.translation, seconds,
                             Vector3f(skeleton.bindPose[tracks.bone].translation + sample.translation));
        }
    }
    for (BoneTracks& tracks : clip.bones) {
        clearTrackIfAtRest(tracks.rotation, Quaternionf::Identity());
        clearTrackIfAtRest(tracks.translation, skeleton.bindPose[tracks.bone].translation);
    }
    std::erase_if(clip.bones, [](const BoneTracks& tracks) {
        return tracks.rotation.times.empty() && tracks.translation.times.empty();
    });
    return {};
}

void addMorphTracks(Clip& clip, const Model& model, const VmdFile& motion, VmdTrackMatcher& matcher) {
    for (const auto& [meshIndex, mesh] : std::views::enumerate(model.meshes)) {
        for (const auto& [morphIndex, morph] : std::views::enumerate(mesh.morphs)) {
            if (const VmdTrack<float>* keys = matcher.claimTrack(motion.morphTracks, morph.name)) {
                MorphTrack track{static_cast<int>(meshIndex), static_cast<int>(morphIndex)};
                for (const auto& [frame, weight] : *keys) {
                    animation::appendKey(track.weight, static_cast<float>(frame) / vmdFramesPerSecond, weight);
                }
                if (std::ranges::any_of(track.weight.values, [](float weight) { return weight != 0; })) {
                    clip.morphs.push_back(std::move(track));
                }
            }
        }
    }
}

/// MikuMikuDance saves a rest key for every bone and morph, so only the tracks with another key are reported.
void reportSkippedTracks(Model& model, const VmdFile& motion, VmdTrackMatcher& matcher, Diagnostics& diagnostics) {
    const auto addReport = [&](const std::string& kind, const std::vector<std::string>& names) {
        if (!names.empty()) {
            model.unreadFeatures[kind + " track"] += names.size();
            diagnostics.push_back(
                makeWarning("vmd.skipped-tracks", {motion.path},
                            "Skipped {} without a matching {} in the model: {}. To keep them, use the "
                            "model that the motion was made for.",
                            formatCount(names.size(), "track"), kind, formatList(names)));
        }
    };
    addReport("bone", matcher.listUnclaimedTracks(motion.boneTracks, [](const VmdBoneKey& key) {
        return !key.translation.isZero() || !key.rotation.vec().isZero();
    }));
    addReport("vertex morph",
              matcher.listUnclaimedTracks(motion.morphTracks, [](float weight) { return weight != 0; }));
}

}  // namespace

Status addVmdClip(Model& model, const MmdFile& file, const VmdFile& motion, ReadContext& context) {
    Clip clip{.name = formatPath(motion.path.stem()),
              .duration = static_cast<float>(motion.lastFrame) / vmdFramesPerSecond,
              .framesPerSecond = vmdFramesPerSecond};
    VmdTrackMatcher matcher;
    std::vector<VmdBoneBinding> bindings;
    bindings.reserve(model.skeleton.bones.size());
    for (const Bone& bone : model.skeleton.bones) {
        bindings.push_back({matcher.claimTrack(motion.boneTracks, bone.name),
                            matcher.claimTrack(motion.ikTracks, bone.name, vmdIkNameBytes)});
    }
    addMorphTracks(clip, model, motion, matcher);
    if (!matcher.hasClaimedTracks()) {
        return makeError(
            "vmd.no-matching-tracks", {motion.path},
            "No track of the motion names a bone or vertex morph of '{}'. Use a model with MikuMikuDance's "
            "standard Japanese bone names, or the model that the motion was made for.",
            formatPath(file.path.filename()));
    }
    RT_CHECK(bakeBoneTracks(clip, model.skeleton, file, motion, bindings, context.job.createSubrange(0.3, 1)));
    reportSkippedTracks(model, motion, matcher, context.diagnostics);
    model.unreadFeatures.insert(motion.unreadFeatures.begin(), motion.unreadFeatures.end());
    model.clips.push_back(std::move(clip));
    return {};
}

}  // namespace rigtailor::mmd
