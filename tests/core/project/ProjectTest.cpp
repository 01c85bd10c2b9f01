#include "core/base/Paths.h"
#include "core/pose/PoseSettings.h"
#include "core/project/History.h"
#include "core/project/ProjectFile.h"
#include "core/spline/SplineSettings.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {
namespace {

Project createFullProject(const fs::path& directory) {
    return {.models = {{.id = 1,
                        .path = directory / "models/a.qc",
                        .bodyGroupSelection = {{"\x95\x5C", 2}},
                        .reference = "hl2_male",
                        .tuning = {-1.25, source::LockWeights{0.5, 0.1}}},
                       {.id = 4,
                        .path = directory / "b.glb",
                        .reference = formatPath(directory / "stock.smd"),
                        .map = StoredMap{{{"hips", "Pelvis"}}, {{"head", "\x93\xAA"}, {"jaw", ""}}, "strict"}}},
            .nextId = 6};
}

Result<Project> readProjectText(const TemporaryDirectory& directory, std::string_view text) {
    FileSource files;
    return readProjectFile(directory.writeFile("work.rigtailor", text), files);
}

}  // namespace

class ProjectTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsAfterDirectoryMove() {
        const TemporaryDirectory first;
        const TemporaryDirectory second;
        const std::string text = serializeProject(createFullProject(first.getPath()), first.getPath("work.rigtailor"));
        QCOMPARE_EQ(unwrap(readProjectText(second, text)), createFullProject(second.getPath()));
    }

    void keepsSectionsAndRebasesPaths() {
        const auto createProject = [](const TemporaryDirectory& directory) {
            Project project{.models = {{.id = 1, .path = directory.getPath("a.glb")}}, .nextId = 2};
            project.spline.set(deserialize<spline::SplineSettings>({{"numbers", 7}}));
            project.models[0].pose.set(deserialize<pose::PoseSettings>(
                {{"prop", {{"model", "rifle"}, {"bone", "/hand"}}},
                 {"sockets", Json::array({{{"model", formatPath(directory.getPath("props/hat.glb"))}}})}}));
            return project;
        };
        const TemporaryDirectory first;
        const TemporaryDirectory second;
        const std::string text = serializeProject(createProject(first), first.getPath("work.rigtailor"));
        QCOMPARE_EQ(unwrap(readProjectText(second, text)), createProject(second));
    }
    void preservesInvalidAndUnknownSections() {
        const TemporaryDirectory directory;
        const Json sections = Json::parse(
            R"({"pose": {"torso": {"lean": "far", "twist": 500}, "prop": {"model": {"relative_path": "a/b.glb"}}}, "later": {"file": {"relative_path": "c.txt"}}})");
        Json document = Json::parse(serializeProject(createFullProject(directory.getPath()), directory.getPath("p")));
        document["models"][0]["sections"] = sections;
        const Project project = unwrap(readProjectText(directory, document.dump()));
        RT_COMPARE_TEXT(getErrorCode(project.models[0].pose.get()), "settings.bad-value");
        QCOMPARE(project.models[0].pose.getUnvalidated().torso.value().twist, 500.0F);
        RT_COMPARE_TEXT(serializeProject(project, directory.getPath("p")), formatJson(document));
        const std::string moved = serializeProject(project, directory.getPath("a/p"));
        QVERIFY2(contains(moved, R"("b.glb")") && contains(moved, R"("../c.txt")"), moved.c_str());
    }

    void rejectsEveryTruncation() {
        const TemporaryDirectory directory;
        const std::string text =
            serializeProject(createFullProject(directory.getPath()), directory.getPath("work.rigtailor"));
        for (size_t length = 0; length < text.rfind('}'); length += 3) {
            RT_COMPARE_TEXT(getErrorCode(readProjectText(directory, text.substr(0, length))), "project.damaged");
        }
    }

    void rejectsInvalidSchemaAndNewerVersions() {
        const TemporaryDirectory directory;
        for (
            const std::string& text :
            {std::string("[1]"),
             std::string(R"({"format": "rigtailor-project", "version": 0, "next_id": 1, "models": []})"),
             std::string(R"({"format": "rigtailor-project", "version": 1})"),
             std::string(
                 R"({"format": "rigtailor-project", "version": 1, "next_id": 2, "models": [{"id": 1, "path": 5}]})")}) {
            RT_COMPARE_TEXT(getErrorCode(readProjectText(directory, text)), "project.damaged");
        }
        RT_COMPARE_TEXT(getErrorCode(readProjectText(directory, R"({"format": "rigtailor-project", "version": 999})")),
                        "project.newer-version");
    }

    void undoesAndRedoesHistory() {
        History history;
        const Project first{.models = {{.id = 1}}, .nextId = 2};
        history.recordState(first, "Open");
        history.recordState(first, "No change");
        RT_COMPARE_TEXT(history.undoLabel(), "Open");
        history.undo();
        QVERIFY(history.current().models.empty() && !history.canUndo());
        QCOMPARE(history.current().nextId, 2);
        history.redo();
        QCOMPARE_EQ(history.current(), first);
        history.undo();
        history.recordState({.models = {{.id = 2}}, .nextId = 3}, "Other");
        QVERIFY(!history.canRedo());
    }
};

RT_TEST_CLASS(ProjectTest);

}  // namespace rigtailor::test

#include "ProjectTest.moc"
