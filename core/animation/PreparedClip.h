#pragma once

#include "core/animation/SparseKeyTracks.h"

namespace rigtailor::animation {

/// A clip laid out for playback and seeking. Linear tracks are stored frame by frame, with a frame at every key time,
/// so that a seek reads two contiguous blocks and matches `samplePose`. If that would take too much memory, they are
/// stored in `SparseKeyTracks`. Step and cubic tracks are sampled directly.
class PreparedClip {
public:
    PreparedClip(const Skeleton& skeleton, const Clip& clip);

    /// Samples the clip over the skeleton's node pose. `pose` has one entry per bone. Does not allocate.
    void sample(float seconds, std::span<Transform> pose) const;

private:
    /// `rotation` is in the same hemisphere as in the previous frame. The vectors' fourth component is padding.
    struct BoneKey {
        Quaternionf rotation;
        Vector4f translation;
        Vector4f scale;
    };

    void addFrames(const Skeleton& skeleton, const Clip& clip);
    void blendFrames(float seconds, std::span<Transform> pose) const;

    Pose m_basePose;
    std::vector<float> m_times;      ///< Frame times; empty, or at least two.
    std::vector<BoneIndex> m_bones;  ///< The bones stored in `m_frames`.
    std::vector<BoneKey> m_frames;   ///< For each time, one entry per element of `m_bones`.
    std::vector<float> m_cosines;    ///< Parallel to `m_frames`: dot product with the next rotation. Padded by 3.
    SparseKeyTracks m_sparseTracks;
    Clip m_otherTracks;
};

}  // namespace rigtailor::animation
