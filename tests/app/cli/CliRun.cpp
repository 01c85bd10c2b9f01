#include "tests/app/cli/CliRun.h"

#include "core/base/Paths.h"

#include <QCoreApplication>
#include <QProcess>

namespace rigtailor::test {

CliResult runCli(const TemporaryDirectory& directory, const QString& arguments, QStringList launcher) {
    launcher << QCoreApplication::applicationDirPath() + "/../../bin/rigtailor-cli"
             << arguments.split(' ', Qt::SkipEmptyParts);
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(formatPath(directory.getPath())));
    process.start(launcher.front(), launcher.mid(1));
    const bool hasFinished = process.waitForFinished(240'000);
    return {hasFinished && process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput(), process.readAllStandardError()};
}

QStringList createShellLauncher(const QString& setup) {
    return {"sh", "-c", setup + R"( && exec "$0" "$@")"};
}

}  // namespace rigtailor::test
