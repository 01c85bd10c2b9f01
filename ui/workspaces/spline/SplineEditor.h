#pragma once

#include "core/operations/spline/SplineOperations.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

struct ControlId {
    spline::ControlKind kind = spline::ControlKind::Fk;
    size_t index = 0;

    bool operator==(const ControlId&) const = default;
};

struct SplinePreview : spline::AnimatedSpline {
    std::shared_ptr<const Model> tube;
};

/// The edited spline rig: the selected model's or the project's template. It tracks the document and edits it through
/// operations. Preview values during a drag are stored only here.
class SplineEditor : public QObject {
    Q_OBJECT
public:
    SplineEditor(EditorContext& context, QObject* parent);

    /// Returns the edited model's ID, or 0 for the template.
    AssetId modelId() const { return m_modelId; }
    /// Returns `modelId` as an operation argument: `std::nullopt` for the template.
    std::optional<AssetId> getAssetId() const { return m_modelId != 0 ? std::optional(m_modelId) : std::nullopt; }
    void selectModel(AssetId id);
    std::shared_ptr<const Model> model() const { return m_model; }

    bool hasRig() const { return !m_section.isEmpty(); }
    spline::SplineSettings getStoredSettings() const { return m_section.getUnvalidated(); }
    /// Null if there is no rig or it is invalid; see `diagnostics`.
    const SplinePreview* spline() const { return m_spline ? &*m_spline : nullptr; }
    const Diagnostics& diagnostics() const { return m_diagnostics; }

    /// The last edit's error. Cleared by any other change.
    const QString& errorMessage() const { return m_errorMessage; }

    /// `getStoredPose` and `solvePose` require a valid rig and sample at the playhead. `solvePose` adds the preview.
    spline::SplinePose getStoredPose() const;
    spline::SplineSolution solvePose() const;

    const std::optional<ControlId>& selectedControl() const { return m_selectedControl; }
    void selectControl(const std::optional<ControlId>& control);

    /// Previews `settings`, with its poses replaced by the stored poses.
    void previewSettings(spline::SplineSettings settings);
    void previewPose(const spline::SparsePose& changes);
    void endPreview();

    /// Runs `operation` with `arguments.assetId` set to the edited rig's ID, and returns whether it succeeded.
    template <class Arguments>
    bool edit(operations::OperationFunction<operations::SplineSection, Arguments> operation,
              std::type_identity_t<Arguments> arguments) {
        arguments.assetId = getAssetId();
        return runEdit(operations::bindOperation(operation, std::move(arguments)));
    }

    /// Like `edit`, but pauses playback and replaces `arguments.frame` with the timeline's.
    template <class Arguments>
    void editSplineAtFrame(operations::OperationFunction<operations::SplineSection, Arguments> operation,
                           std::type_identity_t<Arguments> arguments) {
        m_context.playback.setPlaying(false);
        arguments.frame = m_context.playback.frame();
        edit(operation, std::move(arguments));
    }

signals:
    void changed();
    /// Emitted when only the preview values have changed.
    void previewChanged();

private:
    void syncWithContext();
    void buildRig(const Result<spline::SplineSettings>& settings, bool isPreview);
    bool runEdit(operations::Operation operation);

    EditorContext& m_context;
    AssetId m_modelId = 0;
    AssetId m_lastSelectedModel = 0;
    std::shared_ptr<const Model> m_model;
    operations::SplineSection m_section;
    std::optional<SplinePreview> m_spline;
    Diagnostics m_diagnostics;
    QString m_errorMessage;
    std::optional<ControlId> m_selectedControl;
    std::optional<spline::SplinePose> m_previewPose;
    bool m_hasPreviewSettings = false;
};

}  // namespace rigtailor::ui::workspaces
