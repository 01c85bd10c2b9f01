#pragma once

#include "core/pose/FootLayer.h"
#include "core/pose/HandLayer.h"
#include "core/pose/LookLayer.h"
#include "core/pose/Montage.h"
#include "core/pose/Sockets.h"

namespace rigtailor::pose {

/// The error of a layer that could not be created and is omitted.
struct LayerError {
    std::string layer;  ///< The layer's key in the settings.
    Diagnostic error;
};

/// The settings with every name resolved for one rig and one base clip. Immutable, so players can share it.
struct PoseStack {
    /// A null `baseClip` selects the rest pose.
    PoseStack(std::shared_ptr<const PoseRig> posedRig, PoseSettings poseSettings, std::vector<Socket> measuredSockets,
              std::shared_ptr<const PlayableClip> baseClip, PoseSources& sources);

    /// Resolves `name` to a socket, or to a node of the model or its attached prop.
    std::optional<BoneAnchor> findNode(const std::string& name) const;

    /// Like `findNode`, but fails with "pose.unknown-node" if `name` is not found.
    Result<BoneAnchor> requireNode(const std::string& name) const;

    std::shared_ptr<const PoseRig> rig;
    PoseSettings settings;
    std::vector<LayerError> errors;

    BoneIndex rootMotionBone = noBone;
    std::optional<RootMotionClip> base;  ///< Always set after construction.
    std::optional<RootMotionClip> blended;
    std::vector<std::shared_ptr<const Montage>> montages;  ///< Sorted by start time; unscheduled ones first.
    std::optional<TorsoLayer> torso;
    std::optional<FootLayer> feet;
    /// If unconfigured, the layer has default settings and no target, so that a script can set the target.
    std::optional<LookLayer> look;
    std::optional<BoneAnchor> lookAtNode;
    std::optional<HandLayer> hands;
    std::optional<AttachedProp> attachedProp;
    std::vector<Socket> sockets;
    std::vector<AttachedProp> socketProps;
};

struct ScheduledMontage {
    const Montage* montage = nullptr;
    double end = 0;  ///< Truncated if the next montage interrupts this one.
};

/// Returns the montages that the timeline plays, in order: those that have a start time and are not dropped.
std::vector<ScheduledMontage> computeMontageSchedule(const PoseStack& stack);

}  // namespace rigtailor::pose
