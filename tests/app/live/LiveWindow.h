#pragma once

#include "app/live/window/LiveServer.h"
#include "tests/ui/driver/WindowDriver.h"

#include <QJsonArray>
#include <QProcess>

namespace rigtailor::test {

struct ScriptResult {
    int status = -1;
    QJsonObject reply;

    QString getCode() const { return reply["diagnostics"][0]["code"].toString(); }
    QString getMessage() const { return reply["diagnostics"][0]["message"].toString(); }
};

/// Starts the built executable `name` in `directory`, without a display.
void startProgram(QProcess& process, const QString& name, const TemporaryDirectory& directory,
                  const QStringList& arguments);
/// Runs the event loop until `process` exits. Returns its exit code, or -1 after a crash.
int waitForExitStatus(QProcess& process);

/// Runs `rigtailor-cli command` with the connection file window.json in `directory`.
ScriptResult runScript(const TemporaryDirectory& directory, const QString& command, const QString& json = "{}");

/// A main window with a listening server, whose connection file is in a temporary directory.
struct LiveWindow : WindowDriver {
    explicit LiveWindow(std::chrono::milliseconds timeout = std::chrono::seconds(60));

    ScriptResult sendCommand(const QString& command, const QString& json = "{}") const {
        return runScript(directory, command, json);
    }

    TemporaryDirectory directory;
    live::LiveServer server;
};

}  // namespace rigtailor::test
