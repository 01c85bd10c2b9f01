#include "core/animation/PreparedClip.h"

#include "core/animation/KeyBlending.h"
#include "core/animation/Sampling.h"

namespace rigtailor::animation {
namespace {

/// Returns the key times of the linear tracks of `clip`; empty if one frame per key time exceeds the memory limit.
std::vector<float> collectFrameTimes(const Clip& clip) {
    std::vector<const std::vector<float>*> lists;
    size_t keyCount = 0;
    const auto collectTimes = [&](const auto& track) {
        if (isLinearlyInterpolated(track)) {
            lists.push_back(&track.times);
            keyCount += track.times.size();
        }
    };
    for (const BoneTracks& tracks : clip.bones) {
        collectTimes(tracks.translation);
        collectTimes(tracks.rotation);
        collectTimes(tracks.scale);
    }
    const size_t maxEntryCount = 2 * keyCount;
    std::vector<float> times;
    for (const std::vector<float>* list : lists) {
        std::vector<float> merged;
        std::ranges::set_union(times, *list, std::back_inserter(merged));
        times = std::move(merged);
        if (times.size() * clip.bones.size() > maxEntryCount) {
            return {};
        }
    }
    return times;
}

}  // namespace

PreparedClip::PreparedClip(const Skeleton& skeleton, const Clip& clip)
    : m_basePose(samplePose(skeleton, clip, 0)), m_times(collectFrameTimes(clip)) {
    for (const BoneTracks& tracks : clip.bones) {
        BoneTracks others{tracks.bone};
        bool isInFrames = false;
        bool hasOthers = false;
        const auto classifyTrack = [&](const auto& track, auto& other) {
            if (isLinearlyInterpolated(track)) {
                isInFrames = !m_times.empty();
            } else if (track.times.size() > 1) {
                other = track;
                hasOthers = true;
            }
        };
        classifyTrack(tracks.translation, others.translation);
        classifyTrack(tracks.rotation, others.rotation);
        classifyTrack(tracks.scale, others.scale);
        if (isInFrames) {
            m_bones.push_back(tracks.bone);
        }
        if (hasOthers) {
            m_otherTracks.bones.push_back(std::move(others));
        }
    }
    if (m_times.empty()) {
        m_sparseTracks = SparseKeyTracks(clip);
    }
    addFrames(skeleton, clip);
}

void PreparedClip::addFrames(const Skeleton& skeleton, const Clip& clip) {
    m_frames.reserve(m_times.size() * m_bones.size());
    m_cosines.assign(m_times.size() * m_bones.size() + 3, 1);
    Pose pose(skeleton.size());
    for (const float seconds : m_times) {
        samplePose(skeleton, clip, seconds, pose);
        for (const BoneIndex bone : m_bones) {
            BoneKey key{pose[bone].rotation, pose[bone].translation.homogeneous(), pose[bone].scale.homogeneous()};
            if (m_frames.size() >= m_bones.size()) {
                const size_t before = m_frames.size() - m_bones.size();
                const float dot = key.rotation.dot(m_frames[before].rotation);
                key.rotation.coeffs() *= std::copysign(1.0F, dot);
                m_cosines[before] = std::abs(dot);
            }
            m_frames.push_back(key);
        }
    }
}

[[gnu::flatten]] void PreparedClip::blendFrames(float seconds, std::span<Transform> pose) const {
    const KeySpan keys = findKeys(m_times, seconds);
    const std::span<const BoneIndex> bones = m_bones;
    const BoneKey* from = &m_frames[keys.before * bones.size()];
    const BoneKey* to = &m_frames[keys.after * bones.size()];
    const float* cosines = &m_cosines[keys.before * bones.size()];
    for (size_t first = 0; first < bones.size(); first += 4) {
        const auto [fromWeights, toWeights] =
            computeSlerpWeights<Eigen::Array4f>(Eigen::Array4f::Map(cosines + first), keys.fraction);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; ++lane) {
            if (first + lane >= bones.size()) {
                return;
            }
            Transform& local = pose[bones[first + lane]];
            const Vector4f translation = blendKeys(from->translation, to->translation, keys.fraction);
            const Vector4f scale = blendKeys(from->scale, to->scale, keys.fraction);
            local.rotation.coeffs() =
                from->rotation.coeffs() * fromWeights[lane] + to->rotation.coeffs() * toWeights[lane];
            local.translation = translation.head<3>();
            local.scale = scale.head<3>();
            if (cosines[first + lane] < fastSlerpMinCosine) [[unlikely]] {
                local.rotation = slerpRotations(from->rotation, to->rotation, keys.fraction);
            }
            ++from;
            ++to;
        }
    }
}

void PreparedClip::sample(float seconds, std::span<Transform> pose) const {
    if (m_bones.size() < m_basePose.size()) {
        std::ranges::copy(m_basePose, pose.begin());
    }
    if (!m_bones.empty()) {
        blendFrames(seconds, pose);
    }
    m_sparseTracks.apply(seconds, pose);
    applyClip(m_otherTracks, seconds, pose);
}

}  // namespace rigtailor::animation
