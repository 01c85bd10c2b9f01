#include "core/base/Paths.h"
#include "tests/app/cli/CliRun.h"
#include "tests/support/Test.h"
#include "tests/support_game/MockSteam.h"
#include "tests/support_source/QcProject.h"

#include <QProcess>

namespace rigtailor::test {

class GameCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void compilesVerifiesPacksAndInstalls() {
        const MockSteam steam;
        const TemporaryDirectory& directory = steam.directory;
        const std::string game = steam.addGame("gmod");
        QcProject().writeTo(directory);
        fs::create_symlink(getMockCompiler(), directory.getPath("studiomdl"));
        const auto runCommand = [&](const QString& arguments) {
            return runCli(directory, arguments + " --format json");
        };
        QVERIFY(runCommand("games")["games"][0]["compiler"].isNull());
        QCOMPARE(runCommand("compile model.qc --out hero").getLastCode(), "compile.no-compiler");

        const CliResult compiled = runCommand("compile . --out hero --compiler studiomdl");
        QCOMPARE(compiled.status, 0);
        QVERIFY(compiled["models"][0]["verified"].toBool());
        QVERIFY(runCommand("verify model.qc hero/models/test/figure.mdl")["verified"].toBool());
        const QJsonArray entries = runCommand("pack hero --out hero.gma")["entries"].toArray();
        QCOMPARE(entries.size(), 3);
        QCOMPARE(runCommand("inspect hero.gma")["entries"].toArray(), entries);
        QCOMPARE(runCommand("inspect hero.gma --entry models/test/figure.mdl")["format"].toString(), "mdl");
        QCOMPARE(runCommand("unpack hero.gma --out copy")["files"].toArray().size(), 3);
        QCOMPARE(runCommand("install copy").status, 0);
        QCOMPARE(directory.readFile(game + "/addons/copy/models/test/figure.mdl"),
                 directory.readFile("hero/models/test/figure.mdl"));
        QCOMPARE(runCommand("inspect models/test/figure.mdl --game gmod").status, 0);
    }

    void cancelsCompileOnSigterm() {
        const MockSteam steam;
        const fs::path qc = QcProject{.preamble = "// mock: hang\n"}.writeTo(steam.directory);
        QProcess process;
        process.start(QCoreApplication::applicationDirPath() + "/../../bin/rigtailor-cli",
                      {"compile", qc.c_str(), "--compiler", getMockCompiler().c_str()});
        RT_WAIT_UNTIL(!fs::is_empty(steam.directory.getPath("tmp")));
        process.terminate();
        QVERIFY(process.waitForFinished(hangTimeoutMs));
        QCOMPARE(process.exitCode(), 2);
        QVERIFY(process.readAllStandardError().contains("job.cancelled"));
        QVERIFY(fs::is_empty(steam.directory.getPath("tmp")));
    }
};

RT_TEST_CLASS(GameCommandsTest);

}  // namespace rigtailor::test

#include "GameCommandsTest.moc"
