#pragma once

#include "core/animation/RootMotion.h"
#include "core/pose/PoseSources.h"
#include "core/pose/WorkingPose.h"

namespace rigtailor::pose {

using animation::GroundTransform;

/// A clip, split into root motion and an in-place pose. The hips sway even in a stationary clip, and locking them would
/// make the feet slide. Their root motion is therefore the linear path from the first frame to the last, plus any
/// deviation beyond the sway limit.
class RootMotionClip {
public:
    /// A null `clip` selects the rest pose. If `bone` is `noBone`, no root motion is extracted.
    RootMotionClip(const PoseRig& rig, std::shared_ptr<const PlayableClip> clip, BoneIndex bone, bool hasRootMotion,
                   bool extractsYaw);

    const PlayableClip* clip() const { return m_clip.get(); }
    double duration() const { return m_clip ? m_clip->duration : 0; }

    /// Wraps `seconds` into the clip's duration. A loop boundary maps to the end of the clip.
    float wrapTime(double seconds) const;

    /// Samples the in-place pose into `pose`, and returns the position of the root motion bone.
    Vector3f sampleInPlace(double seconds, WorkingPose& pose) const;

    /// Returns the root motion between `from` and `to`, over any number of loops; the identity for an in-place clip.
    GroundTransform computeDelta(double from, double to) const;

private:
    int countLoops(double seconds) const;
    GroundTransform sampleRootMotion(float seconds) const;

    std::shared_ptr<const PlayableClip> m_clip;
    BoneIndex m_bone;
    bool m_hasRootMotion;
    Vector3f m_start = Vector3f::Zero();  ///< The pivot of the yaw rotation.
    animation::RootMotion m_motion;       ///< Relative to `m_start`. Empty if no root motion is extracted.
};

}  // namespace rigtailor::pose
