#pragma once

#include "core/source/game/GameModel.h"

namespace rigtailor::source {

/// The conversion step of `readMdlForGame`, for an already parsed `file`.
Result<GameModel> convertMdlToGameModel(const mdl::MdlFile& file, const fs::path& path,
                                        std::optional<Reference> reference, Diagnostics& diagnostics);

/// Returns an error if `sequence` may be a trick and its animation could not be read.
std::optional<Diagnostic> checkUnreadableTrick(const mdl::MdlFile& file, const mdl::MdlSequence& sequence,
                                               const SourceLocation& location);

/// Returns the root rotation that `bones` was compiled with. An MDL does not store its sources' up axis, so it is
/// inferred from the pelvis-to-head direction.
Matrix3d inferRootRotation(const studio::StudioSkeleton& bones);

}  // namespace rigtailor::source
