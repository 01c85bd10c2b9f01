#include "tests/app/cli/CliRun.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

#include <QProcess>

namespace rigtailor::test {
namespace {

/// Writes a QC and a project file, each much larger than the other files that are committed with it.
void writeLargeInputs(const TemporaryDirectory& directory) {
    const std::string padding(100000, 'x');
    QcProject{.preamble = "// " + padding + "\n"}.writeTo(directory);
    const std::string header = R"("format": "rigtailor-project", "version": 1, "next_id": 1, "models": [])";
    directory.writeFile("work.rigtailor",
                        std::format(R"({{{}, "sections": {{"notes": {{"text": "{}"}}}}}})", header, padding));
}

/// Returns a launcher that limits files to `blockCount` blocks. If `killsProcess`, exceeding it raises SIGXFSZ.
QStringList createFileSizeLimitLauncher(int blockCount, bool killsProcess) {
    return createShellLauncher(
        QString("ulimit -c 0 && ulimit -f %1 && trap %2 XFSZ").arg(blockCount).arg(killsProcess ? "-" : "''"));
}

/// Returns a launcher that cannot write to `directory`. Root must drop CAP_DAC_OVERRIDE for permissions to apply.
std::optional<QStringList> findUnprivilegedLauncher(const fs::path& directory) {
    for (const QStringList& launcher :
         {QStringList{"env"}, QStringList{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"}}) {
        const QStringList probe{"sh", "-c", "! test -w \"$0\"", QString::fromStdString(directory.string())};
        if (QProcess::execute(launcher.front(), launcher.mid(1) + probe) == 0) {
            return launcher;
        }
    }
    return std::nullopt;
}

void addWriteCommandRows() {
    QTest::addColumn<QString>("arguments");
    QTest::newRow("patch") << "proportions model.qc --patch";
    QTest::newRow("save") << R"(command model.open --json {"path":"body.smd"} --project work.rigtailor)";
}

}  // namespace

class InterruptedWritingTest : public QObject {
    Q_OBJECT
private slots:
    void preservesFilesOnKillAndCleansUp_data() { addWriteCommandRows(); }
    void preservesFilesOnKillAndCleansUp() {
        QFETCH(const QString, arguments);
        const TemporaryDirectory baseline;
        writeLargeInputs(baseline);
        QCOMPARE(runCli(baseline, arguments).status, 0);
        for (const int blockCount : {0, 1, 80}) {
            const TemporaryDirectory directory;
            writeLargeInputs(directory);
            const auto before = directory.takeSnapshot();
            QCOMPARE(runCli(directory, arguments, createFileSizeLimitLauncher(blockCount, true)).status, -1);
            QVERIFY(std::ranges::includes(directory.takeSnapshot(), before));

            for (const auto& [name, bytes] : directory.takeSnapshot()) {
                fs::last_write_time(directory.getPath(name), fs::file_time_type::clock::now() - std::chrono::hours(1));
            }
            QCOMPARE(runCli(directory, arguments).status, 0);
            QCOMPARE_EQ(directory.takeSnapshot(), baseline.takeSnapshot());
        }
    }

    void preservesFilesOnFullDisk_data() { addWriteCommandRows(); }
    void preservesFilesOnFullDisk() {
        QFETCH(const QString, arguments);
        const TemporaryDirectory directory;
        writeLargeInputs(directory);
        const auto before = directory.takeSnapshot();
        for (const int blockCount : {0, 80}) {
            const CliResult run = runCli(directory, arguments, createFileSizeLimitLauncher(blockCount, false));
            QVERIFY2(run.errorOutput.contains("Nothing was changed. Free disk space"), qPrintable(run.errorOutput));
            QCOMPARE(run.status, 2);
            QCOMPARE_EQ(directory.takeSnapshot(), before);
        }
    }

    void preservesFilesInReadOnlyDirectory_data() { addWriteCommandRows(); }
    void preservesFilesInReadOnlyDirectory() {
        QFETCH(const QString, arguments);
        const TemporaryDirectory directory;
        writeLargeInputs(directory);
        fs::create_directory(directory.getPath("anims"));  // Stays writable, so the patch partly succeeds.
        const auto before = directory.takeSnapshot();
        fs::permissions(directory.getPath(), fs::perms::owner_write, fs::perm_options::remove);
        const std::optional<QStringList> launcher = findUnprivilegedLauncher(directory.getPath());
        const CliResult run = launcher ? runCli(directory, arguments, *launcher) : CliResult{};
        fs::permissions(directory.getPath(), fs::perms::owner_write, fs::perm_options::add);
        if (!launcher) {
            QSKIP("This user can write to any directory.");
        }
        QVERIFY2(run.errorOutput.contains("Nothing was changed. Make the path writable"), qPrintable(run.errorOutput));
        QCOMPARE(run.status, 2);
        QCOMPARE_EQ(directory.takeSnapshot(), before);
    }

    void failsWhenReplyIsUnwritable() {
        const TemporaryDirectory directory;
        const CliResult run =
            runCli(directory, "commands", createShellLauncher("trap '' XFSZ && ulimit -f 1 && exec >reply.txt"));
        QVERIFY(run.errorOutput.contains("The reply could not be written"));
        QCOMPARE(run.status, 1);
    }
};

RT_TEST_CLASS(InterruptedWritingTest);

}  // namespace rigtailor::test

#include "InterruptedWritingTest.moc"
