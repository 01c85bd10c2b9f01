#include "core/animation/Sampling.h"
#include "core/base/Limits.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/Hierarchy.h"
#include "core/math/RotationMath.h"

namespace rigtailor::editing {
namespace {

/// The bones below the lowest common ancestor of a bone's old and new parents, from each parent upward.
struct ParentPaths {
    BoneIndex bone = noBone;
    std::vector<BoneIndex> oldPath;
    std::vector<BoneIndex> newPath;
};

ParentPaths findParentPaths(const Skeleton& skeleton, BoneIndex bone, BoneIndex newParent) {
    ParentPaths paths{bone};
    for (BoneIndex oldParent = skeleton.bones[bone].parent; oldParent != newParent;) {
        const bool isOldDeeper = oldParent > newParent;
        BoneIndex& cursor = isOldDeeper ? oldParent : newParent;
        (isOldDeeper ? paths.oldPath : paths.newPath).push_back(cursor);
        cursor = skeleton.bones[cursor].parent;
    }
    return paths;
}

struct ConvertedTransform {
    Affine3d newFromOldParent;
    Transform local;
    bool isExact = true;
};

/// Returns the transform of `paths.bone` relative to its new parent, in the pose that `getLocal` returns by bone.
ConvertedTransform convertToNewParent(const ParentPaths& paths, const auto& getLocal) {
    ConvertedTransform result{Affine3d::Identity()};
    for (const BoneIndex bone : paths.oldPath) {
        result.newFromOldParent = toAffine3d(getLocal(bone)) * result.newFromOldParent;
    }
    for (const BoneIndex bone : paths.newPath | std::views::reverse) {
        const Transform local = getLocal(bone);
        const Transform invertible = regularizeScale(local);
        result.isExact = result.isExact && invertible.scale == local.scale;
        result.newFromOldParent = toAffine3d(invertible).inverse() * result.newFromOldParent;
    }
    // A zero scale is applied last, so that the rotation is defined.
    const Transform local = getLocal(paths.bone);
    const Transform invertible = regularizeScale(local);
    result.local = decomposeNear(result.newFromOldParent * toAffine3d(invertible), invertible);
    result.local.scale = result.local.scale.cwiseProduct(local.scale.cwiseQuotient(invertible.scale));
    result.isExact =
        result.isExact && hasLinearPart(result.local, (result.newFromOldParent * toAffine3d(local)).linear());
    return result;
}

bool testAllChannels(const BoneTracks& tracks, const auto& predicate) {
    return predicate(tracks.translation) && predicate(tracks.rotation) && predicate(tracks.scale);
}

template <class Value>
bool isConstantTrack(const Track<Value>& track) {
    const bool isCubic = track.interpolation == Interpolation::CubicSpline;
    for (size_t index = 0; index < track.values.size(); ++index) {
        const Value& value = track.values[index];
        const bool isTangent = isCubic && index % 3 != 1;
        if (isTangent ? value.norm() > 1e-7F : !value.isApprox(track.values[isCubic ? 1 : 0], 1e-6F)) {
            return false;
        }
    }
    return true;
}

/// Returns every key time of `clip`, and the times of its frames between them.
std::vector<float> collectSampleTimes(const Clip& clip) {
    std::vector<float> times;
    std::span<const std::byte> previousTimes;  // Baked tracks share their times, and bytes compare fastest.
    const auto addTimes = [&](const auto& track) {
        if (const auto bytes = std::as_bytes(std::span(track.times));
            !std::ranges::equal(bytes, previousTimes) && !bytes.empty()) {
            times.append_range(track.times);
            previousTimes = bytes;
        }
        return true;
    };
    for (const BoneTracks& tracks : clip.bones) {
        testAllChannels(tracks, addTimes);
    }
    for (const MorphTrack& track : clip.morphs) {
        addTimes(track.weight);
    }
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    std::vector<float> frameTimes;
    for (int frame = 0; frame < animation::countFrames(clip); ++frame) {
        const float time = animation::getFrameTime(clip, frame);
        const float tolerance = 1e-6F * (1 + time);
        if (const auto next = std::ranges::lower_bound(times, time - tolerance);
            next == times.end() || *next > time + tolerance) {
            frameTimes.push_back(time);
        }
    }
    times.append_range(frameTimes);
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times;
}

/// Computes the tracks of reparented bones in one clip.
class ClipConverter {
public:
    ClipConverter(const Clip& clip, const Pose& nodePose)
        : m_clip(clip), m_nodePose(nodePose), m_tracks(nodePose.size()) {
        for (const BoneTracks& tracks : clip.bones) {
            m_tracks[tracks.bone] = &tracks;
        }
    }

    /// `newNodeTransform` is the bone's node transform under its new parent. Clears `isExact` if a shear is lost.
    Result<BoneTracks> convertTracks(const ParentPaths& paths, const Transform& newNodeTransform, bool& isExact) {
        const auto isConstant = [](const auto& track) { return isConstantTrack(track); };
        if (testPathTracks(paths, isConstant)) {
            const Transform reference = regularizeScale(m_nodePose[paths.bone]);
            const ConvertedTransform converted = convertToNewParent(
                paths, [&](BoneIndex bone) { return bone == paths.bone ? reference : sampleLocal(bone, 0); });
            if (isSimilarity(converted.newFromOldParent.linear())) {
                const TransformMapping mapping(reference, converted.local, converted.newFromOldParent.linear());
                BoneTracks tracks = m_tracks[paths.bone] != nullptr ? *m_tracks[paths.bone] : BoneTracks{paths.bone};
                Transform unanimated = m_nodePose[paths.bone];
                mapping.mapTransform(unanimated);
                isExact = mapping.mapTracks(tracks) && converted.isExact && isExact;
                addConstantKeys(tracks, unanimated, newNodeTransform);
                return tracks;
            }
        }
        return resampleTracks(paths, newNodeTransform, isExact);
    }

private:
    bool testBoneTracks(BoneIndex bone, const auto& predicate) const {
        return m_tracks[bone] == nullptr || testAllChannels(*m_tracks[bone], predicate);
    }

    bool testPathTracks(const ParentPaths& paths, const auto& predicate) const {
        const auto testBone = [&](BoneIndex bone) { return testBoneTracks(bone, predicate); };
        return std::ranges::all_of(paths.oldPath, testBone) && std::ranges::all_of(paths.newPath, testBone);
    }

    Transform sampleLocal(BoneIndex bone, float seconds) const {
        Transform local = m_nodePose[bone];
        const auto sampleChannel = [&](const auto& track, auto& value) {
            value = track.times.empty() ? value : animation::sampleTrack(track, seconds);
        };
        if (const BoneTracks* tracks = m_tracks[bone]) {
            sampleChannel(tracks->translation, local.translation);
            sampleChannel(tracks->rotation, local.rotation);
            sampleChannel(tracks->scale, local.scale);
        }
        return local;
    }

    Result<BoneTracks> resampleTracks(const ParentPaths& paths, const Transform& newNodeTransform, bool& isExact) {
        if (m_times.empty()) {
            m_times = collectSampleTimes(m_clip);
        }
        m_sampleCount += m_times.size() * (1 + paths.oldPath.size() + paths.newPath.size());
        RT_CHECK(checkLimit(limits::clipSamples, m_sampleCount, {}));
        BoneTracks tracks{paths.bone};
        for (const float time : m_times) {
            const ConvertedTransform converted =
                convertToNewParent(paths, [&](BoneIndex bone) { return sampleLocal(bone, time); });
            isExact = isExact && converted.isExact;
            std::vector<Quaternionf>& rotations = tracks.rotation.values;
            rotations.push_back(alignHemisphere(converted.local.rotation,
                                                rotations.empty() ? newNodeTransform.rotation : rotations.back()));
            tracks.translation.values.push_back(converted.local.translation);
            tracks.scale.values.push_back(converted.local.scale);
        }
        const auto isStepped = [](const auto& track) {
            return track.interpolation == Interpolation::Step || isConstantTrack(track);
        };
        const bool usesSteps = testPathTracks(paths, isStepped) && testBoneTracks(paths.bone, isStepped);
        const auto completeTrack = [&](auto& track, const auto& nodeValue) {
            if (!isConstantTrack(track)) {
                track.times = m_times;
                track.interpolation = usesSteps ? Interpolation::Step : Interpolation::Linear;
            } else {
                track.values.resize(track.values.front().isApprox(nodeValue, 1e-6F) ? 0 : 1);
                track.times.resize(track.values.size());
            }
        };
        completeTrack(tracks.translation, newNodeTransform.translation);
        completeTrack(tracks.rotation, newNodeTransform.rotation);
        completeTrack(tracks.scale, newNodeTransform.scale);
        return tracks;
    }

    const Clip& m_clip;
    const Pose& m_nodePose;
    std::vector<const BoneTracks*> m_tracks;  ///< By bone; null if it is not animated.
    std::vector<float> m_times;
    std::uint64_t m_sampleCount = 0;
};

/// Restores the bind-pose positions of vertices and joints, after a discarded shear has changed `expectedFrames`.
void restoreBindPositions(EditContext& context, std::span<const Affine3d> expectedFrames) {
    std::vector<Affine3d> frames = computeBindFrames(context.model.skeleton);
    std::vector<BoneRedirect> redirects;
    for (BoneIndex bone = 0; bone < std::ssize(frames); ++bone) {
        redirects.push_back({bone, frames[bone].inverse() * expectedFrames[bone]});
        frames[bone].translation() = expectedFrames[bone].translation();
    }
    redirectAttachedObjects(context.model, redirects);
    changeBindFrames(context, frames);
}

}  // namespace

Status changeParents(EditContext& context, const NewParents& newParents) {
    Skeleton& skeleton = context.model.skeleton;
    const std::vector<Affine3d> oldFrames = computeBindFrames(skeleton);
    const Pose oldBindPose = skeleton.bindPose;
    const Pose oldNodePose = skeleton.nodePose;
    std::vector<ParentPaths> movedBones;
    std::set<BoneIndex> approximatedBones;
    bool isBindPoseExact = true;
    for (const auto& [bone, parent] : newParents) {
        const ParentPaths& paths = movedBones.emplace_back(findParentPaths(skeleton, bone, parent));
        const auto bind = convertToNewParent(paths, [&](BoneIndex index) { return oldBindPose[index]; });
        const auto node = convertToNewParent(paths, [&](BoneIndex index) { return oldNodePose[index]; });
        skeleton.bindPose[bone] = bind.local;
        skeleton.nodePose[bone] = node.local;
        isBindPoseExact = isBindPoseExact && bind.isExact;
        if (!bind.isExact || !node.isExact) {
            approximatedBones.insert(bone);
        }
    }
    for (Clip& clip : context.model.clips) {
        RT_CHECK(JobControl{context.job.stop}.reportProgress(0, {}));
        ClipConverter converter(clip, oldNodePose);
        std::vector<BoneTracks> newTracks;
        for (const ParentPaths& paths : movedBones) {
            bool isExact = true;
            RT_TRY(BoneTracks tracks, converter.convertTracks(paths, skeleton.nodePose[paths.bone], isExact));
            if (!testAllChannels(tracks, [](const auto& track) { return track.times.empty(); })) {
                newTracks.push_back(std::move(tracks));
            }
            if (!isExact) {
                approximatedBones.insert(paths.bone);
            }
        }
        std::erase_if(clip.bones, [&](const BoneTracks& tracks) { return newParents.contains(tracks.bone); });
        clip.bones.append_range(newTracks | std::views::as_rvalue);
    }
    reportApproximatedBones(context, approximatedBones);
    for (const auto& [bone, parent] : newParents) {
        skeleton.bones[bone].parent = parent;
    }
    const std::vector<BoneIndex> newIndices = reindexBones(context);
    if (!isBindPoseExact) {
        std::vector<Affine3d> expectedFrames(oldFrames.size());
        for (const auto& [frame, index] : std::views::zip(oldFrames, newIndices)) {
            expectedFrames[index] = frame;
        }
        restoreBindPositions(context, expectedFrames);
    }
    return {};
}

}  // namespace rigtailor::editing
