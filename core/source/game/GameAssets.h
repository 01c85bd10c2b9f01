#pragma once

#include "core/source/install/GameInstall.h"

namespace rigtailor::source {

/// The search paths that the preview reads from.
struct GameAssets {
    SearchPath stock;  ///< Without add-ons.
    SearchPath all;

    /// Looks up a stock model in `stock` only. Any other is searched in the add-on directory that contains
    /// `referrer`, if there is one, and then in `all`. `gamePath` starts with "models/".
    std::optional<fs::path> findModel(std::string_view gamePath, const fs::path& referrer, FileSource& files) const;

    /// Makes `files` find materials and ANI files in `all`.
    void mountInto(FileSource& files) const;
};

Result<GameAssets> openGameAssets(const GameInstall& game);

}  // namespace rigtailor::source
