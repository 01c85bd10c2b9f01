#include "ui/workspaces/game/ModelPreview.h"

#include "core/source/game/FacePose.h"
#include "ui/session/GamePreferences.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

ModelPreview::ModelPreview(EditorContext& context) : m_context(context) {
    connect(&GamePreferences::instance(), &GamePreferences::changed, this, &ModelPreview::requestScene);
    connect(&context.playback, &Playback::changed, this, &ModelPreview::handlePlaybackChange);
}

void ModelPreview::setSource(const PreviewSource& newSource) {
    if (newSource == m_request.source) {
        return;
    }
    const bool isOtherModel = newSource.path != m_request.source.path;
    m_request.source = newSource;
    if (isOtherModel) {
        m_request.clipFiles.clear();
        m_firstAddedMotion.reset();
        m_options.variant = {};
        m_options.bodyGroups.clear();
        m_options.flexValues.clear();
        m_scene.reset();
        m_display.reset();
        emit sceneChanged();
        emit changed();
    }
    requestScene();
}

std::optional<Diagnostic> ModelPreview::findLoadError() const {
    if (m_scene.response().wasCancelled) {
        return makeError("job.cancelled", {}, tr("It was cancelled. Reload the model.").toStdString());
    }
    return m_scene.response().isError() ? std::optional(m_scene.response().diagnostics.back()) : std::nullopt;
}

const source::DisplayModel* ModelPreview::display() const {
    // After a reload, the previous meshes remain until the new ones arrive, if they fit the new skeleton.
    const source::DisplayModel* loaded = m_display.value();
    return scene() && loaded != nullptr && loaded->model->skeleton.size() == std::ssize(scene()->model.rig.bones)
               ? loaded
               : nullptr;
}

const source::WeaponModel* ModelPreview::findWeapon() const {
    if (!scene()) {
        return nullptr;
    }
    const source::Motion motion = getMotion();
    if (scene()->viewModel) {
        return motion.clip == nullptr ? &*scene()->viewModel : nullptr;
    }
    return m_weapon.key() && m_weapon.key()->holdType == scene()->getHoldType(motion) ? m_weapon.value() : nullptr;
}

void ModelPreview::setOptions(const PreviewOptions& newOptions) {
    if (newOptions == m_options) {
        return;
    }
    const bool changesViewModel = newOptions.viewHoldType != m_options.viewHoldType;
    m_options = newOptions;
    if (changesViewModel) {
        requestScene();
    }
    requestAttachedData();
    updateFace();
}

void ModelPreview::overrideJiggleRules(const std::vector<mdl::JiggleRule>& rules) {
    m_jigglePlaybacks.fill(source::JigglePlayback(rules));
    emit changed();
}

void ModelPreview::addClipFiles(const QStringList& paths) {
    for (const QString& path : paths) {
        if (!std::ranges::contains(m_request.clipFiles, toFsPath(path))) {
            m_request.clipFiles.push_back(toFsPath(path));
        }
    }
    if (!paths.isEmpty() && scene()) {
        m_firstAddedMotion = scene()->countMotions();
        requestScene();
    }
}

void ModelPreview::unloadClipFiles() {
    m_request.clipFiles.clear();
    requestScene();
}

TimelineSource ModelPreview::getTimelineSource() const {
    if (!scene()) {
        return {};
    }
    TimelineSource timeline{.defaultClipIndex = static_cast<int>(scene()->findDefaultMotion()), .startsPlaying = true};
    for (size_t index = 0; index < scene()->countMotions(); ++index) {
        const mdl::MdlAnimationHeader timing = scene()->getTiming(scene()->getMotion(index, m_options.poseParameters));
        timeline.clips.push_back(
            {toQString(timing.name), timing.frameCount, static_cast<float>(timing.framesPerSecond)});
    }
    for (const QString& name : scene()->unplayableClips) {
        timeline.clips.push_back({name, 0});
    }
    return timeline;
}

size_t ModelPreview::getMotionIndex() const {
    // While another workspace is active, the timeline's index refers to that workspace's clips.
    const int index = m_context.playback.getSourceClipIndex();
    const bool isPreviewClip = index >= 0 && std::cmp_less(index, scene()->countMotions()) &&
                               m_context.playback.source().clips[index].name ==
                                   toQString(scene()->getTiming(scene()->getMotion(index, {})).name);
    return isPreviewClip ? index : scene()->findDefaultMotion();
}

void ModelPreview::selectMotion(size_t index) {
    m_context.playback.selectSourceClip(static_cast<int>(index));
}

source::Motion ModelPreview::getMotion() const {
    const Playback& playback = m_context.playback;
    if (std::exchange(m_lastFrame, playback.frame()) > playback.frame()) {
        m_loopedSeconds = playback.isPlaying() ? m_loopedSeconds + playback.duration() : 0;
    }
    source::Motion motion = scene()->getMotion(getMotionIndex(), m_options.poseParameters);
    motion.startSeconds = m_loopedSeconds;
    return motion;
}

int ModelPreview::getFrameIndex() const {
    return std::clamp(m_context.playback.frame(), 0, scene()->getTiming(getMotion()).frameCount - 1);
}

studio::StudioPose ModelPreview::computePose(size_t playbackIndex, const source::GameRig& rig,
                                             const source::Motion& motion, int frame) const {
    Result<source::SequencePose> posed =
        m_options.simulatesJiggle ? m_jigglePlaybacks.at(playbackIndex).advanceTo(*scene(), rig, motion, frame)
                                  : scene()->computePose(rig, motion, frame);
    return posed ? std::move(posed->pose) : source::computeUprightBindPose(rig.bones, rig.rootRotation);
}

Result<source::DisplayModel> ModelPreview::loadDisplay(operations::Context& context, const DisplayRequest& request) {
    FileSource files = request.source.createFileSource();
    source::GameAssets{.all = request.searchPath}.mountInto(files);
    ReadContext readContext{files, context.diagnostics, context.job};
    return source::loadDisplayModel(request.source.path, request.isCompiled, request.variant, readContext);
}

Result<source::WeaponModel> ModelPreview::loadWeapon(operations::Context& context, const WeaponRequest& request) {
    const source::GameAssets game{.stock = request.searchPath};
    FileSource files;
    const std::optional<fs::path> path = source::findWeaponFile(game, request.holdType->worldModels, files);
    if (!path) {
        return makeError("game.missing-weapon", {}, "The game has no weapon for the hold type '{}'.",
                         request.holdType->name);
    }
    return source::loadWeaponModel(game, *path, context.job);
}

void ModelPreview::requestScene() {
    m_request.gmodGame = GamePreferences::instance().findGame(source::gmodGameId);
    m_request.l4d2Game = GamePreferences::instance().findGame(source::l4d2GameId);
    m_request.viewHoldType = m_options.viewHoldType;
    const QString title = tr("Preparing the preview of %1").arg(formatFileName(m_request.source.path));
    if (!m_request.source.path.empty() && !m_scene.setKey(title, m_request) && m_firstAddedMotion) {
        m_scene.recompute(title);
    }
}

void ModelPreview::requestAttachedData() {
    if (!scene()) {
        return;
    }
    const source::GameAssets game = scene()->game.value_or(source::GameAssets());
    const source::HoldType* holdType = scene()->getHoldType(getMotion());
    if (holdType != nullptr && !holdType->worldModels.empty() && !scene()->model.isFirstPersonArms) {
        if (const WeaponRequest request{holdType, game.stock}; m_weapon.key() != request) {
            m_weapon.reset();
            m_weapon.setKey(tr("Loading the weapon"), request);
        }
    }
    m_display.setKey(tr("Loading the materials of %1").arg(formatFileName(m_request.source.path)),
                     {m_request.source, m_options.variant, !scene()->model.planned, game.all});
}

void ModelPreview::handleSceneLoaded() {
    const std::optional<size_t> firstAdded = std::exchange(m_firstAddedMotion, {});
    m_lastMotionIndex.reset();
    if (scene()) {
        m_jigglePlaybacks.fill(source::JigglePlayback(scene()->model.jiggleRules));
        // Remove unplayable files, so that each is reported only once.
        std::erase_if(m_request.clipFiles,
                      [&](auto& file) { return std::ranges::contains(scene()->unplayableFiles, file); });
    }
    emit sceneChanged();
    requestAttachedData();
    emit changed();
    if (scene() && firstAdded && *firstAdded < scene()->countMotions()) {
        const auto added = std::views::iota(*firstAdded, scene()->countMotions());
        const auto animated = std::ranges::find_if(
            added, [&](size_t index) { return scene()->getTiming(scene()->getMotion(index, {})).frameCount > 2; });
        selectMotion(animated == added.end() ? *firstAdded : *animated);
    }
}

void ModelPreview::handlePlaybackChange() {
    if (scene() && std::exchange(m_lastMotionIndex, getMotionIndex()) != getMotionIndex()) {
        std::ranges::for_each(m_jigglePlaybacks, &source::JigglePlayback::reset);
        requestAttachedData();
        emit changed();
    }
}

void ModelPreview::updateFace() {
    if (const source::DisplayModel* loaded = m_display.value()) {
        const mdl::ModelAppearance& appearance = loaded->appearance;
        m_flexWeights = source::computeFlexWeights(appearance, m_options.flexValues);
        std::vector<Matrix3d> gazeAxes;
        gazeAxes.reserve(appearance.eyeballs.size());
        for (const mdl::Eyeball& eyeball : appearance.eyeballs) {
            gazeAxes.push_back(source::computeGazeAxes(eyeball, appearance.flexRules, m_options.flexValues));
        }
        // A new model is uploaded in full, so it is built only if the gaze changes.
        if (std::exchange(m_gazeAxes, gazeAxes) != gazeAxes || !m_irises) {
            m_irises =
                std::make_shared<const Model>(loaded->irises.buildModel(appearance.flexRules, m_options.flexValues));
        }
    }
    emit changed();
}

}  // namespace rigtailor::ui::workspaces
