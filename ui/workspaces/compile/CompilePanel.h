#pragma once

#include "core/operations/game/CompileOperations.h"
#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

class QProgressBar;

namespace rigtailor::ui::workspaces {

class CompileLogView;

struct CompileRequest {
    std::vector<fs::path> qcs;
    fs::path addonDirectory;  ///< If empty, "addons/NAME" beside the first QC, after its `$modelname`.
    std::string name;         ///< The title and the installed name. If empty, the name of the add-on's directory.

    bool operator==(const CompileRequest&) const = default;
};

/// Compiles QCs with the compiler of `GamePreferences`, shows the log, and installs or packs the add-on.
class CompilePanel : public QWidget {
    Q_OBJECT
public:
    explicit CompilePanel(EditorContext& context);

    /// The status, the progress, and the Compile and Install buttons. They are at the bottom of the panel, unless the
    /// caller adds this widget to another layout.
    QWidget* footer() const { return m_footer; }

    /// A different `request` discards the result. An empty one disables Compile. If one of `sourcePaths` has changed
    /// since the last compile, the next step is Compile again.
    void setRequest(const CompileRequest& request, std::set<fs::path> sourcePaths = {});

    /// Sets whether the button of the next step is the primary button. Clear it while an earlier step is pending.
    void setLeading(bool isLeading);

    /// Whether the footer displays the status of a compile.
    bool hasStatus() const { return m_state != State::Idle; }
    /// Whether `path` is one of the models of the last compile.
    bool isCompiledModel(const fs::path& path) const;

    /// The compiler's errors and warnings, and the differences from the prediction.
    const Diagnostics& diagnostics() const { return m_diagnostics; }
    /// Displays the source line of `diagnostic`, and returns true, if it is one of `diagnostics` and has a line.
    bool showDiagnosticSource(const Diagnostic& diagnostic);

    void startCompile();
    void startInstall();

signals:
    /// Emitted when a compile starts or fails; the caller should make the panel visible.
    void logRequested();
    /// Emitted when the status or the diagnostics change.
    void changed();

private:
    enum class State { Idle, Compiling, Failed, Compiled, Installed };
    using FileTimes = std::map<fs::path, fs::file_time_type>;

    void createFooter();
    void setState(State state, widgets::IconId icon = {}, const QString& status = {});
    void updateButtons();
    /// Returns to `State::Idle` if a source file has changed since the compile started.
    void discardStaleResult();
    /// As `discardStaleResult`, and tells the user. Returns whether the add-on is current.
    bool confirmAddonIsCurrent();
    void handleCompileResult(const operations::OperationResult& result, const operations::CompileReply& reply);
    void promptForPack();

    EditorContext& m_context;
    CompileRequest m_request;
    std::set<fs::path> m_sourcePaths;
    FileTimes m_compiledSourceTimes;
    State m_state = State::Idle;
    bool m_isLeading = true;
    std::stop_source m_stop;  ///< Also identifies the current compile.
    operations::CompileReply m_reply;
    Diagnostics m_diagnostics;

    CompileLogView* m_log;
    QWidget* m_footer = new QWidget;
    widgets::Notice* m_status = new widgets::Notice("compileStatus");
    QWidget* m_progressRow = new QWidget;
    QProgressBar* m_progress;
    QPushButton* m_compile = widgets::createButton("compile", tr("Compile"));
    QPushButton* m_install = widgets::createButton("install", tr("Install"));
    QPushButton* m_view = widgets::createButton("viewCompiled", tr("View Compiled Model"));
    QPushButton* m_pack = widgets::createButton("packAddon", tr("Pack…"));
    QPushButton* m_openAddon = widgets::createButton("openAddon", tr("Open Folder"));
};

}  // namespace rigtailor::ui::workspaces
