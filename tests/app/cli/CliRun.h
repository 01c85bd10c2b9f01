#pragma once

#include "tests/support/TemporaryDirectory.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringList>

namespace rigtailor::test {

struct CliResult {
    int status;  ///< -1 if the process was killed.
    QString output;
    QString errorOutput;

    QJsonValue operator[](const char* key) const { return QJsonDocument::fromJson(output.toUtf8())[key]; }
    QString getLastCode() const { return (*this)["diagnostics"].toArray().last()["code"].toString(); }
};

/// Runs rigtailor-cli in `directory` with the space-separated `arguments`, prefixed by the `launcher` command.
CliResult runCli(const TemporaryDirectory& directory, const QString& arguments, QStringList launcher = {});

/// Returns a launcher that first runs `setup`, such as "ulimit -t 5", in a POSIX shell.
QStringList createShellLauncher(const QString& setup);

}  // namespace rigtailor::test
