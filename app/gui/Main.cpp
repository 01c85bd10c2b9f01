#include "app/live/window/LiveServer.h"
#include "app/live/window/WindowScreenshot.h"
#include "core/base/Platform.h"
#include "core/base/Resources.h"
#include "ui/session/QtText.h"
#include "ui/shell/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QMessageBox>

#include <csignal>

namespace rigtailor {
namespace {

constexpr int errorExitStatus = static_cast<int>(operations::ExitStatus::Error);

QString tr(const char* text) {
    return QCoreApplication::translate("main", text);
}

int reportError(const QString& message) {
    platform::writeText(stderr, "rigtailor: " + message.toStdString() + '\n');
#ifdef Q_OS_WIN
    // A Windows GUI program has no console, so the message is visible only if a script captures the output.
    const auto isScriptOption = [](const QString& argument) {
        return argument.startsWith("--screenshot") || argument.startsWith("--listen");
    };
    if (std::ranges::none_of(QApplication::arguments(), isScriptOption)) {
        QMessageBox::critical(nullptr, "RigTailor", message);
    }
#endif
    return errorExitStatus;
}

bool isDisplayMissing() {
#if defined(Q_OS_WIN) || defined(Q_OS_MACOS)
    return false;
#else
    return qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
           qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#endif
}

void addOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription(tr("Inspects and corrects character rigs. For scripts, see rigtailor-cli."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", tr("Models, a project or a directory of QCs."), "[FILE...]");
    parser.addOptions({
        {"workspace", tr("Start in this workspace."), "NAME"},
        {"sample", tr("Open the sample.")},
        {"theme", tr("Use the dark or the light theme for this run."), "dark|light"},
        {"software", tr("Draw without OpenGL.")},
        {"screenshot", tr("Open the files, save a screenshot of the GUI, and exit."), "F.png"},
        {"listen", tr("Accept commands from scripts, which connect through this file."), "F.json"},
    });
}

void waitForJobs(ui::shell::MainWindow& window) {
    while (window.context().jobs.isBusy() && window.isVisible()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

volatile std::sig_atomic_t caughtSignal = 0;

void recordSignal(int number) {
    caughtSignal = number;
    std::signal(number, SIG_DFL);
}

int runLiveServer(ui::shell::MainWindow& window, const QString& connectionFile) {
    waitForJobs(window);
    if (!window.isVisible()) {
        return 0;
    }
    // Scripts stop the GUI with a signal, which must remove the connection file but keep the recovery copy.
    std::signal(SIGINT, recordSignal);
    std::signal(SIGTERM, recordSignal);
    live::LiveServer server(window);
    if (const Status listening = server.listen(ui::toFsPath(connectionFile)); !listening) {
        return reportError(ui::formatForClipboard({listening.error()}));
    }
    QTimer signalPollTimer;
    QObject::connect(&signalPollTimer, &QTimer::timeout, &server, [&server] {
        if (caughtSignal != 0) {
            server.close();
            std::raise(caughtSignal);
        }
    });
    signalPollTimer.start(100);
    emit window.context().statusPosted(tr("Listening for scripts: %1").arg(connectionFile));
    return QApplication::exec();
}

/// Saves a screenshot of `window` to `path` and prints `errors`, because this mode is non-interactive.
int saveScreenshot(ui::shell::MainWindow& window, const QString& path, Diagnostics& errors) {
    ui::EditorContext& context = window.context();
    waitForJobs(window);
    QEventLoop layoutLoop;
    QTimer::singleShot(live::layoutDelayMs, &layoutLoop, &QEventLoop::quit);
    layoutLoop.exec();

    for (const ProjectModel& model : context.document.project().models) {
        if (const Diagnostic* failure = context.document.findReadError(model.id)) {
            errors.push_back(*failure);
        }
    }
    if (const auto written = live::saveWindowScreenshot(window, ui::toFsPath(path)); !written) {
        errors.push_back(written.error());
    }
    return errors.empty() ? 0 : reportError(ui::formatForClipboard(errors));
}

int runWindow(const QCommandLineParser& parser) {
    const QString theme = parser.value("theme");
    if (parser.isSet("theme") && theme != "dark" && theme != "light") {
        return reportError(tr("There is no theme '%1'. Use dark or light.").arg(theme));
    }
    if (parser.isSet("listen") && (parser.isSet("screenshot") || parser.value("listen").isEmpty())) {
        return reportError(
            tr("--listen needs a file name and excludes --screenshot. A script can send window.screenshot."));
    }
    Diagnostics errors;
    ui::shell::MainWindow window(parser.isSet("software") ? viewport::Renderer::Software : viewport::Renderer::OpenGl);
    const QString workspace = parser.value("workspace");
    if (parser.isSet("workspace") && !window.getWorkspaceIds().contains(workspace)) {
        return reportError(
            tr("There is no workspace '%1'. Use one of %2.").arg(workspace, window.getWorkspaceIds().join(", ")));
    }
    if (parser.isSet("theme")) {
        window.showTheme(theme == "dark" ? ui::widgets::Theme::Dark : ui::widgets::Theme::Light);
    }
    if (parser.isSet("screenshot")) {
        window.resize(1366, 768);
        window.recentFiles().disableRecording();
        QObject::connect(&window.context(), &ui::EditorContext::errorReported, &window,
                         [&errors](const QString&, const Diagnostic& error) { errors.push_back(error); });
    } else {
        window.restoreSession();
    }
    if (parser.isSet("listen") && QGuiApplication::platformName() == "offscreen") {
        window.resize(1366, 768);
    }
    window.show();
    window.openPaths(parser.positionalArguments(), workspace);
    if (parser.isSet("sample")) {
        window.openSample(workspace);
    }
    if (parser.isSet("listen")) {
        return runLiveServer(window, parser.value("listen"));
    }
    return parser.isSet("screenshot") ? saveScreenshot(window, parser.value("screenshot"), errors)
                                      : QApplication::exec();
}

}  // namespace
}  // namespace rigtailor

int main(int argc, char** argv) {
    using namespace rigtailor;
    const bool isHeadless = isDisplayMissing();
    if (isHeadless) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    QApplication::setApplicationName("RigTailor");
    QApplication::setApplicationVersion(ui::toQString(getProductVersion()));
    QApplication::setDesktopFileName("rigtailor");

    QCommandLineParser parser;
    addOptions(parser);
    if (!parser.parse(QApplication::arguments())) {
        return reportError(tr("%1 See rigtailor --help.").arg(parser.errorText()));
    }
    parser.process(application);
    if (isHeadless && !parser.isSet("screenshot") && !parser.isSet("listen")) {
        return reportError(tr("There is no display. Use rigtailor-cli, or save an image with --screenshot F.png."));
    }
    return runWindow(parser);
}
