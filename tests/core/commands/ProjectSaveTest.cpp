#include "tests/core/commands/SessionFixture.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using operations::ExitStatus;

class ProjectSaveTest : public QObject, SessionFixture {
    Q_OBJECT
private slots:
    void rejectsSaveOverExternalEditUnlessForced() {
        QCOMPARE(runCommand("project.save", {{"path", getPath("work.rigtailor")}}).exitStatus, ExitStatus::Success);
        QCOMPARE(runCommand("project.save", {{"workspace", "map"}}).exitStatus, ExitStatus::Success);
        m_directory.writeFile("work.rigtailor", "external edit");
        const auto before = m_directory.takeSnapshot();
        for (const Json& arguments : {Json::object(), Json{{"path", getPath("work.rigtailor")}}}) {
            RT_COMPARE_TEXT(runCommand("project.save", arguments).diagnostics.at(0).code, "file.changed-meanwhile");
            QCOMPARE(m_directory.takeSnapshot(), before);
        }
        QCOMPARE(runCommand("project.save", {{"force", true}}).exitStatus, ExitStatus::Success);
        QCOMPARE(runCommand("project.save", {{"workspace", "pose"}}).exitStatus, ExitStatus::Success);
        RT_COMPARE_TEXT(m_directory.readFile("work.rigtailor.replaced.bak"), "external edit");
    }

    void recreatesDeletedProjectFile() {
        QCOMPARE(runCommand("project.save", {{"path", getPath("deleted.rigtailor")}}).exitStatus, ExitStatus::Success);
        fs::remove(m_directory.getPath("deleted.rigtailor"));
        QCOMPARE(runCommand("project.save", Json::object()).exitStatus, ExitStatus::Success);
        QVERIFY(contains(m_directory.readFile("deleted.rigtailor"), "rigtailor-project"));
    }
};

RT_TEST_CLASS(ProjectSaveTest);

}  // namespace rigtailor::test

#include "ProjectSaveTest.moc"
