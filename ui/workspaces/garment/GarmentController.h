#pragma once

#include "core/operations/garment/GarmentOperations.h"
#include "ui/session/AsyncValue.h"
#include "ui/session/EditorContext.h"
#include "ui/workspaces/garment/GarmentPreview.h"

#include <algorithm>

namespace rigtailor::ui::workspaces {

/// Keeps the project's garments fitted while the workspace is visible. Binding, inpainting and measuring run as
/// background jobs; the refit after an edit is synchronous.
class GarmentController : public QObject {
    Q_OBJECT
public:
    GarmentController(EditorContext& context, QObject* parent);

    void setActive(bool isActive);

    /// Returns the setup of the loaded files, even while the controller is inactive.
    Result<operations::GarmentSetup> resolveSetup() const;

    const operations::GarmentSetup& setup() const { return m_setup; }
    AssetId bodyId() const { return m_setup.body ? m_setup.body->settings.id : 0; }
    AssetId targetId() const { return m_setup.target ? m_setup.target->settings.id : 0; }
    bool isGarment(AssetId id) const {
        return std::ranges::contains(m_setup.garments, id, [](const auto& garment) { return garment.settings.id; });
    }

    /// Null until the current setup is bound.
    const GarmentPreview* preview() const { return m_preview.get(); }
    /// Null until the preview's current parameters are measured.
    const garment::FitMetrics* getMetrics() const;

    /// Returns the error that prevented binding, inpainting or measuring, including "job.cancelled".
    std::optional<Diagnostic> getError() const;
    void retryJob();

    Diagnostics getDiagnostics() const;

    /// Returns the parameters stored in the project.
    FitParameters getParameters() const;
    /// Displays `parameters` until `endPreview` or the next project change.
    void previewParameters(const FitParameters& parameters);
    void endPreview();

    /// Applies `changes` to the options of the body.
    void setOptions(const operations::FitOptionArguments& changes);

signals:
    void changed();
    /// Emitted when only the viewport content has changed.
    void previewed();

private:
    using SharedBinding = std::shared_ptr<const operations::BoundGarmentSetup>;
    using MeasurementKey = std::pair<SharedBinding, FitParameters>;

    struct BindingKey {
        operations::GarmentSetup setup;

        /// Compares only the assets, their submodels and whether weights are inpainted.
        bool operator==(const BindingKey& other) const;
    };

    struct Measurement {
        FitParameters parameters;
        garment::FitMetrics metrics;
        std::vector<float> nonRigidDepths;
    };

    static Result<operations::BoundGarmentSetup> bindSetup(operations::Context& context, const BindingKey& key);
    static Result<Measurement> measureBinding(operations::Context& context, const MeasurementKey& key);

    void syncWithDocument();
    /// Starts the first of binding, inpainting and measuring whose result is missing or stale.
    void startNextJob();
    void showBinding(const SharedBinding& binding);
    void showMeasurement();

    EditorContext& m_context;
    bool m_isActive = false;
    operations::GarmentSetup m_setup;
    std::optional<Diagnostic> m_setupError;
    AsyncValue<BindingKey, operations::BoundGarmentSetup> m_binding;
    AsyncValue<SharedBinding, operations::BoundGarmentSetup> m_inpainting;
    AsyncValue<MeasurementKey, Measurement> m_measurement;
    std::unique_ptr<GarmentPreview> m_preview;
};

}  // namespace rigtailor::ui::workspaces
