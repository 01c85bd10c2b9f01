#pragma once

#include "core/pose/PoseStack.h"

namespace rigtailor::pose {

/// Look-at inputs from outside the model. A target whose input is `std::nullopt` is ignored.
struct LookAtInputs {
    std::optional<Vector3f> cameraInModel;
    std::optional<Vector3f> aimInModel;  ///< The camera's view direction.
    std::optional<Vector3f> otherModelInModel;
};

/// Multipliers of the layers' weights.
struct LayerWeights {
    float feet = 1;
    float hands = 1;
    float look = 1;
};

struct NotifyEvent {
    FiredNotify fired;
    double seconds = 0;  ///< Timeline time; for an on-demand montage, the time since its start.
};

/// Plays a `PoseStack` with two clocks: timeline time for the base clip and scheduled montages, and real time for
/// smoothing and on-demand montages. `advance` and `solve` do not allocate.
class PosePlayer {
public:
    explicit PosePlayer(std::shared_ptr<const PoseStack> stack);

    const PoseStack& stack() const { return *m_stack; }
    double seconds() const { return m_seconds; }

    /// Replaces the stack. If the rig is unchanged, smoothing state and on-demand montages are preserved.
    void setStack(std::shared_ptr<const PoseStack> stack);

    /// Sets the state that playing from 0 to `seconds` would produce. No notify fires.
    void seek(double seconds);

    /// Advances both clocks and returns the fired notifies in order. The span is valid until the next call.
    std::span<const NotifyEvent> advance(double timelineSeconds, double realSeconds);

    /// Computes the pose. Smoothing advances by `realSeconds`; infinity makes it converge.
    void solve(float realSeconds, const LookAtInputs& lookInputs = {});

    /// Starts `montage`. Returns false if the active montage is not interruptible.
    bool play(std::shared_ptr<const Montage> montage, std::optional<double> scheduledStart = {});
    /// Stops the active montage over `fadeSeconds`, which defaults to the montage's `blend_out`.
    void stop(std::optional<double> fadeSeconds = {});
    /// Returns null if no montage is playing, or if it is stopped and fading out.
    const MontageInstance* findActiveMontage() const;
    bool hasMontageOnDemand() const;

    /// Overrides the target in the settings; `std::nullopt` removes the override.
    void overrideLook(std::optional<LookTarget> target);
    const LookTarget& getLookTarget() const;

    /// The results of the last `solve`.
    WorkingPose& pose() { return m_pose; }
    const FootState& feet() const { return m_feet; }
    const HandState& hands() const { return m_hands; }
    const LookState& look() const { return m_look; }
    const Quaternionf& modelFromBody() const { return m_modelFromBody; }
    Affine3f getPropTransform();

    LayerWeights weights;

private:
    double computeBlendClipTime(double seconds) const;
    void advanceClocks(double timelineSeconds, double realSeconds);
    void blendClips();
    std::optional<Vector3f> findLookAtPosition(const LookAtInputs& lookInputs);

    std::shared_ptr<const PoseStack> m_stack;
    WorkingPose m_pose;
    WorkingPose m_blendPose;
    Pose m_scratchPose;
    double m_seconds = 0;
    size_t m_nextMontage = 0;
    std::vector<MontageInstance> m_instances;  ///< Oldest first. All but the last are stopped.
    std::vector<NotifyEvent> m_events;
    GroundTransform m_rootMotion;
    GroundTransform m_onDemandRootMotion;  ///< Preserved by `seek`; reset when the base clip changes.
    std::optional<LookTarget> m_lookOverride;
    std::optional<BoneAnchor> m_lookAtNode;
    Quaternionf m_modelFromBody = Quaternionf::Identity();
    FootState m_feet;
    HandState m_hands;
    LookState m_look;
};

}  // namespace rigtailor::pose
