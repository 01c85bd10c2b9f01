#pragma once

#include "ui/workspaces/game/ModelPreview.h"

namespace rigtailor::ui::workspaces {

struct MeasuredRig {
    source::GameRig rig;
    source::GameMetrics metrics;
};

/// Keeps the selected QC or MDL prepared for playback without and with its trick.
class GamePreview : public QObject {
    Q_OBJECT
public:
    explicit GamePreview(EditorContext& context);

    /// 0 unless the selected model is a loaded QC or MDL.
    AssetId model() const { return m_model; }

    ModelPreview& modelPreview() { return m_preview; }
    const ModelPreview& modelPreview() const { return m_preview; }

    /// Both are false until the model is loaded.
    bool hasCorrectTrick() const { return scene() && scene()->model.hasCorrectTrick; }
    bool isFirstPersonArms() const { return scene() && scene()->model.isFirstPersonArms; }

    /// Null until the model is loaded, or if loading fails. The functions below require a scene.
    const std::shared_ptr<const PreviewScene>& scene() const { return m_preview.scene(); }
    std::optional<Diagnostic> findLoadError() const { return m_preview.findLoadError(); }

    const MeasuredRig& rigWithoutTrick() const { return m_rigWithoutTrick; }
    const MeasuredRig& rigWithTrick() const { return m_rigWithTrick; }

    /// Whether `rigWithTrick` has the trick that Generate would write, rather than the file's existing one.
    bool isGeneratedTrickVisible() const;
    bool canShowExistingTrick() const { return !scene()->model.rig.tricks.empty() && !scene()->model.trickError; }
    void showExistingTrick(bool isVisible);
    /// Returns a caption that identifies the trick in `rigWithTrick`.
    QString getTrickCaption() const;

    /// Returns the preview tuning during a drag, and the project's otherwise.
    source::TrickTuning tuning() const { return m_previewTuning.value_or(m_storedTuning); }
    /// Displays `previewValue` without storing it. `std::nullopt` restores the project's tuning.
    void previewTuning(std::optional<source::TrickTuning> previewValue);
    /// Stores `tuning` as one undo step.
    void storeTuning(const source::TrickTuning& tuning);
    void applySuggestedTuning();

signals:
    void changed();

private:
    void syncWithSelection();
    void handleSceneChange();
    void updateRigs();

    EditorContext& m_context;
    ModelPreview m_preview{m_context};
    AssetId m_model = 0;
    bool m_differsFromGeneratedTrick = false;
    source::TrickTuning m_storedTuning;
    std::optional<source::TrickTuning> m_previewTuning;
    /// If `std::nullopt`, an incorrect existing trick is displayed, to match the in-game result.
    std::optional<bool> m_showsExistingTrick;
    MeasuredRig m_rigWithoutTrick;
    MeasuredRig m_rigWithTrick;
};

}  // namespace rigtailor::ui::workspaces
