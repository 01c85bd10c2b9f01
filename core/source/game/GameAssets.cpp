#include "core/source/game/GameAssets.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/References.h"

namespace rigtailor::source {

std::optional<fs::path> GameAssets::findModel(std::string_view gamePath, const fs::path& referrer,
                                              FileSource& files) const {
    if (findStockSetByModel(gamePath) != nullptr) {
        return stock.findFile(gamePath, files);
    }
    for (fs::path directory = referrer.parent_path(); directory.has_relative_path();
         directory = directory.parent_path()) {
        if (equalsIgnoringCase(formatPath(directory.filename()), "models")) {
            if (auto found = SearchPath{{directory.parent_path()}}.findFile(gamePath, files)) {
                return found;
            }
        }
    }
    return all.findFile(gamePath, files);
}

void GameAssets::mountInto(FileSource& files) const {
    std::vector<fs::path> directories = files.textureDirectories();
    directories.append_range(all.roots);
    files.setTextureDirectories(std::move(directories));
}

Result<GameAssets> openGameAssets(const GameInstall& game) {
    RT_TRY(SearchPath stock, readSearchPath(game, Addons::Skip));
    RT_TRY(SearchPath all, readSearchPath(game, Addons::Include));
    return GameAssets{std::move(stock), std::move(all)};
}

}  // namespace rigtailor::source
