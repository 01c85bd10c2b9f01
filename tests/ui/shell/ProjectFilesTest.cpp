#include "tests/ui/shell/LoadedWindow.h"
#include "ui/shell/UserFiles.h"

namespace rigtailor::test {

const std::string emptyProjectText = R"({"format": "rigtailor-project", "version": 1, "next_id": 2, "models": []})";

class ProjectFilesTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;  ///< Recreated for each test.

    static void hideHat(WindowDriver& driver) { QTest::keyClick(&driver.find<QComboBox>("bodyGroup"), Qt::Key_Down); }
    static bool isHatHidden(const WindowDriver& driver) {
        return driver.find<QComboBox>("bodyGroup").currentIndex() == 1;
    }

    /// Saves the sample with its hat hidden, and returns the path of the project.
    fs::path saveProjectWithHiddenHat() const {
        LoadedWindow driver(writeSampleQc(*m_directory));
        hideHat(driver);
        driver.queueFileSelection(m_directory->getPath("work"));
        driver.pressKeys(QKeySequence::Save);
        requireTrue(!driver.window.isWindowModified(), "The project is modified after saving");
        return m_directory->getPath("work.rigtailor");
    }

private slots:
    void init() {
        clearUserData();
        m_directory.emplace();
    }

    void savesAndReopensProject() {
        LoadedWindow driver(saveProjectWithHiddenHat());
        QVERIFY(isHatHidden(driver));
        QVERIFY(driver.isVisible("generate"));
        QCOMPARE_EQ(driver.window.focusWidget(), &driver.viewport());
        QVERIFY(driver.window.windowTitle().startsWith("work.rigtailor"));
        driver.pressKeys(QKeySequence::New);
        QVERIFY(driver.isVisible("startPage"));
    }

    void infersWorkspaceFromProjectSections() {
        writeSampleQc(*m_directory);
        WindowDriver driver;
        driver.dropFiles(
            {m_directory->writeFile("posed.rigtailor", R"({"format": "rigtailor-project", "version": 1, "next_id": 2,
            "models": [{"id": 1, "path": "model/mannequin.qc", "sections": {"pose": {"torso": {"twist": 20}}}}]})")});
        QVERIFY(driver.isVisible("pose"));
    }

    void restoresSavedWorkspace() {
        LoadedWindow driver(saveProjectWithHiddenHat());
        driver.click("inspectTab");
        QVERIFY(!driver.window.isWindowModified());
        QVERIFY(!driver.context.document.session().history().canUndo());
        driver.pressKeys(QKeySequence::Save);
        driver.click("mapTab");
        driver.dropFiles({m_directory->getPath("work.rigtailor")});
        QCOMPARE(driver.window.workspaceId(), "inspect");
        driver.window.openPaths({ui::toQtPath(m_directory->getPath("work.rigtailor"))}, "pose");
        driver.waitUntilIdle();
        QCOMPARE(driver.window.workspaceId(), "pose");
    }

    void validatesWorkspaceIdOnSave() {
        WindowDriver driver;
        const auto canSaveWorkspace = [&](const QString& workspace) {
            const fs::path file = m_directory->getPath(workspace.toStdString() + ".rigtailor");
            test::runCommand(driver.context.document, "project.save",
                             {{"path", ui::toQtPath(file)}, {"workspace", workspace}});
            return fs::exists(file);
        };
        QVERIFY(std::ranges::all_of(driver.window.getWorkspaceIds(), canSaveWorkspace));
        QVERIFY(!canSaveWorkspace("sculpt"));
    }

    void ignoresUnknownWorkspace() {
        writeSampleQc(*m_directory);
        for (const char* workspace : {"7", R"("sculpt")"}) {
            const std::string start = R"({"format": "rigtailor-project", "version": 1, "next_id": 2,
                "models": [{"id": 1, "path": "model/mannequin.qc"}], "workspace": )";
            LoadedWindow driver(m_directory->writeFile("odd.rigtailor", start + workspace + "}"));
            QVERIFY(driver.isVisible("generate"));
        }
    }

    void promptsBeforeOverwritingExternalEdit() {
        LoadedWindow driver(saveProjectWithHiddenHat());
        driver.queueDialogResponse(QMessageBox::Cancel);
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(driver.hasPendingResponses());

        m_directory->writeFile("work.rigtailor", emptyProjectText);
        driver.pressKeys(QKeySequence::Save);
        RT_COMPARE_TEXT(m_directory->readFile("work.rigtailor"), emptyProjectText);
        driver.queueDialogResponse(QMessageBox::Save);
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(contains(m_directory->readFile("work.rigtailor"), "hat"));
    }

    void promptsBeforeOverwritingMalformedFile() {
        LoadedWindow driver(saveProjectWithHiddenHat());
        m_directory->writeFile("work.rigtailor", "<<<<<<< a merge");
        driver.queueDialogResponse(QMessageBox::Cancel);
        driver.pressKeys(QKeySequence::Save);
        RT_COMPARE_TEXT(m_directory->readFile("work.rigtailor"), "<<<<<<< a merge");
    }

    void promptsForPathWhenDirectoryIsMissing() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        fs::create_directory(m_directory->getPath("old"));
        driver.queueFileSelection(m_directory->getPath("old/work"));
        driver.pressKeys(QKeySequence::Save);
        hideHat(driver);
        fs::rename(m_directory->getPath("old"), m_directory->getPath("new"));
        driver.queueDialogResponse(QMessageBox::Save);
        driver.queueFileSelection(m_directory->getPath("new/other"));
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(!fs::exists(m_directory->getPath("old")));
        QVERIFY(contains(m_directory->readFile("new/other.rigtailor"), "hat"));
    }

    void closesUnmodifiedProjectWithoutPrompt() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        driver.click("generate");
        driver.queueDialogResponse(QMessageBox::Cancel);
        QVERIFY(driver.window.close());
        QVERIFY(driver.hasPendingResponses());
    }

    void promptsBeforeDiscardingChanges() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        hideHat(driver);
        QVERIFY(driver.window.isWindowModified());
        driver.queueDialogResponse(QMessageBox::Cancel);
        QVERIFY(!driver.window.close());
        driver.queueDialogResponse(QMessageBox::Cancel);
        driver.pressKeys(QKeySequence::New);
        QVERIFY(isHatHidden(driver));

        driver.queueDialogResponse(QMessageBox::Save);
        driver.queueFileSelection(m_directory->getPath("work.rigtailor"));
        QVERIFY(driver.window.close());
        QVERIFY(contains(m_directory->readFile("work.rigtailor"), "hat"));
    }

    void keepsCurrentProjectWhenLoadFails() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        driver.dropFiles({m_directory->writeFile("bad.rigtailor", "{\n\"models\": [")});
        QCOMPARE(driver.getLabelText("heading"), "bad.rigtailor could not be opened");
        QVERIFY(driver.isVisible("generate"));
    }

    void preservesSettingsOfMissingModel() {
        saveProjectWithHiddenHat();
        fs::rename(m_directory->getPath("model"), m_directory->getPath("moved"));
        LoadedWindow driver(m_directory->getPath("work.rigtailor"));
        driver.clickRow("outliner", "mannequin.qc");
        driver.queueFileSelection(m_directory->getPath("moved/mannequin.qc"));
        driver.click("locate");
        QVERIFY(isHatHidden(driver));
        QVERIFY(!driver.isVisible("locate"));
    }

    void keepsRecoveryCopyOnlyWhenScriptReplacesProject() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        hideHat(driver);
        QVERIFY(!runCommand(driver.context.document, "project.new").isError());
        driver.click("recover");
        QVERIFY(isHatHidden(driver));
        driver.queueDialogResponse(QMessageBox::Discard);
        driver.pressKeys(QKeySequence::New);
        QVERIFY(driver.isVisible("startPage"));
        QVERIFY(!driver.isVisible("recovery"));
    }

    void reportsJobExceptionAndRunsNextJob() {
        WindowDriver driver;
        bool hasResult = true;
        const auto allocate = [](const JobControl&) { throw std::bad_alloc(); };
        driver.context.jobs.enqueueJob({"Allocating", {}, allocate, [&](bool cancelled) { hasResult = !cancelled; }});
        driver.waitUntilIdle();
        QVERIFY(!hasResult);
        QCOMPARE(driver.getLabelText("heading"), "Allocating failed");
        QVERIFY(driver.getLabelText("text").contains("not enough memory"));
        driver.dropFiles({writeSampleQc(*m_directory)});
        QVERIFY(driver.isVisible("generate"));
    }

    void recoversOnlyCrashedSessions() {
        saveProjectWithHiddenHat();
        const fs::path recoveryDirectory = ui::getUserDataDirectory() / "recovery";
        {
            LoadedWindow first(m_directory->getPath("work.rigtailor"));
            first.selectItem("reference", "Zoey");
            WindowDriver second;
            second.window.restoreSession();
            QVERIFY(!second.isVisible("recovery"));
            fs::copy(recoveryDirectory, m_directory->getPath("left"));
        }
        QVERIFY(fs::is_empty(recoveryDirectory));
        for (const fs::directory_entry& file : fs::directory_iterator(m_directory->getPath("left"))) {
            if (file.path().extension() != ".lock") {
                fs::copy(file, recoveryDirectory);
            }
        }
        WindowDriver driver;
        driver.window.restoreSession();
        QVERIFY(driver.getLabelText("text").contains("work.rigtailor"));
        driver.click("recover");
        QVERIFY(!driver.isVisible("recovery"));
        QVERIFY(driver.window.isWindowModified());
        const std::string saved = m_directory->readFile("work.rigtailor");
        m_directory->writeFile("work.rigtailor", emptyProjectText);
        driver.queueDialogResponse(QMessageBox::Cancel);
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(driver.window.isWindowModified());
        m_directory->writeFile("work.rigtailor", saved);
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(contains(m_directory->readFile("work.rigtailor"), "l4d2_zoey"));
    }
};

RT_TEST_CLASS(ProjectFilesTest);

}  // namespace rigtailor::test

#include "ProjectFilesTest.moc"
