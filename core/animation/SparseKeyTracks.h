#pragma once

#include "core/model/Clip.h"

namespace rigtailor::animation {

/// Linear tracks with different key times, laid out so that a seek reads three contiguous blocks and searches no track.
/// They use about twice the memory of their segments.
class SparseKeyTracks {
public:
    SparseKeyTracks() = default;

    /// Stores the tracks of `clip` for which `isLinearlyInterpolated` is true.
    explicit SparseKeyTracks(const Clip& clip);

    /// Overwrites only the values in `pose` that the tracks animate. Does not allocate.
    void apply(float seconds, std::span<Transform> pose) const;

private:
    /// The segment between two consecutive keys.
    struct KeyPair {
        Vector4f from;
        Vector4f to;  ///< A rotation is in the same hemisphere as `from`.
        float start = 0;
        float inverseDuration = 0;
        float cosine = 1;  ///< The cosine of half the rotation angle.
        BoneIndex bone = noBone;
    };

    struct Slice {
        std::span<const KeyPair> pairs;
        size_t estimatedCount = 0;  ///< The expected number of pairs read; prefetching more wastes bandwidth.
    };

    /// The tracks of one kind, divided into time slices. A slice stores each track's active pair at its start, followed
    /// by the same number of later pairs from any track, ordered by start time.
    struct Slices {
        size_t trackCount = 0;
        std::vector<float> starts;   ///< Each slice's start time. The first slice also covers earlier times.
        std::vector<KeyPair> pairs;  ///< Padded at the end, because pairs are read four at a time.

        template <class Value>
        void buildSlices(const Clip& clip, Track<Value> BoneTracks::* member);

        /// Returns the slice that contains `seconds`.
        Slice findSlice(float seconds) const;

        /// Calls `makeWriter` with the interpolation fractions and cosines of four pairs, then calls its result with
        /// each pair that has started and its lane. The last call for a track determines its value.
        template <class WriterFactory>
        void evaluateSlice(const Slice& selected, float seconds, WriterFactory makeWriter) const;
    };

    Slices m_translations;
    Slices m_rotations;
    Slices m_scales;
};

template <class Value>
bool isLinearlyInterpolated(const Track<Value>& track) {
    return track.interpolation == Interpolation::Linear && track.times.size() > 1;
}

}  // namespace rigtailor::animation
