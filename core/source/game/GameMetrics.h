#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/game/GameModel.h"

namespace rigtailor::source {

/// The evaluation clips, as poses of the reference skeleton.
struct StockClips {
    studio::StudioClip idle;
    studio::StudioClip walk;
    studio::StudioClip crouch;
    studio::StudioClip aim;

    std::array<const studio::StudioClip*, 4> listClips() const { return {&idle, &walk, &crouch, &aim}; }
};

/// The range of the lower ankle's height minus its bind height over a clip. Positive values are above the ground.
struct GroundOffset {
    double min = 0;
    double max = 0;

    /// Returns whichever of `min` and `max` has the larger magnitude.
    double getExtremeOffset() const { return -min > max ? min : max; }
};

/// Returns `std::nullopt` if `rig` has no animated foot or `stockFrames` is empty.
std::optional<GroundOffset> measureGroundOffset(const GameRig& rig, std::span<const studio::StudioPose> stockFrames);

/// Like `measureGroundOffset`, for `poses` of `rig` itself.
std::optional<GroundOffset> measurePosedGroundOffset(const GameRig& rig, std::span<const studio::StudioPose> poses);

/// Returns the largest angle in degrees by which a knee is bent more in `lockedPoses` than in the same frame of
/// `unlockedPoses`, or `std::nullopt` if `rig` has no legs.
std::optional<double> measureKneeBend(const GameRig& rig, std::span<const studio::StudioPose> lockedPoses,
                                      std::span<const studio::StudioPose> unlockedPoses);

/// In Source units. A metric is `std::nullopt` if its bone is missing from the rig or the reference.
struct GameMetrics {
    std::optional<GroundOffset> standing;
    std::optional<GroundOffset> walking;
    std::optional<GroundOffset> crouching;
    std::optional<double> leftHandOffset;  ///< Distance from the stock hand in the first aim frame.
    std::optional<double> rightHandOffset;
    std::optional<double> kneeBend;   ///< The degrees that the foot locks add while standing.
    std::optional<double> gripError;  ///< Only with a game. See `SequencePose::gripError`.
};

/// Sets the hand offsets of `metrics` from `pose` of `rig` and `stockPose` of `reference`.
void measureHandOffsets(GameMetrics& metrics, const GameRig& rig, const studio::StudioPose& pose,
                        const studio::StudioSkeleton& reference, const studio::StudioPose& stockPose);

GameMetrics measureRig(const GameRig& rig, const studio::StudioSkeleton& reference, const StockClips& clips);

/// Returns the height offset and foot locks that minimize the largest of the three ground offsets after Generate.
/// Values set in `fixed` are kept; `footLocks` is `std::nullopt` if no candidate improves on the QC's. Locked feet stay
/// on the ground at any lower height, so the height change is limited to the larger of 2 units and the change that
/// unlocked feet would need.
TrickTuning suggestTuning(const GameModel& model, const StockClips& clips, const TrickTuning& fixed = {});

}  // namespace rigtailor::source
