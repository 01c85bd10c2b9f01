#pragma once

#include "core/operations/Context.h"
#include "core/source/game/GameScene.h"

namespace rigtailor::operations {

/// Opens a QC or MDL, detected by content. `reference` is a stock set ID or a path; if empty, $includemodel selects it.
Result<source::GameModel> openGameModel(const fs::path& path, std::string_view reference, ReadContext& readContext);

/// Resolves the `game` argument of an operation. Returns `std::nullopt` if it is empty.
Result<std::optional<source::GameInstall>> resolveOptionalGame(const Context& context, std::string_view game);

/// Loads what `model` plays in `game`, or the built-in clips without one. See `source::createGameScene`.
Result<source::GameScene> openGameScene(source::GameModel model, const fs::path& path,
                                        const std::optional<source::GameInstall>& game, ReadContext& readContext,
                                        const source::HoldType* viewHoldType = nullptr);

}  // namespace rigtailor::operations
