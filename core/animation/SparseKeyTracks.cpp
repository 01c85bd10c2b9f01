#include "core/animation/SparseKeyTracks.h"

#include "core/animation/KeyBlending.h"

#include <algorithm>
#include <tuple>

namespace rigtailor::animation {
namespace {

using Eigen::Array4f;

/// A long clip exceeds the CPU cache, and a slice is too short to trigger the hardware prefetcher.
constexpr size_t prefetchDistance = 48;

/// The pairs prefetched per track kind before evaluation. The CPU limits the number of outstanding loads.
constexpr size_t initialPrefetchCount = 12;

/// The number of pairs evaluated per SIMD batch.
constexpr size_t laneCount = 4;

[[gnu::always_inline]] inline void prefetchAddress([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

}  // namespace

template <class Value>
void SparseKeyTracks::Slices::buildSlices(const Clip& clip, Track<Value> BoneTracks::* member) {
    const auto makeKeyPair = [&](const BoneTracks& tracks, size_t key) -> KeyPair {
        const auto& [times, values, interpolation] = tracks.*member;
        const float rate = 1 / (times[key + 1] - times[key]);
        if constexpr (std::same_as<Value, Quaternionf>) {
            const float dot = values[key].dot(values[key + 1]);
            const Vector4f to = values[key + 1].coeffs() * std::copysign(1.0F, dot);
            return {values[key].coeffs(), to, times[key], rate, std::abs(dot), tracks.bone};
        } else {
            return {values[key].homogeneous(), values[key + 1].homogeneous(), times[key], rate, 1, tracks.bone};
        }
    };
    std::vector<const BoneTracks*> owners;
    std::vector<KeyPair> current;
    std::vector<std::tuple<float, size_t, size_t>> transitions;  // Time, track and key.
    for (const BoneTracks& tracks : clip.bones) {
        if (const Track<Value>& track = tracks.*member; isLinearlyInterpolated(track)) {
            for (size_t key = 1; key + 1 < track.times.size(); ++key) {
                transitions.emplace_back(track.times[key], owners.size(), key);
            }
            owners.push_back(&tracks);
            current.push_back(makeKeyPair(tracks, 0));
        }
    }
    std::ranges::sort(transitions);
    trackCount = owners.size();
    pairs.reserve(2 * transitions.size() + trackCount + laneCount);
    pairs.insert(pairs.end(), current.begin(), current.end());
    starts = {transitions.empty() ? 0 : std::get<float>(transitions.front())};
    for (const auto& [seconds, track, key] : transitions) {
        pairs.push_back(current[track] = makeKeyPair(*owners[track], key));
        if (pairs.size() % (2 * trackCount) == 0) {
            starts.push_back(seconds);
            pairs.insert(pairs.end(), current.begin(), current.end());
        }
    }
    pairs.resize(pairs.size() + laneCount - 1, {Vector4f::Zero(), Vector4f::Zero()});
}

SparseKeyTracks::Slice SparseKeyTracks::Slices::findSlice(float seconds) const {
    if (trackCount == 0) {
        return {};
    }
    const KeySpan sliceSpan = findKeys(starts, seconds);
    const size_t first = sliceSpan.before * 2 * trackCount;
    const auto slice = std::span(&pairs[first], std::min(2 * trackCount, pairs.size() - (laneCount - 1) - first));
    // Pair start times are approximately uniform; the margin of 3 pairs accounts for the variance.
    const size_t estimatedLaterCount = static_cast<int>(sliceSpan.fraction * static_cast<int>(trackCount)) + 3;
    for (const KeyPair& pair : slice.first(std::min(initialPrefetchCount, slice.size()))) {
        prefetchAddress(&pair);
    }
    return {slice, std::min(trackCount + estimatedLaterCount, slice.size())};
}

template <class WriterFactory>
void SparseKeyTracks::Slices::evaluateSlice(const Slice& selected, float seconds, WriterFactory makeWriter) const {
    const auto [slice, estimatedCount] = selected;
    for (size_t index = initialPrefetchCount; index < std::min(prefetchDistance, estimatedCount); ++index) {
        prefetchAddress(&slice[index]);
    }
    for (size_t first = 0; first < slice.size(); first += laneCount) {
        const KeyPair* batch = &slice[first];
        if (first + prefetchDistance < estimatedCount) {
#pragma GCC unroll 4
            for (size_t lane = 0; lane < laneCount; ++lane) {
                prefetchAddress(&batch[prefetchDistance + lane]);
            }
        }
        const auto gatherLanes = [batch](float KeyPair::* member) {
            return Array4f(batch[0].*member, batch[1].*member, batch[2].*member, batch[3].*member);
        };
        const Array4f fractions = (seconds - gatherLanes(&KeyPair::start)) * gatherLanes(&KeyPair::inverseDuration);
        const auto write = makeWriter(Array4f::Zero().max(fractions).min(1.0F), gatherLanes(&KeyPair::cosine));
#pragma GCC unroll 4
        for (size_t lane = 0; lane < laneCount; ++lane) {
            if (first + lane >= trackCount && !(first + lane < slice.size() && batch[lane].start <= seconds)) {
                return;
            }
            write(batch[lane], static_cast<int>(lane));
        }
    }
}

SparseKeyTracks::SparseKeyTracks(const Clip& clip) {
    m_translations.buildSlices(clip, &BoneTracks::translation);
    m_rotations.buildSlices(clip, &BoneTracks::rotation);
    m_scales.buildSlices(clip, &BoneTracks::scale);
}

[[gnu::flatten]] void SparseKeyTracks::apply(float seconds, std::span<Transform> pose) const {
    const Slice translations = m_translations.findSlice(seconds);
    const Slice rotations = m_rotations.findSlice(seconds);
    const Slice scales = m_scales.findSlice(seconds);
    const auto makeVectorBlender = [pose](Vector3f Transform::* member) {
        return [=](const Array4f& fractions, const Array4f& /*cosines*/) {
            return [=](const KeyPair& pair, int lane) {
                pose[pair.bone].*member = blendKeys(pair.from, pair.to, fractions[lane]).head<3>();
            };
        };
    };
    m_translations.evaluateSlice(translations, seconds, makeVectorBlender(&Transform::translation));
    m_rotations.evaluateSlice(rotations, seconds, [pose](const Array4f& fractions, const Array4f& cosines) {
        return [=, weights = computeSlerpWeights(cosines, fractions)](const KeyPair& pair, int lane) {
            Quaternionf& rotation = pose[pair.bone].rotation;
            rotation.coeffs() = pair.from * weights.first[lane] + pair.to * weights.second[lane];
            if (pair.cosine < fastSlerpMinCosine) [[unlikely]] {
                rotation = slerpRotations(Quaternionf(pair.from), Quaternionf(pair.to), fractions[lane]);
            }
        };
    });
    m_scales.evaluateSlice(scales, seconds, makeVectorBlender(&Transform::scale));
}

}  // namespace rigtailor::animation
