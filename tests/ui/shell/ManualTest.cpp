#include "ui/shell/Manual.h"

#include "tests/ui/driver/WindowDriver.h"

#include <QDesktopServices>
#include <QStatusBar>

namespace rigtailor::test {

/// Replaces the desktop's handler for file URLs.
class FakeManualViewer : public QObject {
    Q_OBJECT
public:
    /// Registers `slot` as the file URL handler. If that slot does not exist, opening a URL fails.
    explicit FakeManualViewer(const char* slot = "show") { QDesktopServices::setUrlHandler("file", this, slot); }
    ~FakeManualViewer() override { QDesktopServices::unsetUrlHandler("file"); }

    QString openedPath;

public slots:
    void show(const QUrl& url) { openedPath = url.toLocalFile(); }
};

class ManualTest : public QObject {
    Q_OBJECT

    static QString writeManual(const TemporaryDirectory& directory, const std::string& root, const char* suffix) {
        directory.writeFile(root + "/docs/proportions" + suffix, "");
        return ui::toQtPath(directory.writeFile(root + "/README" + suffix, ""));
    }

private slots:
    void init() { clearUserData(); }

    void findsManualInEveryInstallLayout() {
        const TemporaryDirectory directory;
        const auto findManualFrom = [&](const char* program) {
            return ui::shell::findManual(ui::toQtPath(directory.getPath(program)));
        };
        const QString zipped = writeManual(directory, "a/b/道具", ".html");
        const QString installed = writeManual(directory, "a/usr/share/doc/rigtailor", ".md");
        const QString checkedOut = writeManual(directory, "a/checkout", ".md");
        directory.writeFile("a/other/README.md", "");
        QCOMPARE(findManualFrom("a/b/道具"), zipped);
        QCOMPARE(findManualFrom("a/usr/bin"), installed);
        QCOMPARE(findManualFrom("a/checkout/build/bin"), checkedOut);
        QCOMPARE(findManualFrom("a/other/build/bin"), QString());
    }

    void opensManualWithF1() {
        const QString page = ui::shell::findManual(QCoreApplication::applicationDirPath());
        FakeManualViewer viewer;
        WindowDriver driver;
        driver.pressKeys(Qt::Key_F1);
        QCOMPARE(viewer.openedPath, page);
        // An out-of-tree build has no manual.
        const QString status = driver.window.statusBar()->currentMessage();
        QVERIFY(page.isEmpty() ? driver.isVisible("problems")
                               : status.endsWith(ui::formatNativePath(ui::toFsPath(page))));
    }

    void reportsPathWhenViewerIsUnavailable() {
        const TemporaryDirectory directory;
        const QString page = writeManual(directory, "zip", ".html");
        const FakeManualViewer viewer("absent");
        WindowDriver driver;
        ui::shell::openManual(driver.context, ui::toQtPath(directory.getPath("zip")));
        QVERIFY(driver.getLabelText("text").contains(ui::formatNativePath(ui::toFsPath(page))));
    }

    void reportsSearchedDirectory() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        ui::shell::openManual(driver.context, ui::toQtPath(directory.getPath("a/b/bin")));
        QVERIFY(driver.getLabelText("text").contains(ui::formatNativePath(directory.getPath("a/b/bin"))));
    }
};

RT_TEST_CLASS(ManualTest);

}  // namespace rigtailor::test

#include "ManualTest.moc"
