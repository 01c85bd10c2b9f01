#pragma once

#include "core/source/game/GameModel.h"

/// Steps shared by the QC and MDL readers.
namespace rigtailor::source {

struct AuditInput;

/// Creates a model with `reference` and a base rig. Fails if `bones` shares no core bone with `reference`.
Result<GameModel> createGameModel(studio::StudioSkeleton bones, const Matrix3d& rootRotation, Reference reference,
                                  const fs::path& file);

/// `chains` is in file order, with `std::nullopt` for an invalid chain. If `includes` has f_anm or m_anm, each chain
/// without an entry in `locks` inherits that model's lock for the same chain index.
void addChainsAndLocks(GameModel& model, std::span<const std::optional<GameChain>> chains,
                       std::span<const mdl::MdlLock> locks, std::span<const QcIncludedModel> includes);

/// Sets `model.isFirstPersonArms` and `model.hasCorrectTrick`. No trick is confirmed if `diagnostics` say that the
/// reference is assumed.
void classifyGameModel(GameModel& model, const AuditInput& input, const Diagnostics& diagnostics);

/// Returns `std::nullopt` unless `end` has a parent and a grandparent.
std::optional<GameChain> findChainByEndBone(const studio::StudioSkeleton& bones, BoneIndex end, const Vector3d& knee);

/// Appends a phrase such as "the helper bones 'a' and 'b'" to `phrases`, unless `names` is empty.
void addUnsimulatedFeature(std::vector<std::string>& phrases, std::string_view noun, std::vector<std::string> names);

}  // namespace rigtailor::source
