#include "tests/app/live/LiveWindow.h"

namespace rigtailor::test {

void startProgram(QProcess& process, const QString& name, const TemporaryDirectory& directory,
                  const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("DISPLAY");
    environment.remove("WAYLAND_DISPLAY");
    environment.insert("QT_QPA_PLATFORM", name == "rigtailor" ? "offscreen" : "none");
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(ui::toQtPath(directory.getPath("")));
    process.start(QCoreApplication::applicationDirPath() + "/../../bin/" + name, arguments);
}

int waitForExitStatus(QProcess& process) {
    requireTrue(QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, hangTimeoutMs),
                "Timed out waiting for the process to exit");
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
}

ScriptResult runScript(const TemporaryDirectory& directory, const QString& command, const QString& json) {
    QProcess process;
    startProgram(process, "rigtailor-cli", directory,
                 {"command", command, "--json", json, "--connect", "window.json", "--format", "json"});
    const int status = waitForExitStatus(process);
    return {status, QJsonDocument::fromJson(process.readAllStandardOutput()).object()};
}

LiveWindow::LiveWindow(std::chrono::milliseconds timeout) : server(window, timeout) {
    requireTrue(static_cast<bool>(server.listen(directory.getPath("window.json"))), "The server failed to listen");
}

}  // namespace rigtailor::test
