#pragma once

#include "core/operations/pose/PosePresets.h"
#include "ui/render/ViewInput.h"
#include "ui/workspaces/pose/BaseClipSync.h"

namespace rigtailor::ui::workspaces {

/// Evaluates each model's pose layers: the selected model follows the timeline, and any model follows script commands,
/// in any workspace. A model is prepared lazily, when it is first displayed or receives a command.
class PosePreview : public QObject {
    Q_OBJECT
public:
    PosePreview(EditorContext& context, QObject* parent);

    /// Returns null if there is no rig to pose. The pointer is valid until the document changes.
    PosedModel* getSelectedModel() { return getPosedModel(m_context.selection.model()); }

    /// Returns the rest pose and each clip, looped to cover the montages, or to `seconds` if it is positive.
    TimelineSource buildTimelineSource(double seconds, float framesPerSecond);

    /// Displays the selected model with `settings`, until `commitLayer` or `endPreview`.
    void previewSettings(std::optional<pose::PoseSettings> settings);
    void endPreview() { previewSettings(std::nullopt); }
    /// Stores the member of `settings` that has the key `layer`, as one undo step.
    void commitLayer(const QString& layer, const pose::PoseSettings& settings);
    void applyPreset(operations::PosePreset preset);
    /// Runs `edit` on the selected model's layers as one undo step.
    void runEdit(operations::Operation edit);

    void setViewpoint(const render::Viewpoint& viewpoint);
    void setMouseFollowEnabled(bool followsMouse);

    struct LookTargetModel {
        AssetId id = 0;
        operations::TargetModelPlacement placement;
    };
    /// Returns the look-at target of `model` if it is another model.
    std::optional<LookTargetModel> findLookAtTargetModel(PosedModel& model);

signals:
    /// Emitted when the selected model's pose changes other than by the timeline.
    void poseChanged();
    /// Emitted when a prop or ground file has changed. Connections must be queued.
    void filesChanged();

private:
    PosedModel* getPosedModel(AssetId id);
    bool isTimelineOwner() const;
    void syncWithTimeline();
    void executePlayRequest(const operations::change::Play& request);
    void advancePlayer(PosedModel& model, double timelineSeconds, double realSeconds);
    void publishMontage(PosedModel& model);
    void solvePose(PosedModel& model, float realSeconds);
    void refreshPose(PosedModel& model);
    void startUpdates();
    void updateModels();

    EditorContext& m_context;
    BaseClipSync m_baseClip{m_context};
    std::map<AssetId, std::unique_ptr<PosedModel>> m_models;
    TimelineSource m_timelineSource;
    AssetId m_timelineModel = 0;
    render::Viewpoint m_viewpoint;
    bool m_followsMouse = false;
    bool m_wasPlaying = false;
    std::pair<std::shared_ptr<const pose::PoseRig>, std::shared_ptr<const Model>> m_placementKey;
    operations::TargetModelPlacement m_targetPlacement;
    QTimer m_updateTimer;
    QElapsedTimer m_sinceUpdate;
    QElapsedTimer m_sinceSolve;
};

}  // namespace rigtailor::ui::workspaces
