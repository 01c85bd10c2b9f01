#include "ui/workspaces/pose/PosePreview.h"

#include "core/base/StoredPaths.h"
#include "core/operations/pose/PlaybackOperations.h"
#include "core/operations/pose/PoseEditing.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/pose/NotifySound.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace pose;

constexpr double staticPoseSeconds = 2;
constexpr double maxBakeSeconds = 3600;

TimelineClip createLoopedClip(const QString& name, double duration, float framesPerSecond, double minSeconds,
                              double fixedSeconds) {
    const bool isStatic = duration < 0.1;
    const double loopedSeconds = isStatic ? std::max(minSeconds, staticPoseSeconds)
                                          : duration * std::max(std::ceil(minSeconds / duration - 1e-3), 1.0);
    const double length = std::min(fixedSeconds > 0 ? fixedSeconds : loopedSeconds, maxBakeSeconds);
    const double steps = std::clamp(std::round(length * framesPerSecond), 1.0, 1e6);
    return {name, static_cast<int>(steps) + 1, static_cast<float>(steps / length)};
}

bool isSamePose(const Pose& first, const Pose& second) {
    return std::ranges::equal(first, second, [](const Transform& a, const Transform& b) {
        return a.rotation.isApprox(b.rotation, 1e-6F) && a.translation.isApprox(b.translation, 1e-5F);
    });
}

}  // namespace

PosePreview::PosePreview(EditorContext& context, QObject* parent) : QObject(parent), m_context(context) {
    m_updateTimer.setInterval(16);
    m_sinceSolve.start();
    connect(&m_updateTimer, &QTimer::timeout, this, &PosePreview::updateModels);
    connect(&context.playback, &Playback::changed, this, &PosePreview::syncWithTimeline);
    connect(&context.document, &Document::playbackRequested, this, &PosePreview::executePlayRequest);
    connect(&context.document, &Document::changed, this, [this] {
        std::erase_if(m_models, [this](const auto& entry) {
            const bool isRemoved = !m_context.document.findAsset(entry.first);
            if (isRemoved) {
                m_context.document.setPlayingMontage(entry.first, {});
            }
            return isRemoved;
        });
    });
}

PosedModel* PosePreview::getPosedModel(AssetId id) {
    const std::shared_ptr<const Asset> asset = m_context.document.findAsset(id);
    if (!asset) {
        return nullptr;
    }
    const operations::LoadedModel loaded{*m_context.document.project().find(id), asset};
    if (const auto found = m_models.find(id); found != m_models.end() && found->second->matchesRig(loaded)) {
        if (found->second->updateSettings(loaded.settings)) {
            refreshPose(*found->second);
        }
        return found->second.get();
    }
    Result<operations::PoseLibrary> library = operations::createPoseLibrary(loaded);
    if (!library) {
        return nullptr;
    }
    const auto notifyStale = [this] { emit filesChanged(); };
    auto created = std::make_unique<PosedModel>(loaded, *std::move(library), m_context.watcher, notifyStale);
    if (m_models.contains(id)) {
        created->copyPlaybackState(*m_models[id]);
    }
    PosedModel& model = *(m_models[id] = std::move(created));
    solvePose(model, std::numeric_limits<float>::infinity());
    return &model;
}

TimelineSource PosePreview::buildTimelineSource(double seconds, float framesPerSecond) {
    m_timelineSource = {};
    m_timelineModel = m_context.selection.model();
    if (PosedModel* model = getSelectedModel()) {
        const PoseStack& stack = model->stack();
        const std::vector<ScheduledMontage> schedule = computeMontageSchedule(stack);
        const double minSeconds = schedule.empty() ? 0 : schedule.back().end;
        const auto addClip = [&](const QString& name, double duration) {
            m_timelineSource.clips.push_back(createLoopedClip(name, duration, framesPerSecond, minSeconds, seconds));
        };
        addClip(tr("No clip"), stack.blended ? stack.blended->duration() : 0);
        for (const Clip& clip : stack.rig->model->clips) {
            addClip(toQString(clip.name), clip.duration);
        }
        if (const auto aim = model->library().loadClip(operations::builtInAimClip)) {
            addClip(operations::builtInAimClip, (*aim)->duration);
        }
        m_timelineSource.defaultClipIndex = m_context.playback.getClipIndex(model->id()) + 1;
    }
    syncWithTimeline();
    return m_timelineSource;
}

bool PosePreview::isTimelineOwner() const {
    return !m_timelineSource.clips.empty() && m_timelineModel == m_context.selection.model() &&
           m_context.playback.source() == m_timelineSource;
}

void PosePreview::syncWithTimeline() {
    PosedModel* model = isTimelineOwner() ? getSelectedModel() : nullptr;
    if (model == nullptr) {
        m_baseClip.resetState();
        return;
    }
    const Playback& playback = m_context.playback;
    PosePlayer& player = model->player();
    const bool isNewClip = model->selectClip(model->getTimelineClipName(playback.getSourceClipIndex()));
    const double now = playback.getSeconds();
    const bool wasPlaying = std::exchange(m_wasPlaying, playback.isPlaying());
    const bool hasEnded = wasPlaying && !playback.isLooping() && now >= playback.duration();
    if (!isNewClip && wasPlaying && (playback.isPlaying() || hasEnded)) {
        if (now < player.seconds() - 1e-4) {
            advancePlayer(*model, std::max(playback.duration() - player.seconds(), 0.0), 0);
            player.seek(0);
        }
        advancePlayer(*model, std::max(now - player.seconds(), 0.0), 0);
        solvePose(*model, playback.speed() * static_cast<float>(m_sinceSolve.elapsed()) / 1000);
    } else if (isNewClip || std::abs(now - player.seconds()) > 1e-4) {
        player.seek(now);
        solvePose(*model, std::numeric_limits<float>::infinity());
    } else {
        m_sinceSolve.restart();
    }
    m_baseClip.syncClip(*model);
}

void PosePreview::previewSettings(std::optional<PoseSettings> settings) {
    if (PosedModel* model = getSelectedModel(); model != nullptr && model->setPreviewSettings(std::move(settings))) {
        refreshPose(*model);
        emit poseChanged();
    }
}

void PosePreview::commitLayer(const QString& layer, const PoseSettings& settings) {
    const AssetId id = m_context.selection.model();
    // Relative paths resolve against the model's directory, since the GUI's working directory is arbitrary.
    const fs::path directory = m_context.document.getModelPath(id).parent_path();
    const PoseSettings layers = transformPosePaths(settings, std::bind_front(resolveStoredPath, directory));
    runEdit(operations::bindOperation(
        operations::upsertPoseLayers,
        {.assetId = id, .layers = layers, .keepsInvalid = true, .explicitKeys = {layer.toStdString()}}));
    endPreview();
}

void PosePreview::applyPreset(operations::PosePreset preset) {
    runEdit(operations::bindOperation(operations::applyPosePreset, {m_context.selection.model(), preset}));
}

void PosePreview::runEdit(operations::Operation edit) {
    if (const PosedModel* model = getSelectedModel()) {
        m_baseClip.runEdit(*model, std::move(edit));
    }
}

void PosePreview::setViewpoint(const render::Viewpoint& viewpoint) {
    m_viewpoint = viewpoint;
    if (PosedModel* model = getSelectedModel()) {
        const LookTarget::Kind kind = model->player().getLookTarget().kind;
        if (m_followsMouse || kind == LookTarget::Kind::Camera || kind == LookTarget::Kind::Aim) {
            startUpdates();
        }
    }
}

void PosePreview::setMouseFollowEnabled(bool followsMouse) {
    m_followsMouse = followsMouse;
    startUpdates();
}

std::optional<PosePreview::LookTargetModel> PosePreview::findLookAtTargetModel(PosedModel& model) {
    const LookTarget& target = model.player().getLookTarget();
    const bool isOther = target.kind == LookTarget::Kind::OtherModel && target.otherModel != model.id();
    const std::shared_ptr<const Model> other = isOther ? m_context.document.findModel(target.otherModel) : nullptr;
    if (!other) {
        return std::nullopt;
    }
    if (const std::pair key(model.stack().rig, other); key != m_placementKey) {
        m_placementKey = key;
        m_targetPlacement = operations::positionTargetModel(model.rig(), other);
    }
    return LookTargetModel{target.otherModel, m_targetPlacement};
}

void PosePreview::executePlayRequest(const operations::change::Play& request) {
    PosedModel* model = getPosedModel(request.model);
    if (model == nullptr) {
        return;
    }
    const auto* action = &request.request->action;
    PosePlayer& player = model->player();
    if (const auto* play = std::get_if<operations::PlayMontageArguments>(action)) {
        const auto montage = operations::resolveMontage(model->library(), model->stack(), *play);
        if (montage && !player.play(*montage)) {
            emit m_context.statusPosted(
                tr("%1 cannot be interrupted.").arg(toQString(player.findActiveMontage()->montage().settings.id)));
        }
    } else if (const auto* stop = std::get_if<operations::StopMontageArguments>(action)) {
        player.stop(stop->blendSeconds);
    } else if (const auto* target = std::get_if<operations::LookOverride>(action)) {
        model->scriptLookTarget = *target;
    } else {
        const auto& arguments = std::get<operations::IkWeightArguments>(*action);
        const std::array weights{&player.weights.feet, &player.weights.hands, &player.weights.look};
        *weights[std::to_underlying(arguments.chain)] = arguments.weight;
    }
    publishMontage(*model);
    startUpdates();
}

void PosePreview::publishMontage(PosedModel& model) {
    const MontageInstance* active = model.player().findActiveMontage();
    m_context.document.setPlayingMontage(model.id(), active != nullptr ? active->montage().settings.id : "");
}

void PosePreview::advancePlayer(PosedModel& model, double timelineSeconds, double realSeconds) {
    const std::span<const NotifyEvent> fired = model.player().advance(timelineSeconds, realSeconds);
    publishMontage(model);
    for (const NotifyEvent& event : fired) {
        const Notify& notify = event.fired.notify();
        emit m_context.notifyFired(model.id(), toQString(notify.name), event.seconds);
        const QString soundError = notify.sound.empty() ? QString() : playSoundFile(toQString(notify.sound));
        emit m_context.statusPosted(tr("Notify: %1").arg(toQString(notify.name)) +
                                    (soundError.isEmpty() ? "" : ". " + soundError));
    }
}

void PosePreview::solvePose(PosedModel& model, float realSeconds) {
    PosePlayer& player = model.player();
    std::optional<LookTarget> target = model.scriptLookTarget;
    if (const auto& ray = m_viewpoint.pointerInWorld; m_followsMouse && ray && model.stack().look) {
        // The target is the point on the pointer ray slightly in front of the head.
        const float toHead = (player.pose().getPosition(model.stack().look->head) - ray->origin).dot(ray->direction);
        target = LookTarget{LookTarget::Kind::Point, ray->origin + (toHead - 0.8F * model.rig().size) * ray->direction};
    }
    player.overrideLook(std::move(target));
    const std::optional<LookTargetModel> other = findLookAtTargetModel(model);
    player.solve(realSeconds, {m_viewpoint.eyeInWorld, m_viewpoint.directionInWorld,
                               other ? std::optional(other->placement.focusInModel) : std::nullopt});
    if (realSeconds > 0) {
        m_sinceSolve.restart();
    }
    publishMontage(model);
}

void PosePreview::refreshPose(PosedModel& model) {
    solvePose(model, m_context.playback.isPlaying() ? 0 : std::numeric_limits<float>::infinity());
}

void PosePreview::startUpdates() {
    if (!m_updateTimer.isActive()) {
        m_sinceUpdate.start();
        m_updateTimer.start();
    }
}

void PosePreview::updateModels() {
    const double elapsed = static_cast<double>(m_sinceUpdate.restart()) / 1000;
    bool isMoving = false;
    for (const auto& [id, posed] : m_models) {
        if (posed->player().hasMontageOnDemand()) {
            isMoving = true;
            advancePlayer(*posed, 0, elapsed);
        }
    }
    PosedModel* model = m_models.contains(m_context.selection.model()) ? getSelectedModel() : nullptr;
    if (model != nullptr && !(isTimelineOwner() && m_context.playback.isPlaying())) {
        const Pose before = model->player().pose().local();
        solvePose(*model, static_cast<float>(elapsed));
        isMoving = isMoving || elapsed == 0 || !isSamePose(before, model->player().pose().local());
        emit poseChanged();
    }
    if (!isMoving) {
        m_updateTimer.stop();
    }
}

}  // namespace rigtailor::ui::workspaces
