#include "ui/workspaces/retarget/RetargetController.h"

#include "core/animation/Sampling.h"
#include "core/operations/retarget/RetargetAccess.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {
namespace {

operations::RetargetInputs resolveInputs(const Document& document) {
    const ProjectModel* source = operations::findRetargetSource(document.project());
    const ProjectModel* target = operations::findRetargetTarget(document.project());
    const auto countClips = [&](const ProjectModel* model) {
        return model != nullptr && document.findModel(model->id) ? document.findModel(model->id)->clips.size() : 0;
    };
    const bool infersTarget = target == nullptr;
    size_t maxClipCount = 0;
    for (const ProjectModel& model : document.project().models) {
        maxClipCount = std::max(maxClipCount, &model != target ? countClips(&model) : 0);
    }
    // The default source is the first model with more than half of `maxClipCount` clips.
    for (const ProjectModel& model : document.project().models) {
        source = source == nullptr && &model != target && 2 * countClips(&model) > maxClipCount ? &model : source;
    }
    for (const ProjectModel& model : document.project().models) {
        target = infersTarget && &model != source && document.findAsset(model.id) ? &model : target;
    }
    const auto makeInput = [&](const ProjectModel* model) -> operations::RetargetInput {
        if (model == nullptr || !document.findAsset(model->id)) {
            return {};
        }
        // Omits the other features' settings, so that editing them does not restart the evaluation.
        return {{.id = model->id, .path = model->path, .map = model->map, .retarget = model->retarget},
                document.findAsset(model->id)};
    };
    return {makeInput(source), makeInput(target)};
}

/// Returns the index of the first non-static clip of `model`, because libraries often start with a T-pose.
int findFirstAnimatedClip(const Model& model) {
    const auto found = std::ranges::find_if(model.clips, [](const Clip& clip) { return clip.duration > 0.25F; });
    return found == model.clips.end() ? 0 : static_cast<int>(found - model.clips.begin());
}

}  // namespace

RetargetController::RetargetController(EditorContext& context, QObject* parent)
    : QObject(parent), m_context(context),
      m_evaluation(context.document, operations::evaluateLibrary, [this] { finishEvaluation(); }) {
    context.connectRefresh(this, &RetargetController::syncWithDocument);
    connect(&context.playback, &Playback::changed, this, &RetargetController::syncWithPlayback);
}

bool RetargetController::hasStaleAssets() const {
    return m_context.document.findAsset(sourceId()) != source().asset ||
           m_context.document.findAsset(targetId()) != target().asset;
}

RetargetController::State RetargetController::state() const {
    if (!source().asset || !target().asset) {
        return State::NeedsModels;
    }
    if (m_evaluation.isRunning() || !m_evaluation.key()) {
        return State::Evaluating;
    }
    return library() ? State::Evaluated : m_evaluation.response().wasCancelled ? State::Cancelled : State::Failed;
}

void RetargetController::syncWithPlayback() {
    // On a reload, `Playback` is notified first and triggers a redraw, so the assets may be stale.
    if (hasStaleAssets()) {
        syncWithDocument();
    }
    if (std::exchange(m_lastClipIndex, getClipIndex()) != getClipIndex()) {
        emit clipSelected();
    }
}

TimelineSource RetargetController::getTimelineSource() const {
    TimelineSource timeline{.defaultClipIndex = m_defaultClip};
    const auto rate = static_cast<float>(target().settings.retarget.framesPerSecond);
    for (size_t index = 0; source().asset && index < source().asset->model->clips.size(); ++index) {
        const Clip& clip = source().asset->model->clips[index];
        timeline.clips.push_back({toQString(clip.name), animation::countFrames(clip.duration, rate), rate});
    }
    return timeline;
}

int RetargetController::getClipIndex() const {
    const int index = m_context.playback.getSourceClipIndex();
    return m_isActive && source().asset && index < std::ssize(source().asset->model->clips) ? index : -1;
}

const Clip* RetargetController::getSourceClip() const {
    return getClipIndex() < 0 ? nullptr : &source().asset->model->clips[getClipIndex()];
}

const retarget::RetargetedClip* RetargetController::getTargetClip() const {
    return library() && getClipIndex() >= 0 ? &library()->clips[getClipIndex()] : nullptr;
}

int RetargetController::getFrameIndex() const {
    const retarget::RetargetedClip* current = getTargetClip();
    if (current == nullptr) {
        return 0;
    }
    const int last = static_cast<int>(current->evaluation.times.size()) - 1;
    return std::min(animation::findNearestFrame(current->clip, m_context.playback.getSeconds()), last);
}

void RetargetController::setActive(bool isActive) {
    m_isActive = isActive;
    if (isActive && !m_evaluation.key() && state() != State::NeedsModels) {
        startEvaluation();
    }
}

void RetargetController::syncWithDocument() {
    const operations::RetargetInputs previous = std::exchange(m_inputs, resolveInputs(m_context.document));
    if (previous == m_inputs) {
        return;
    }
    if (source().asset != previous.source.asset || target().asset != previous.target.asset || !m_isActive) {
        m_evaluation.reset();
    }
    if (source().asset && source().asset != previous.source.asset) {
        m_defaultClip = findFirstAnimatedClip(*source().asset->model);
    }
    if (m_isActive && state() != State::NeedsModels) {
        startEvaluation();
    } else {
        emit changed();
    }
}

void RetargetController::startEvaluation() {
    m_isFirstEvaluation = !library();
    if (const QString title = tr("Evaluating the clips"); !m_evaluation.setKey(title, m_inputs)) {
        m_evaluation.recompute(title);
    }
    emit changed();
}

void RetargetController::finishEvaluation() {
    if (m_isFirstEvaluation && library()) {
        const std::vector<retarget::RetargetedClip>& clips = library()->clips;
        const auto worst = std::ranges::max_element(clips, {}, [](const auto& clip) { return clip.evaluation.rating; });
        if (worst->evaluation.rating != retarget::Rating::Pass) {
            m_defaultClip = static_cast<int>(worst - clips.begin());
        }
    }
    emit changed();
}

operations::RetargetPairArguments RetargetController::addModelIds(operations::RetargetPairArguments arguments) const {
    if (!arguments.sourceId && sourceId() != 0) {
        arguments.sourceId = sourceId();
    }
    if (!arguments.targetId && targetId() != 0) {
        arguments.targetId = targetId();
    }
    return arguments;
}

void RetargetController::storeSettings(operations::SetRetargetArguments arguments) {
    arguments.pair = addModelIds(arguments.pair);
    if (!arguments.pair.sourcePose && !arguments.pair.targetPose) {
        m_context.document.run(operations::setRetargetSettings, arguments);
        return;
    }
    m_context.document.start(tr("Reading the reference pose"), operations::setRetargetSettings, arguments, this,
                             [this](const operations::OperationResult& result) {
                                 m_context.reportError(tr("The reference pose was not changed"), result);
                                 emit changed();
                             });
}

}  // namespace rigtailor::ui::workspaces
