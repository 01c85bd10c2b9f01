#pragma once

#include "core/pose/RootMotionClip.h"

namespace rigtailor::pose {

/// A montage resolved for one rig.
struct Montage {
    MontageSettings settings;  ///< `id` is set, and `notifies` are sorted by time.
    RootMotionClip clip;
    std::vector<BoneIndex> mask;
    bool drivesRoot = false;  ///< Whether `mask` contains the root motion bone.

    /// Returns the duration in seconds, at the montage's playback speed.
    double getDuration() const { return clip.duration() / settings.speed; }

    static Result<std::shared_ptr<const Montage>> create(const PoseRig& rig, const MontageSettings& settings,
                                                         BoneIndex rootMotionBone, bool extractsYaw,
                                                         PoseSources& sources);
};

struct FiredNotify {
    std::shared_ptr<const Montage> montage;
    size_t index = 0;

    const Notify& notify() const { return montage->settings.notifies[index]; }
    double getMontageTime() const { return notify().normalizedTime * montage->getDuration(); }
};

/// The playback state of one montage.
class MontageInstance {
public:
    /// `scheduledStart` is the start time on the timeline; `std::nullopt` for a montage started on demand.
    MontageInstance(std::shared_ptr<const Montage> montage, std::optional<double> scheduledStart)
        : m_montage(std::move(montage)), m_start(scheduledStart) {}

    const Montage& montage() const { return *m_montage; }
    const std::optional<double>& scheduledStart() const { return m_start; }
    double getClipTime() const { return computeClipTime(m_elapsed); }
    float getWeight() const { return computeWeight(m_elapsed); }
    bool isStopped() const { return m_fadeOut.has_value(); }
    bool isFinished() const { return m_elapsed >= getEndTime() - 1e-7; }

    /// Fades out from the current weight over `fadeSeconds`. No further notifies fire.
    void stop(double fadeSeconds);

    /// `rootMotion` is the motion of the lower layers over `seconds`; the montage's motion is blended into it.
    void advance(double seconds, GroundTransform& rootMotion);

    /// Returns the next notify that is due and has not fired.
    std::optional<FiredNotify> takeNotify();

private:
    struct FadeOut {
        double elapsed;
        double fade;
        float weight;
    };

    double getEndTime() const { return m_fadeOut ? m_fadeOut->elapsed + m_fadeOut->fade : m_montage->getDuration(); }
    double computeClipTime(double elapsed) const;
    float computeWeight(double elapsed) const;

    std::shared_ptr<const Montage> m_montage;
    std::optional<double> m_start;
    double m_elapsed = 0;
    size_t m_nextNotify = 0;
    std::optional<FadeOut> m_fadeOut;
};

}  // namespace rigtailor::pose
