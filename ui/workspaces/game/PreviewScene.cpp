#include "ui/workspaces/game/PreviewScene.h"

#include "core/base/Text.h"
#include "core/builtin/Mannequin.h"
#include "core/operations/source/SceneAccess.h"
#include "core/source/ModelConversion.h"
#include "core/source/game/ClipFile.h"
#include "ui/session/QtText.h"

#include <QObject>

namespace rigtailor::ui::workspaces {
namespace {

void loadClipFile(PreviewScene& scene, const fs::path& path, ReadContext& context) {
    Result<source::ClipFile> file = source::readClipFile(path, scene.model.reference, context);
    if (!file) {
        scene.unplayableFiles.push_back(path);
        const auto text = file.error().code == "clip.other-skeleton" ? QObject::tr("%1 (another skeleton)")
                                                                     : QObject::tr("%1 (unreadable)");
        scene.unplayableClips << text.arg(formatFileName(path));
        context.diagnostics.push_back(makeWarning(file.error().code, file.error().location, file.error().message));
        return;
    }
    std::ranges::stable_sort(file->clips, {}, [](const studio::StudioClip& clip) { return toLowerCase(clip.name); });
    std::ranges::move(file->clips, std::back_inserter(scene.clips));
    for (const std::string& name : file->unreadable) {
        scene.unplayableClips << QObject::tr("%1 (unreadable)").arg(toQString(name));
    }
}

const std::optional<source::GameInstall>& selectSceneGame(const source::GameModel& model,
                                                          const PreviewScene::Request& request) {
    const source::StockSet* set = model.reference.stockSet;
    // Garry's Mod's arms are rooted at Spine4, and Left 4 Dead 2's are not.
    const bool isSurvivorArms = model.isFirstPersonArms && model.reference.id != source::firstPersonArmsId &&
                                request.l4d2Game && source::findBipedBone(model.rig.bones, "Spine4") != 0;
    return isSurvivorArms || (set != nullptr && set->game == source::SourceGame::Left4Dead2) ? request.l4d2Game
                                                                                             : request.gmodGame;
}

/// A game that cannot be read is a warning, and leaves the built-in clips.
Result<source::GameScene> openSceneOrBuiltIn(const source::GameModel& model, const PreviewScene::Request& request,
                                             ReadContext& context) {
    const fs::path& path = request.source.path;
    auto scene = operations::openGameScene(model, path, selectSceneGame(model, request), context, request.viewHoldType);
    if (!scene && scene.error().code == "game.missing-weapon") {
        // The hold type was selected for another model or game.
        scene = operations::openGameScene(model, path, selectSceneGame(model, request), context);
    }
    if (scene || context.job.stop.stop_requested()) {
        return scene;
    }
    context.diagnostics.push_back(makeWarning(scene.error().code, scene.error().location,
                                              "The preview does not use the game. {}", scene.error().message));
    return operations::openGameScene(model, path, std::nullopt, context);
}

}  // namespace

FileSource PreviewSource::createFileSource() const {
    FileSource result = files ? *files : FileSource();
    if (asset) {
        result.setTextureDirectories(asset->textureDirectories);
    }
    return result;
}

source::Motion PreviewScene::getMotion(size_t index, const source::PoseParameters& parameters) const {
    return index < sequences.size() ? source::Motion{nullptr, sequences[index], parameters}
                                    : source::Motion{&clips[index - sequences.size()]};
}

size_t PreviewScene::findDefaultMotion() const {
    constexpr size_t walkIndex = 1;
    if (!player) {
        return walkIndex;
    }
    const auto preferred =
        stockSequences[walkIndex].or_else([&] { return player->set().findActivity(source::standingActivities); });
    const auto found = std::ranges::find(sequences, preferred.value_or(0));
    return found == sequences.end() ? 0 : found - sequences.begin();
}

Result<PreviewScene> PreviewScene::load(operations::Context& operationContext, const Request& request) {
    PreviewScene scene;
    FileSource files = request.source.createFileSource();
    ReadContext context{files, scene.diagnostics, operationContext.job};
    RT_TRY(source::GameModel model, operations::openGameModel(request.source.path, request.source.reference, context));
    if (const std::optional<Diagnostic>& error = model.trickError) {
        if (!model.planned) {
            return *error;
        }
        model.unsimulated.push_back(QObject::tr("the trick that the QC has now").toStdString());
    }
    RT_TRY(static_cast<source::GameScene&>(scene), openSceneOrBuiltIn(model, request, context));
    if (scene.player) {
        scene.sequences = scene.player->set().listSequences();
    } else {
        for (const studio::StudioClip* clip : scene.stockClips.listClips()) {
            scene.clips.push_back(*clip);
        }
    }
    scene.builtInClipCount = scene.clips.size();
    for (const fs::path& file : request.clipFiles) {
        loadClipFile(scene, file, context);
    }
    for (const source::HoldType& holdType : source::getHoldTypes()) {
        if (scene.game && model.isFirstPersonArms && source::findWeaponFile(*scene.game, holdType.viewModels, files)) {
            scene.viewHoldTypes.push_back(&holdType);
        }
    }
    Model ghost = source::toModel({.bones = scene.model.reference.skeleton}, FileFormat::Reference);
    builtin::addMannequin(ghost);
    scene.ghost = std::make_shared<const Model>(std::move(ghost));
    return scene;
}

}  // namespace rigtailor::ui::workspaces
