#include "core/operations/source/SceneAccess.h"

#include "core/assets/FormatTable.h"
#include "core/builtin/StockClips.h"
#include "core/operations/source/TrickOperations.h"

namespace rigtailor::operations {

Result<source::GameModel> openGameModel(const fs::path& path, std::string_view reference, ReadContext& readContext) {
    RT_TRY(const FileFormat format, detectFileFormat(path, readContext.files));
    if (format != FileFormat::Qc && format != FileFormat::Mdl) {
        return makeError("simulate.not-a-qc", {path}, "Simulation requires a QC or a compiled MDL. Pass one of those.");
    }
    RT_TRY(std::optional<source::Reference> selected, openOptionalReference(reference, readContext));
    return (format == FileFormat::Qc ? source::readQcForGame : source::readMdlForGame)(path, std::move(selected),
                                                                                       readContext);
}

Result<std::optional<source::GameInstall>> resolveOptionalGame(const Context& context, std::string_view game) {
    if (game.empty()) {
        return std::nullopt;
    }
    return source::resolveGame(game, context.session.workingDirectory);
}

Result<source::GameScene> openGameScene(source::GameModel model, const fs::path& path,
                                        const std::optional<source::GameInstall>& game, ReadContext& readContext,
                                        const source::HoldType* viewHoldType) {
    std::optional<source::GameAssets> gameAssets;
    if (game) {
        RT_TRY(gameAssets, source::openGameAssets(*game));
    }
    source::StockClips builtIn = builtin::createBuiltInClips(model.reference.skeleton);
    return source::createGameScene(std::move(model), path, std::move(builtIn), std::move(gameAssets), viewHoldType,
                                   readContext);
}

}  // namespace rigtailor::operations
