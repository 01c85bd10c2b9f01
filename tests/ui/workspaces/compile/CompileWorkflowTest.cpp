#include "core/base/Paths.h"
#include "tests/core/formats/mdl/MdlBuilder.h"
#include "tests/support_game/MockSteam.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/session/GamePreferences.h"

#include <QLineEdit>
#include <QTableWidget>
#include <QTextBlock>

namespace rigtailor::test {

/// Opens the sample QC, with Garry's Mod installed and the mock compiler selected.
struct CompileDriver : MockSteam, WindowDriver {
    explicit CompileDriver(const std::string& firstLines = {}) {
        ui::GamePreferences::instance().setSettings({.compiler = formatPath(getMockCompiler())});
        const fs::path qc = writeSampleQc(directory);
        directory.writeFile("model/mannequin.qc", firstLines + directory.readFile("model/mannequin.qc"));
        dropFiles({qc});
    }

    /// Returns the names of the step buttons that are styled as primary.
    QStringList listPrimaryButtons() const {
        QStringList names;
        for (const char* name : {"generate", "patch", "compile", "install"}) {
            if (isVisible(name) && find(name).property("role") == "main") {
                names << name;
            }
        }
        return names;
    }

    QString getLog() const { return find<QPlainTextEdit>("compileLog").toPlainText(); }

    const std::string game = addGame("gmod");
};

class CompileWorkflowTest : public QObject {
    Q_OBJECT
private slots:
    void init() { clearUserData(); }

    void leadsFromDropToInstalledAddonInFiveClicks() {
        CompileDriver driver;
        for (const char* button : {"generate", "patch", "confirmPatch", "compile", "install"}) {
            if (!driver.isVisible("patchDialog")) {
                RT_WAIT_UNTIL(!driver.context.jobs.isBusy() && driver.listPrimaryButtons() == QStringList{button});
            }
            driver.click(button);
        }
        QVERIFY(driver.getLabelText("compileStatus").contains("Installed"));
        QVERIFY(driver.getLog().contains("Completed \"mannequin.qc\""));
        QVERIFY(driver.listPrimaryButtons().isEmpty());
        const std::string mdl = "/addons/rigtailor_mannequin/models/rigtailor/mannequin.mdl";
        QVERIFY(contains(driver.directory.readFile(driver.game + mdl), "proportions"));
        QCOMPARE(driver.directory.readFile(driver.game + mdl), driver.directory.readFile("model" + mdl));
    }

    void skipsToCompileForCorrectExistingTrick() {
        CompileDriver driver;
        driver.click("generate");
        driver.directory.writeFile("model/stock.smd",
                                   driver.directory.readFile("model/anims/hl2_female_reference.smd"));
        driver.directory.writeFile("model/shape.smd", driver.directory.readFile("model/anims/proportions.smd"));
        driver.directory.writeFile("model/other.qc", driver.directory.readFile("model/mannequin.qc") +
                                                         "$sequence stock stock.smd\n"
                                                         "$animation a_shape shape.smd subtract stock 0\n"
                                                         "$sequence shape a_shape predelta autoplay\n");
        driver.dropFiles({driver.directory.getPath("model/other.qc")});
        QVERIFY(driver.getLabelText("trickStatus").contains("trick is correct"));
        QCOMPARE(driver.listPrimaryButtons(), QStringList{"compile"});
    }

    void packsAndViewsCompiledModel() {
        CompileDriver driver;
        driver.click("compile");
        QVERIFY(driver.getLabelText("compileStatus").contains("verified"));
        driver.queueFileSelection(driver.directory.getPath("hero.gma"));
        driver.click("packAddon");
        QVERIFY(FileSource().findFile(driver.directory.getPath("hero.gma/models/rigtailor/mannequin.mdl")));
        driver.click("viewCompiled");
        QCOMPARE(driver.context.selectedModel()->format, FileFormat::Mdl);
        driver.click("install");
        QVERIFY(fs::exists(driver.directory.getPath(driver.game + "/addons/rigtailor_mannequin")));
    }

    void requiresAnotherCompileAfterSourceChange() {
        CompileDriver driver;
        driver.click("compile");
        QVERIFY(driver.find("install").isEnabled());
        driver.directory.writeFile("model/mannequin.qc", driver.directory.readFile("model/mannequin.qc") + "// Edit\n");
        RT_WAIT_UNTIL(!driver.find("install").isEnabled());
    }

    void doesNotInstallAfterLuaChange() {
        CompileDriver driver;
        driver.click("compile");
        driver.directory.writeFile("model/lua/autorun/new.lua", "lua");
        driver.click("install");
        QVERIFY(driver.getLabelText("compileStatus").contains("Compile again"));
        QVERIFY(!fs::exists(driver.directory.getPath(driver.game + "/addons")));
    }

    void doesNotSuggestInstallingUnverifiedModel() {
        CompileDriver driver("// mock: moved-bone\n");
        driver.click("compile");
        QVERIFY(driver.getLabelText("compileStatus").contains("differs"));
        QCOMPARE(driver.find<QPushButton>("install").text(), "Install Anyway");
        QVERIFY(driver.listPrimaryButtons().isEmpty());
    }

    void leadsFromCompilerErrorToItsLine() {
        CompileDriver driver("\n\n// mock: error\n");
        driver.click("compile");
        QVERIFY(driver.getLabelText("compileStatus").contains("failed"));
        QVERIFY(!driver.find("install").isEnabled());
        RT_WAIT_UNTIL(driver.isVisible("diagnostics"));
        auto& table = driver.find<QTableWidget>("diagnostics");
        const QTableWidgetItem* item = table.findItems("bad command $tail", Qt::MatchContains).at(0);
        table.scrollToItem(item);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(item).center());
        QCOMPARE(driver.find<QPlainTextEdit>("compileSource").textCursor().block().text(), "// mock: error");
        driver.click("backToLog");
        QVERIFY(driver.getLog().contains("ERROR:"));
    }

    void showsLiveLogAndCancels() {
        CompileDriver driver("// mock: hang\n");
        const auto before = driver.directory.takeSnapshot();
        QTest::mouseClick(&driver.find("compile"), Qt::LeftButton);
        RT_WAIT_UNTIL(driver.getLog().contains("Hanging"));
        QVERIFY(driver.isVisible("compileProgress"));
        driver.click("cancelCompile");
        QVERIFY(driver.getLabelText("compileStatus").contains("cancelled"));
        QCOMPARE(driver.directory.takeSnapshot(), before);
    }

    void explainsMissingCompilerAndStoresPreferences() {
        CompileDriver driver;
        ui::GamePreferences::instance().setSettings({});
        driver.click("compile");
        QVERIFY(driver.getLabelText("compileStatus").contains("has no compiler"));
        driver.click("compilePreferences");
        QVERIFY(driver.getLabelText("gameStatus").contains("garrysmod"));
        QVERIFY(driver.getLabelText("compilerStatus").contains("ships no compiler"));
        driver.selectItem("preferredGame", "Garry's Mod");
        QTest::keyClicks(&driver.find("preferredCompiler"), ui::toQtPath(getMockCompiler()));
        QVERIFY(driver.getLabelText("compilerStatus").startsWith("Compiler:"));
        driver.click("savePreferences");
        RT_COMPARE_TEXT(ui::GamePreferences::instance().settings().game, "gmod");
        driver.click("compile");
        QVERIFY(driver.getLabelText("compileStatus").contains("verified"));
    }

    void opensModelsInArchives() {
        const TemporaryDirectory directory;
        const std::string mdl = MdlBuilder().mdl.bytes;
        WindowDriver driver;
        const auto getSelectedPath = [&] {
            return driver.context.document.getModelPath(driver.context.selection.model());
        };
        const fs::path single = directory.writeFile("a.gma", buildArchive(".gma", {{"models/leg.mdl", mdl}}));
        driver.dropFiles({single});
        QCOMPARE(getSelectedPath(), single / "models/leg.mdl");

        const fs::path several =
            directory.writeFile("b.vpk", buildArchive(".vpk", {{"models/left.mdl", mdl}, {"models/right.mdl", mdl}}));
        driver.dropFiles({several});
        QTest::keyClicks(&driver.find("archiveFilter"), "RIGHT");
        driver.click("openArchiveModel");
        QCOMPARE(getSelectedPath(), several / "models/right.mdl");
        QCOMPARE(driver.context.selectedModel()->skeleton.size(), 2);

        driver.dropFiles({directory.writeFile("c.gma", buildArchive(".gma", {{"lua/a.lua", "a"}}))});
        QVERIFY(driver.getLabelText("text").contains("no MDL"));
    }
};

RT_TEST_CLASS(CompileWorkflowTest);

}  // namespace rigtailor::test

#include "CompileWorkflowTest.moc"
