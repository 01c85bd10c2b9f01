#include "tests/ui/driver/WindowDriver.h"
#include "ui/shell/UserFiles.h"

#include <QProcess>

namespace rigtailor::test {

class ProgramTest : public QObject {
    Q_OBJECT

    struct ProcessResult {
        int status = -1;
        QString errorOutput;
    };

    static ProcessResult runProgram(const QStringList& arguments, bool hasDisplay = true) {
        QProcess process;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        if (!hasDisplay) {
            for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
                environment.remove(name);
            }
        }
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationDirPath() + "/../../bin/rigtailor", arguments);
        const bool hasExited = process.waitForFinished(hangTimeoutMs) && process.exitStatus() == QProcess::NormalExit;
        return {hasExited ? process.exitCode() : -1, process.readAllStandardError()};
    }

    /// Counts the light gray pixels at the center of `screenshot`, which is the mannequin's color in the dark theme.
    static int countLightGrayPixels(const QImage& screenshot) {
        int count = 0;
        for (int y = 120; y < 560; ++y) {
            for (int x = 360; x < 960; ++x) {
                const QColor color = screenshot.pixelColor(x, y);
                count += color.value() > 150 && color.saturation() < 60 ? 1 : 0;
            }
        }
        return count;
    }

private slots:
    void init() { clearUserData(); }

    void rendersModelInScreenshot_data() {
        QTest::addColumn<bool>("hasDisplay");
        QTest::addColumn<QStringList>("options");
        QTest::newRow("display") << true << QStringList();
        QTest::newRow("software") << true << QStringList{"--software", "--workspace", "inspect"};
        QTest::newRow("no display") << false << QStringList();
    }

    void rendersModelInScreenshot() {
        QFETCH(bool, hasDisplay);
        QFETCH(QStringList, options);
        const TemporaryDirectory directory;
        const QString screenshot = ui::toQtPath(directory.getPath("new/shot.png"));
        QCOMPARE(runProgram(options << "--sample" << "--screenshot" << screenshot, hasDisplay).status, 0);
        QCOMPARE(QImage(screenshot).size(), QSize(1366, 768));
        QCOMPARE_GT(countLightGrayPixels(QImage(screenshot)), 3000);
        QCOMPARE(ui::shell::RecentFiles().paths(), QStringList());
    }

    void appliesThemeOptionToOneRun() {
        const TemporaryDirectory directory;
        const QString screenshot = ui::toQtPath(directory.getPath("shot.png"));
        QCOMPARE(runProgram({"--theme", "light", "--screenshot", screenshot}).status, 0);
        QCOMPARE(QImage(screenshot).pixelColor(20, 400), ui::widgets::getThemeColors(ui::widgets::Theme::Light).panel);
        QCOMPARE(runProgram({"--screenshot", screenshot}).status, 0);
        QCOMPARE(QImage(screenshot).pixelColor(20, 400), ui::widgets::getThemeColors(ui::widgets::Theme::Dark).panel);
    }

    void returnsStatus2AndScreenshotForInvalidFile() {
        const TemporaryDirectory directory;
        const QString screenshot = ui::toQtPath(directory.getPath("shot.png"));
        const QString model = ui::toQtPath(directory.writeFile("bad.glb", "glTF?"));
        const ProcessResult result = runProgram({model, "--screenshot", screenshot});
        QCOMPARE(result.status, 2);
        QVERIFY(result.errorOutput.contains("bad.glb"));
        QVERIFY(!QImage(screenshot).isNull());
    }

    void reportsInvalidArgument() {
        for (const QStringList& arguments :
             {QStringList{"--workspace", "kitchen"}, QStringList{"--theme", "kitchen"}, QStringList{"--kitchen"}}) {
            const ProcessResult result = runProgram(arguments);
            QCOMPARE(result.status, 2);
            QVERIFY(result.errorOutput.contains("kitchen"));
        }
    }
};

RT_TEST_CLASS(ProgramTest);

}  // namespace rigtailor::test

#include "ProgramTest.moc"
