#pragma once

#include "core/source/game/DisplayModel.h"
#include "core/source/game/GameMetrics.h"
#include "core/source/game/SequencePlayer.h"

namespace rigtailor::source {

/// What a model plays: a clip on the reference skeleton, or else a sequence of the scene.
struct Motion {
    const studio::StudioClip* clip = nullptr;
    size_t sequence = 0;
    PoseParameters parameters;
    double startSeconds = 0;  ///< The time at frame 0, for layers that run on real time, such as breathing.

    bool operator==(const Motion&) const = default;
};

/// A weapon's world model or view model.
struct WeaponModel {
    fs::path path;
    GameRig rig;
    std::shared_ptr<const Model> model;
};

/// A model with the game data that it plays.
struct GameScene {
    GameModel model;
    std::optional<GameAssets> game;
    /// `std::nullopt` without a game, or if no sequence was found. If there is a `viewModel`, it plays on that.
    std::optional<SequencePlayer> player;
    std::optional<WeaponModel> viewModel;  ///< What first-person arms are bone-merged onto.
    const HoldType* viewHoldType = nullptr;

    GameRig referenceRig;
    std::optional<SequencePlayer> referencePlayer;  ///< Plays on `referenceRig`; only for a body.
    /// The game's evaluation clips, with at most 32 frames each, or the built-in ones where it has none.
    StockClips stockClips;
    std::array<std::optional<size_t>, 4> stockSequences;  ///< Parallel to `StockClips::listClips`.

    mdl::MdlAnimationHeader getTiming(const Motion& motion) const;

    /// Returns the weapon class of `motion`, or null for a clip.
    const HoldType* getHoldType(const Motion& motion) const;

    /// `rig` must have the bones of `model.rig`. `frame` may be fractional.
    Result<SequencePose> computePose(const GameRig& rig, const Motion& motion, double frame) const;
    Result<studio::StudioPose> computeReferencePose(const Motion& motion, double frame) const;

    /// Returns the poses at every frame, or at `maxFrameCount` evenly spaced ones if there are more.
    Result<std::vector<studio::StudioPose>> computePoses(const GameRig& rig, const Motion& motion,
                                                         int maxFrameCount = std::numeric_limits<int>::max()) const;

    /// Like `measureRig`, with the hands after the game's IK rules. First-person arms have no metrics.
    GameMetrics measure(const GameRig& rig) const;

    /// Returns the game features that affect this model and are not simulated, as phrases.
    std::vector<std::string> listUnsimulated(bool simulatesJiggle) const;
};

/// Loads the sequences that `model`, which was read from `path`, plays in `game`, if that is set. `viewHoldType`
/// selects the view model for first-person arms; if it is null, the first that the game has is used.
Result<GameScene> createGameScene(GameModel model, const fs::path& path, StockClips builtInClips,
                                  std::optional<GameAssets> game, const HoldType* viewHoldType, ReadContext& context);

/// Returns the first of `modelList`, a member of `HoldType`, that `game` has.
std::optional<fs::path> findWeaponFile(const GameAssets& game, std::string_view modelList, FileSource& files);

/// Reads the weapon at `path` with its materials from `game`.
Result<WeaponModel> loadWeaponModel(const GameAssets& game, const fs::path& path, const JobControl& job);

}  // namespace rigtailor::source
