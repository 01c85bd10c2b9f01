#include "ui/workspaces/compile/CompilePanel.h"

#include "core/base/Paths.h"
#include "core/operations/game/GameOperations.h"
#include "core/source/build/AddonFiles.h"
#include "core/source/build/AddonManifest.h"
#include "ui/session/GamePreferences.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/compile/CompileLogView.h"
#include "ui/workspaces/compile/PreferencesDialog.h"
#include "ui/workspaces/compile/StepButton.h"

#include <QProgressBar>

namespace rigtailor::ui::workspaces {
namespace {

using widgets::IconId;

/// Returns the selected game as an operation's argument; empty for the discovered game that fits.
std::string getSelectedGameArgument() {
    const std::string& game = GamePreferences::instance().settings().game;
    return game == GameSettings::noGame ? std::string() : game;
}

bool isAddonIncomplete(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& each) {
        return each.code == "compile.missing-materials" || each.code == "compile.missing-lua";
    });
}

/// Returns the minimum time for a missing file.
fs::file_time_type readModificationTime(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored);
}

/// Returns the files and directories in `qcDirectory` that a compile copies or would copy into the add-on.
std::set<fs::path> listCopiedSourcePaths(const fs::path& qcDirectory) {
    FileSource files;
    std::set<fs::path> paths;
    for (const std::string_view name : std::initializer_list<std::string_view>{
             "materials", "lua", source::gmodManifestName, source::l4d2ManifestName, source::l4d2ImageName}) {
        const fs::path& path = *paths.insert(files.resolvePathCase(qcDirectory / name)).first;
        if (const auto listed = source::listAddonFiles(path)) {
            for (const source::AddonFile& file : *listed) {
                paths.insert({file.file, file.file.parent_path()});
            }
        }
    }
    return paths;
}

}  // namespace

CompilePanel::CompilePanel(EditorContext& context)
    : m_context(context), m_log(new CompileLogView), m_progress(new QProgressBar) {
    QPushButton* preferences = widgets::createButton("compilePreferences", tr("Preferences…"));
    m_view->setToolTip(tr("Open the compiled MDL in the preview."));
    m_pack->setToolTip(tr("Write the add-on as one GMA or VPK file, for the Workshop."));
    createFooter();
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->addWidget(m_log, 1);
    column->addLayout(widgets::createRow({m_view, m_pack}));
    column->addLayout(widgets::createRow({m_openAddon, preferences}));
    column->addWidget(m_footer);

    connect(preferences, &QPushButton::clicked, this, [this] { (new PreferencesDialog(window()))->open(); });
    connect(m_pack, &QPushButton::clicked, this, &CompilePanel::promptForPack);
    connect(m_view, &QPushButton::clicked, this,
            [this] { emit m_context.openRequested({toQtPath(m_reply.models.front().mdl)}); });
    connect(m_openAddon, &QPushButton::clicked, this,
            [this] { widgets::showInFileManager(m_context, m_reply.addonDirectory); });
    connect(&context.jobs, &JobQueue::progressChanged, this,
            [this](double fraction) { m_progress->setValue(static_cast<int>(100 * fraction)); });
    updateButtons();
}

void CompilePanel::createFooter() {
    m_compile->setShortcut(tr("Ctrl+B"));
    m_compile->setToolTip(
        tr("Run studiomdl, compare the model with the prediction, and assemble the add-on (Ctrl+B)."));
    m_install->setShortcut(tr("Ctrl+Shift+B"));
    m_install->setToolTip(tr("Copy the add-on into the game's addons directory (Ctrl+Shift+B)."));
    configureStepButton(*m_compile);
    configureStepButton(*m_install);
    m_progress->setObjectName("compileProgress");
    m_progress->setAccessibleName(tr("Compile progress"));
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(6);
    QPushButton* cancel = widgets::createButton("cancelCompile", tr("Cancel"));
    m_progressRow->setLayout(widgets::createRow({m_progress, cancel}));
    m_progressRow->layout()->setContentsMargins(0, 0, 0, 0);
    widgets::createColumn(m_footer, 0, {m_status, m_progressRow})
        ->addLayout(widgets::createRow({m_compile, m_install}));
    connect(m_compile, &QPushButton::clicked, this, &CompilePanel::startCompile);
    connect(m_install, &QPushButton::clicked, this, &CompilePanel::startInstall);
    connect(cancel, &QPushButton::clicked, this, [this] { m_stop.request_stop(); });
}

void CompilePanel::setRequest(const CompileRequest& request, std::set<fs::path> sourcePaths) {
    m_sourcePaths = std::move(sourcePaths);
    if (request == m_request) {
        discardStaleResult();
        return;
    }
    if (m_state == State::Compiling) {
        emit m_context.statusPosted(tr("The compile of %1 was cancelled.").arg(formatFileName(m_request.qcs.front())));
    }
    m_request = request;
    std::exchange(m_stop, {}).request_stop();
    m_reply = {};
    m_diagnostics.clear();
    m_log->clear();
    setState(State::Idle);
}

void CompilePanel::discardStaleResult() {
    const auto hasChanged = [](const auto& entry) { return readModificationTime(entry.first) != entry.second; };
    if (m_state != State::Idle && m_state != State::Compiling &&
        std::ranges::any_of(m_compiledSourceTimes, hasChanged)) {
        m_diagnostics.clear();
        setState(State::Idle);
    }
}

bool CompilePanel::confirmAddonIsCurrent() {
    discardStaleResult();
    if (m_state == State::Idle) {
        setState(State::Failed, IconId::Warning, tr("A source file has changed since the compile. Compile again."));
        m_compiledSourceTimes.clear();
    }
    return m_state != State::Failed;
}

void CompilePanel::setLeading(bool isLeading) {
    m_isLeading = isLeading;
    updateButtons();
}

bool CompilePanel::isCompiledModel(const fs::path& path) const {
    return m_reply.isAssembled && std::ranges::contains(m_reply.models, path, &operations::CompiledModel::mdl);
}

bool CompilePanel::showDiagnosticSource(const Diagnostic& diagnostic) {
    return diagnostic.location.line > 0 &&
           std::ranges::contains(m_diagnostics, diagnostic.message, &Diagnostic::message) &&
           m_log->showSource(diagnostic.location);
}

void CompilePanel::setState(State state, IconId icon, const QString& status) {
    m_state = state;
    m_status->setMessage(icon, status);
    updateButtons();
    emit changed();
}

void CompilePanel::updateButtons() {
    const bool hasAddon = m_state == State::Compiled || m_state == State::Installed;
    m_progressRow->setVisible(m_state == State::Compiling);
    m_compile->setEnabled(!m_request.qcs.empty() && m_state != State::Compiling);
    m_install->setText(hasAddon && !m_reply.isVerified() ? tr("Install Anyway") : tr("Install"));
    for (QPushButton* button : {m_install, m_view, m_pack, m_openAddon}) {
        button->setEnabled(hasAddon);
    }
    markNextStep(*m_compile, m_isLeading && m_compile->isEnabled() && !hasAddon);
    markNextStep(*m_install, m_isLeading && m_state == State::Compiled && m_reply.isVerified());
}

void CompilePanel::startCompile() {
    const GameSettings& settings = GamePreferences::instance().settings();
    const operations::CompileArguments arguments{
        m_request.qcs,
        m_request.addonDirectory,
        getSelectedGameArgument(),
        {parsePath(settings.compiler), settings.launcher, static_cast<double>(settings.timeoutSeconds)},
        m_request.name};
    m_compiledSourceTimes.clear();
    std::set<fs::path> sourcePaths = m_sourcePaths;
    for (const fs::path& qc : m_request.qcs) {
        sourcePaths.merge(listCopiedSourcePaths(qc.parent_path()));
    }
    for (const fs::path& path : sourcePaths) {
        m_compiledSourceTimes[path] = readModificationTime(path);
    }
    const auto reply = std::make_shared<operations::CompileReply>();
    const auto compile = [arguments, reply, addLogLine = m_log->startLog()](operations::Context& context) -> Status {
        context.job.progress = [report = context.job.progress, addLogLine](double fraction, std::string_view step) {
            addLogLine(step);
            report(fraction, step);
        };
        RT_TRY(*reply, operations::compileModels(context, arguments));
        return {};
    };
    std::exchange(m_stop, {}).request_stop();
    const auto handleResult = [this, reply, stop = m_stop](const operations::OperationResult& result) {
        if (stop == m_stop) {
            handleCompileResult(result, *reply);
        }
    };
    const QString title = tr("Compiling %1").arg(formatFileName(m_request.qcs.front()));
    m_diagnostics.clear();
    m_progress->setValue(0);
    setState(State::Compiling, IconId::Info, title + QChar(u'…'));
    emit logRequested();
    m_context.document.start(title, compile, this, handleResult, m_stop);
}

void CompilePanel::handleCompileResult(const operations::OperationResult& result,
                                       const operations::CompileReply& reply) {
    m_log->finishLog();
    m_reply = reply;
    m_diagnostics = result.wasCancelled ? Diagnostics() : result.diagnostics;
    if (result.wasCancelled) {
        setState(State::Failed, IconId::Info, tr("The compile was cancelled. Nothing was changed."));
    } else if (result.isError()) {
        setState(State::Failed, IconId::Error, toQString(result.diagnostics.back().message));
    } else if (!reply.isAssembled) {
        setState(State::Failed, IconId::Error,
                 tr("The compile failed, and nothing was changed. Click an error under Diagnostics to see its line."));
    } else if (!reply.isVerified()) {
        setState(State::Compiled, IconId::Warning,
                 tr("Compiled, but the model differs from the prediction. The differences are under Diagnostics."));
    } else if (isAddonIncomplete(m_diagnostics)) {
        setState(State::Compiled, IconId::Warning,
                 tr("Compiled and verified, but the add-on lacks materials or Lua: see Diagnostics."));
    } else {
        setState(State::Compiled, IconId::Success,
                 tr("Compiled and verified: the model matches the prediction. Next, install it."));
    }
    if (m_state == State::Failed && !result.wasCancelled) {
        emit logRequested();
    }
    discardStaleResult();
}

void CompilePanel::startInstall() {
    if (!confirmAddonIsCurrent()) {
        return;
    }
    const std::string game = getSelectedGameArgument();
    const auto handleResponse = [this, stop = m_stop](const operations::Response<operations::InstallReply>& response) {
        if (m_context.reportError(tr("The add-on was not installed"), response) || stop != m_stop ||
            (m_state != State::Compiled && m_state != State::Installed)) {
            return;
        }
        m_diagnostics.append_range(response.diagnostics);
        const bool isIncomplete = isAddonIncomplete(m_diagnostics);
        const QString status = isIncomplete
                                   ? tr("Installed as %1, but the add-on lacks materials or Lua: see Diagnostics.")
                                   : tr("Installed in the game's addons as %1. Restart the game to load it.");
        setState(State::Installed, isIncomplete ? IconId::Warning : IconId::Success,
                 status.arg(formatFileName(response.reply->destination)));
        emit m_context.statusPosted(tr("Installed %1").arg(formatNativePath(response.reply->destination)));
    };
    m_context.document.start(tr("Installing the add-on"), operations::installAddon,
                             {.addonDirectory = m_reply.addonDirectory,
                              .game = game.empty() ? m_reply.gameId : game,
                              .name = m_request.name},
                             this, handleResponse);
}

void CompilePanel::promptForPack() {
    if (!confirmAddonIsCurrent()) {
        return;
    }
    QList<widgets::FileType> types{{tr("Garry's Mod add-on"), "gma"}, {tr("Valve package"), "vpk"}};
    if (m_reply.gameId == source::l4d2GameId) {
        types.swapItemsAt(0, 1);
    }
    const fs::path addon = m_reply.addonDirectory;
    const fs::path suggestion = m_request.name.empty() ? addon : addon.parent_path() / parsePath(m_request.name);
    const QString path = widgets::promptForSavePath(this, tr("Pack the Add-on"),
                                                    toQtPath(suggestion) + '.' + types.front().extension, types)
                             .first;
    const auto handleResponse = [this, path](const operations::Response<source::PackListing>& response) {
        if (!m_context.reportError(tr("The add-on was not packed"), response)) {
            emit m_context.statusPosted(tr("Wrote %1. Files packed: %2. Skipped as empty or not allowed: %3.")
                                            .arg(formatNativePath(toFsPath(path)),
                                                 QString::number(response.reply->entries.size()),
                                                 QString::number(response.reply->skippedPaths.size())));
        }
    };
    if (!path.isEmpty()) {
        m_context.document.start(tr("Packing the add-on"), operations::packAddon,
                                 {.addonDirectory = addon, .output = toFsPath(path)}, this, handleResponse);
    }
}

}  // namespace rigtailor::ui::workspaces
