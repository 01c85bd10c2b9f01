#include "ui/workspaces/proportions/GamePreview.h"

#include "core/operations/source/TrickOperations.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace source;

/// Whether the QC's existing tricks transform any bone differently from a newly generated one.
bool differsFromGeneratedTrick(const GameModel& model) {
    if (!model.planned || model.rig.tricks.empty()) {
        return false;
    }
    const auto isClose = [](const Isometry3d& a, const Isometry3d& b) {
        return (a.translation() - b.translation()).norm() < 0.05 && a.linear().isApprox(b.linear(), 0.02);
    };
    return model.rig.tricks.size() > 1 ||
           !std::ranges::equal(model.rig.tricks.front().delta, model.planned->layer.delta, isClose);
}

Result<TrickTuning> computeSceneTuning(operations::Context& /*context*/,
                                       const std::shared_ptr<const PreviewScene>& scene) {
    return suggestTuning(scene->model, scene->stockClips);
}

MeasuredRig createMeasuredRig(GameRig rig, const GameScene& scene) {
    const GameMetrics metrics = scene.measure(rig);
    return {std::move(rig), metrics};
}

}  // namespace

GamePreview::GamePreview(EditorContext& context) : m_context(context) {
    context.connectRefresh(this, &GamePreview::syncWithSelection);
    connect(&m_preview, &ModelPreview::sceneChanged, this, &GamePreview::handleSceneChange);
    connect(&m_preview, &ModelPreview::changed, this, &GamePreview::changed);
}

bool GamePreview::isGeneratedTrickVisible() const {
    return scene()->model.planned &&
           !(m_showsExistingTrick.value_or(m_differsFromGeneratedTrick) && canShowExistingTrick());
}

QString GamePreview::getTrickCaption() const {
    if (!isGeneratedTrickVisible()) {
        return scene()->model.planned ? tr("With the QC's trick") : tr("As compiled");
    }
    return m_differsFromGeneratedTrick ? tr("With a new trick") : tr("With the trick");
}

void GamePreview::showExistingTrick(bool isVisible) {
    m_showsExistingTrick = isVisible;
    updateRigs();
}

void GamePreview::previewTuning(std::optional<TrickTuning> previewValue) {
    m_previewTuning = previewValue;
    updateRigs();
}

void GamePreview::storeTuning(const TrickTuning& tuning) {
    if (tuning != m_storedTuning) {
        const auto locks = tuning.footLocks.transform(
            [](const LockWeights& weights) { return std::array{weights.position, weights.rotation}; });
        m_context.document.run(operations::setTrickTuning, {model(), {tuning.heightOffset, locks}, true});
    }
    previewTuning({});
}

void GamePreview::applySuggestedTuning() {
    const auto handleResponse = [this, tunedScene = scene()](const operations::Response<TrickTuning>& response) {
        if (response.reply && tunedScene == scene()) {
            storeTuning(*response.reply);
            emit m_context.statusPosted(tr("Applied the height and IK lock that minimize the ground offset."));
        }
    };
    m_context.document.start(tr("Minimizing the ground offset"), computeSceneTuning, scene(), this, handleResponse);
}

void GamePreview::syncWithSelection() {
    const AssetId id = m_context.selection.model();
    const auto asset = m_context.document.findAsset(id);
    const bool isPreviewed =
        asset && (asset->model->format == FileFormat::Qc || asset->model->format == FileFormat::Mdl);
    const ProjectModel* settings = isPreviewed ? m_context.document.project().find(id) : nullptr;
    const AssetId previousModel = std::exchange(m_model, isPreviewed ? id : 0);
    const TrickTuning previousTuning = std::exchange(m_storedTuning, isPreviewed ? settings->tuning : TrickTuning());
    m_preview.setSource(isPreviewed ? PreviewSource{asset->path, nullptr, settings->reference, asset}
                                    : PreviewSource());
    if (isPreviewed) {
        m_preview.setOption(&PreviewOptions::bodyGroups, settings->bodyGroupSelection);
    }
    if (m_model != previousModel || m_storedTuning != previousTuning) {
        updateRigs();
    }
}

void GamePreview::handleSceneChange() {
    if (scene()) {
        m_differsFromGeneratedTrick = differsFromGeneratedTrick(scene()->model);
        m_rigWithoutTrick = createMeasuredRig(removeTricks(scene()->model.rig), *scene());
    } else {
        m_previewTuning.reset();
        m_showsExistingTrick.reset();
    }
    updateRigs();
}

void GamePreview::updateRigs() {
    if (scene()) {
        m_rigWithTrick = createMeasuredRig(
            isGeneratedTrickVisible() ? buildGeneratedRig(scene()->model, tuning()) : scene()->model.rig, *scene());
    }
    emit changed();
}

}  // namespace rigtailor::ui::workspaces
