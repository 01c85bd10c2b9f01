#include "core/editing/EditFile.h"
#include "core/project/ProjectFile.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

/// Tests for version 2 of the project file, and for the edit stack file. On failure, fix the reader; never edit a
/// fixture.
class VersionTwoTest : public QObject, SessionFixture {
    Q_OBJECT

    nlohmann::json readJson(std::string_view name) const { return nlohmann::json::parse(m_directory.readFile(name)); }

    nlohmann::json saveProject() {
        runCommand("project.save", {{"path", getPath("saved.rigtailor")}, {"force", true}});
        return readJson("saved.rigtailor");
    }

private slots:
    void initTestCase() {
        fs::copy(parsePath(RIGTAILOR_FIXTURES), m_directory.getPath());
        runCommand("sample.write", {{"out", getPath("source")}});
    }

    void loadsAndSavesLosslessly() {
        runCommand("project.open", {{"path", getPath("version-2.rigtailor")}});
        QCOMPARE(m_session.project().find(2)->skeletonFile, m_directory.getPath("models/dancer.pmx"));
        QVERIFY(!contains(runCommand("rig.list_edits", {{"asset_id", 1}}).replyJson, "not_applicable"));
        const Skeleton& skeleton = m_session.findAsset(1)->model->skeleton;
        QVERIFY(skeleton.find("Socket") && !skeleton.find("Origin"));
        RT_COMPARE_TEXT(nlohmann::json::diff(readJson("version-2.rigtailor"), saveProject()).dump(), "[]");
    }

    void migratesVersionOneOnlyWhileItHasEdits() {
        runCommand("project.open", {{"path", getPath("version-1.rigtailor")}});
        runCommand("rig.add_edits", {{"asset_id", 1}, {"edits", {{{"op", "apply_scale"}}}}});
        nlohmann::json expected = readJson("version-1.rigtailor");
        expected["version"] = 2;
        expected["models"][0]["edits"] = {{{"op", "apply_scale"}}};
        RT_COMPARE_TEXT(nlohmann::json::diff(expected, saveProject()).dump(), "[]");
        runCommand("rig.remove_edits", {{"asset_id", 1}, {"indices", {0}}});
        RT_COMPARE_TEXT(nlohmann::json::diff(readJson("version-1.rigtailor"), saveProject()).dump(), "[]");
    }

    void rejectsInvalidStoredEdit() {
        nlohmann::json project = readJson("version-2.rigtailor");
        project["models"][0]["edits"][1]["op"] = "explode";
        FileSource files;
        const auto result = readProjectFile(m_directory.writeFile("invalid.rigtailor", project.dump()), files);
        RT_COMPARE_TEXT(getErrorCode(result), "project.damaged");
        QVERIFY(contains(result.error().message, "Edit 1") && contains(result.error().message, "explode"));
    }

    void readsAndWritesEveryOperation() {
        const editing::EditStack edits = unwrap(editing::readEditFile(m_directory.getPath("version-1.edits.json")));
        QVERIFY(edits.at(12).sourceSide == humanoid::Side::Left && edits.at(18).sourceSide == humanoid::Side::Right);
        const auto written = nlohmann::json::parse(editing::formatEditFile(edits));
        RT_COMPARE_TEXT(nlohmann::json::diff(readJson("version-1.edits.json"), written).dump(), "[]");
    }
};

RT_TEST_CLASS(VersionTwoTest);

}  // namespace rigtailor::test

#include "VersionTwoTest.moc"
