#include "core/base/Paths.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/operations/retarget/RetargetAccess.h"
#include "core/project/ProjectFile.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

using namespace operations;
using commands::CommandResult;

class RetargetCommandsTest : public QObject, SessionFixture {
    Q_OBJECT

    CommandResult runRetarget(const Json& extra, const char* command = "animation.retarget") {
        Json arguments{{"source", getPath("tall.glb")}, {"target", getPath("stocky.glb")}};
        arguments.update(extra);
        return runCommand(command, arguments);
    }

    CommandResult runMotion(const Json& arguments) { return runCommand("animation.root_motion", arguments); }

private slots:
    void initTestCase() {
        QCOMPARE(runCommand("sample.write_retarget", {{"out", getPath("")}}).exitStatus, ExitStatus::Success);
        WriteReport report;
        unwrap(commitFiles(unwrap(gltf::writeGltf(createChainModel(), m_directory.getPath("chain.glb"), report))));
    }

    void passesComparisonAfterExport() {
        QCOMPARE(runRetarget({{"out", getPath("all.glb")}, {"report", getPath("report.json")}}).exitStatus,
                 ExitStatus::Success);
        const Json report = Json::parse(m_directory.readFile("report.json"));
        QCOMPARE(report["clips"][0]["limbs"]["leftUpperArm"]["values"].size(), size_t{97});
        const auto compared = runRetarget({{"target", getPath("all.glb")}, {"clip", "crouch"}}, "animation.compare");
        RT_COMPARE_TEXT(Json::parse(compared.replyJson).value("verdict", ""), "good");
        const Json other{{"target", getPath("all.glb")}, {"clip", "crouch"}, {"result_clip", "idle"}};
        QCOMPARE(runRetarget(other, "animation.compare").exitStatus, ExitStatus::Failure);
    }

    void omitsDirectoriesFromReport() {
        runRetarget({{"set", {{"leftIndexProximal", "Ring.01.L"}, {"leftRingProximal", "Index.01.L"}}},
                     {"report", getPath("shared.json")}});
        const Json diagnostics = Json::parse(m_directory.readFile("shared.json"))["diagnostics"];
        QVERIFY(std::ranges::any_of(diagnostics, [](const Json& entry) { return entry.contains("file"); }));
        QVERIFY(!contains(diagnostics.dump(), formatPath(m_directory.getPath())));
    }

    void writesOneSmdPerClip() {
        QCOMPARE(runRetarget({{"out", getPath("anims")}}).writtenFiles.size(), size_t{5});
        const Asset crouch = unwrap(openAsset(m_directory.getPath("anims/crouch.smd")));
        RT_COMPARE_NEAR(crouch.model->clips.at(0).duration, 2.4, 1e-3);
    }

    void rejectsInvalidInputWithoutWriting() {
        const auto before = m_directory.takeSnapshot();
        for (const auto& [extra, messagePart] : std::vector<std::pair<Json, std::string>>{
                 {{{"clips", "moonwalk"}}, "stroll"},
                 {{{"target", getPath("chain.glb")}}, "not a humanoid"},
                 {{{"source", getPath("stocky.glb")}}, "no clips"},
                 {{{"source_pose", "idle@999"}}, "0 to 120"},
                 {{{"source_pose", getPath("stocky.glb")}}, "same skeleton"},
                 {{{"out", getPath("stocky.glb")}}, "input file"},
                 {{{"out", getPath("one.smd")}}, "one clip"},
                 {{{"out", getPath("new.glb")}, {"report", getPath("report.txt")}}, ".html"}}) {
            const CommandResult result = runRetarget(extra);
            QCOMPARE(result.exitStatus, ExitStatus::Error);
            QVERIFY2(contains(result.replyJson, messagePart), result.replyJson.c_str());
        }
        QCOMPARE_EQ(m_directory.takeSnapshot(), before);
    }

    void reportsMissingRoles() {
        const CommandResult result = runRetarget({{"set", {{"leftHand", ""}}}, {"out", getPath("none.glb")}});
        QCOMPARE(result.exitStatus, ExitStatus::Failure);
        const Json reply = Json::parse(result.replyJson);
        RT_COMPARE_TEXT(reply.value("verdict", ""), "bad");
        RT_COMPARE_TEXT(reply["missing"].dump() + reply["missing_source"].dump(), R"(["leftHand"][])");
        QVERIFY(!fs::exists(m_directory.getPath("none.glb")));
    }

    void scalesMotionToHeadHeight() {
        Json fit{{"path", getPath("tall.glb")}, {"clips", "throw"}, {"head_height", 0.8}, {"out", getPath("fit.glb")}};
        const Json reply = Json::parse(runMotion(fit).replyJson);
        const Json& clip = reply["clips"][0];
        RT_COMPARE_TEXT(clip.value("release_hand", ""), "right");
        RT_COMPARE_NEAR(clip["placement"].value("scale", 0.0), 0.8 / reply.value("head_height", 0.0), 1e-3);
        QVERIFY(findByCode(runMotion({{"path", getPath("chain.glb")}}).diagnostics, "motion.no-root"));
        QCOMPARE(runMotion({{"path", getPath("chain.glb")}, {"root", "Bone1"}}).exitStatus, ExitStatus::Success);
    }

    void parsesPointFromArrayOrString() {
        const auto runArrival = [&](const Json& point) {
            return runMotion({{"path", getPath("tall.glb")}, {"clips", "throw"}, {"arrive_at", point}});
        };
        const CommandResult listed = runArrival(Json::array({4, 0, -2.5}));
        QVERIFY(Json::parse(listed.replyJson)["clips"][0].contains("placement"));
        RT_COMPARE_TEXT(listed.replyJson, runArrival("4,0,-2.5").replyJson);
        for (const Json& invalid : {Json::array({4, 0}), Json::array({4, 0, "2"}), Json(4), Json("")}) {
            QVERIFY(findByCode(runArrival(invalid).diagnostics, "command.bad-argument"));
        }
    }

    void appliesSavesAndUndoesSettings() {
        runCommand("model.open", {{"path", getPath("tall.glb")}});
        runCommand("model.open", {{"path", getPath("stocky.glb")}});
        runCommand("animation.retarget_set",
                   {{"source_asset_id", 1}, {"target_asset_id", 2}, {"fps", 10}, {"source_pose", "idle@3"}});
        const Json preview = Json::parse(runCommand("animation.retarget_preview", {{"clip", "idle"}}).replyJson);
        QCOMPARE(preview["clips"][0].value("frames", 0), 41);
        const Project& project = m_session.project();
        RT_COMPARE_TEXT(formatReferencePose(findRetargetSource(project)->retarget.referencePose), "idle@3");
        FileSource files;
        const auto file = m_directory.getPath("a.rigtailor");
        m_directory.writeFile("a.rigtailor", serializeProject(project, file));
        QCOMPARE_EQ(unwrap(readProjectFile(file, files)), project);
        runCommand("edit.undo", Json::object());
        QCOMPARE(findRetargetTarget(m_session.project()), nullptr);
    }

    void appliesStoredGoalsOnExport() {
        const Json ids{{"source_asset_id", 1}, {"target_asset_id", 2}};
        runCommand("animation.retarget_set", ids);
        const auto setGoal = [&](const Json& goal) {
            return runCommand("animation.place_clip", {{"asset_id", 2}, {"clip", "THROW"}, {"goal", goal}}).exitStatus;
        };
        QCOMPARE(setGoal({{"release_at", -1}}), ExitStatus::Error);
        QCOMPARE(setGoal({{"release_at", 2}, {"arrive_at", {3, 0, 0}}}), ExitStatus::Success);
        QCOMPARE(runCommand("animation.retarget", {{"out", getPath("placed.glb")}}).exitStatus, ExitStatus::Success);
        const Json clips = Json::parse(runMotion({{"path", getPath("placed.glb")}}).replyJson)["clips"];
        RT_COMPARE_NEAR(clips[4]["hands"]["right"].value("time", 0.0), 2, 0.02);
        RT_COMPARE_NEAR(clips[4]["hands"]["right"]["position"][0].get<double>(), 3, 0.5);
        RT_COMPARE_NEAR(clips[3].value("duration", 0.0), 2.4, 1e-3);
        QCOMPARE(setGoal(nullptr), ExitStatus::Success);
        QVERIFY(m_session.project().find(2)->placement.isEmpty());
    }
};

RT_TEST_CLASS(RetargetCommandsTest);

}  // namespace rigtailor::test

#include "RetargetCommandsTest.moc"
