#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/source/Reference.h"
#include "core/source/game/GameRig.h"

namespace rigtailor::source {

/// The trick that Generate would add to a QC, before tuning.
struct PlannedTrick {
    DeltaLayer layer;              ///< The root bones that the height offset translates.
    std::vector<BoneIndex> roots;  ///< The bones that a height offset moves.
    std::optional<studio::StudioPose> ragdoll;
    double heightOffset = 0;  ///< The existing trick's offset, in Source units.
};

/// A QC or an MDL, prepared for simulating in-game playback.
struct GameModel {
    Reference reference;
    GameRig rig;                          ///< The rig as the file currently defines it.
    std::optional<PlannedTrick> planned;  ///< Only for a QC.
    std::vector<GameChain> chains;        ///< In file order; only chains of three bones.
    /// The reason that a trick is omitted from `rig`, such as a missing file. If set, `rig` cannot be previewed.
    std::optional<Diagnostic> trickError;

    std::vector<mdl::MdlHitbox> hitboxes;  ///< The first hitbox set.
    std::optional<double> eyeHeight;       ///< The Z of `$eyeposition`.
    /// The parts of this model that are never simulated, as phrases such as "the helper bones".
    std::vector<std::string> unsimulated;

    std::vector<std::optional<GameChain>> indexedChains;  ///< Every chain, with `std::nullopt` for an invalid one.
    std::vector<mdl::JiggleRule> jiggleRules;
    std::vector<std::string> otherAutoplaySequences;  ///< Those that are not in `rig.tricks`.
    std::vector<QcIncludedModel> qcIncludes;          ///< Empty for an MDL.
    std::set<std::string> sequenceNames;              ///< The sequences that a QC defines, in lower case.
    bool isFirstPersonArms = false;
    bool hasCorrectTrick = false;  ///< Whether `rig` has one trick, and the audit finds no fault in it.
};

/// If `reference` is `std::nullopt`, the included animations select it. Fails if the model shares no core bone with it.
Result<GameModel> readQcForGame(const fs::path& path, std::optional<Reference> reference, ReadContext& context);
Result<GameModel> readMdlForGame(const fs::path& path, std::optional<Reference> reference, ReadContext& context);

/// Returns `rig` without its delta layers. The IK locks remain, but have no effect.
GameRig removeTricks(GameRig rig);

GameRig removeLocks(GameRig rig);

/// Returns the rig with the generated trick replacing any existing one. `model.planned` must be set.
GameRig buildGeneratedRig(const GameModel& model, const TrickTuning& tuning);

/// Returns the chains for `TrickTuning::footLocks`: the model's, or else the stock ones that Generate adds.
std::vector<GameChain> getFootChains(const GameModel& model);

/// Returns the file's height offset and foot locks. Unlocked feet have a position weight of 0.
TrickTuning getCurrentTuning(const GameModel& model);

}  // namespace rigtailor::source
