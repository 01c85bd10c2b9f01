#pragma once

#include "core/operations/source/PortOperations.h"
#include "ui/session/AsyncValue.h"
#include "ui/workspaces/port/PortAnalysis.h"

namespace rigtailor::ui::workspaces {

/// A port that is planned but not written.
struct PlannedPort {
    source::PortPlan plan;                    ///< Without `files`.
    std::shared_ptr<const FileSource> files;  ///< Has the port's files as overlays.
};

/// The outcome of writing a port.
struct WrittenPort {
    source::PortPlan plan;
    std::vector<fs::path> keptFiles;
    Diagnostics diagnostics;
};

/// The port of the selected model: its settings, its background plan, and the job that writes it.
class PortController : public QObject {
    Q_OBJECT
public:
    explicit PortController(EditorContext& context);

    /// While inactive, it does not follow the document, and plans nothing.
    void setActive(bool isActive);

    /// Returns null if no model is loaded. A model is a precondition of `editSettings` and `startPort`.
    const Model* findModel() const { return m_analysis.asset ? m_analysis.asset->model.get() : nullptr; }
    const PortAnalysis& analysis() const { return m_analysis; }
    const source::PortSettings& settings() const { return m_settings; }
    const source::PortOptions& options() const { return m_options; }
    double getOriginalHeight() const;
    double getSelectedHeight() const;
    std::string_view getGameId() const;

    /// Returns the last successful plan of this model, or null. It is outdated while `isPlanning`, and after an error.
    const PlannedPort* findPlan() const { return m_lastPlan.get(); }
    bool isPlanning() const { return m_plan.isRunning(); }
    const operations::OperationResult& planResult() const { return m_plan.response(); }

    /// Returns null unless the port was written with the current model and settings.
    const WrittenPort* findWrittenPort() const;
    bool isPorting() const { return m_isPorting; }

    /// Stores the settings that result from `edit`, as one undo step.
    void editSettings(const std::function<void(source::PortSettings&)>& edit);
    /// Returns `path` as an absolute path. A relative one starts at the model's directory.
    fs::path resolvePath(const fs::path& path) const;

    void startPort(bool replacesEditedFiles);

signals:
    void changed();
    /// Emitted before `changed` if another model is selected. Text that is being typed must be discarded.
    void modelReplaced();
    /// Emitted after `changed`, when a port has been written.
    void ported();

private:
    /// Everything that a port depends on.
    struct PortInput {
        AssetId id = 0;
        std::shared_ptr<const Asset> asset;
        std::optional<StoredMap> map;
        BodyGroupSelection bodyGroups;
        source::PortSettings settings;
        std::string game;

        operations::PortArguments createArguments() const;
        bool operator==(const PortInput&) const = default;
    };

    static Result<PlannedPort> computePlan(operations::Context& context, const PortInput& input);
    void synchronize();
    void handlePlan();

    EditorContext& m_context;
    bool m_isActive = false;
    bool m_isPorting = false;
    AssetId m_modelId = 0;
    PortAnalysis m_analysis;
    source::PortSettings m_settings;
    source::PortOptions m_options;
    AsyncValue<PortInput, PlannedPort> m_plan;
    std::shared_ptr<const PlannedPort> m_lastPlan;
    std::optional<std::pair<PortInput, WrittenPort>> m_written;
};

}  // namespace rigtailor::ui::workspaces
