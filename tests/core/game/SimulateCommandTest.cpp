#include "core/assets/Asset.h"
#include "core/base/Paths.h"
#include "core/commands/CommandRun.h"
#include "core/formats/studio/SmdWriter.h"
#include "tests/core/game/GameFixture.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

using namespace operations;
using commands::CommandResult;

class SimulateCommandTest : public QObject {
    Q_OBJECT

    static CommandResult runInNewSession(const char* command, const Json& arguments) {
        Session session;
        return commands::runCommand(session, {command, arguments.dump()});
    }

    static CommandResult runSimulate(const GameFixture& fixture, Json arguments) {
        arguments["paths"] = formatPath(fixture.qc);
        return runInNewSession("game.simulate", arguments);
    }

    static double getMinOffset(const CommandResult& result) {
        return Json::parse(result.replyJson)["floor_gap"]["min"];
    }

    static CommandResult runPatch(const GameFixture& fixture, Json arguments = Json::object()) {
        arguments["paths"] = formatPath(fixture.qc);
        arguments["patch"] = true;
        return runInNewSession("proportions.generate", arguments);
    }

private slots:
    void matchesPreviewAfterPatch_data() {
        QTest::addColumn<QString>("tuning");
        QTest::newRow("untuned") << "{}";
        QTest::newRow("tuned") << R"({"height_offset": -1.5, "locks": [0.4, 0.2]})";
        QTest::newRow("suggested") << R"({"suggest": true, "locks": [0.3, 0.1]})";
    }

    void matchesPreviewAfterPatch() {
        QFETCH(QString, tuning);
        const GameFixture fixture(createGroundedProject(0.4));
        Json arguments = Json::parse(tuning.toStdString());
        const Json patchArguments = arguments;
        arguments["generated"] = true;
        const Json preview = Json::parse(runSimulate(fixture, arguments).replyJson);
        QCOMPARE(runPatch(fixture, patchArguments).exitStatus, ExitStatus::Success);
        const Json patched = Json::parse(runSimulate(fixture, Json::object()).replyJson);
        RT_COMPARE_TEXT(patched["trick"].get<std::string>(), "own");
        for (const char* metric : {"/floor_gaps/walking/max", "/floor_gaps/crouching/min", "/hand_reach/left"}) {
            const Json::json_pointer pointer(metric);
            RT_COMPARE_NEAR(patched[pointer].get<double>(), preview[pointer].get<double>(), 1e-3);
        }
    }

    void playsAStockSmdInPlaceWithStockLengths() {
        const GameFixture fixture(createGroundedProject(0.6));
        studio::StudioClip clip = fixture.clips.crouch;
        for (studio::StudioPose& frame : clip.frames) {
            frame[0].pretranslate(Vector3d(50, 0, 0)).prerotate(source::QcState().getRootRotation().transpose());
            frame[source::findBipedBone(fixture.model.reference.skeleton, "L_Foot")].translation() *= 2;
        }
        const auto smd =
            fixture.directory.writeFile("c.smd", unwrap(studio::writeSmd({fixture.model.reference.skeleton}, &clip)));
        const std::string output = formatPath(fixture.directory.getPath("out.glb"));
        const CommandResult fromFile =
            runSimulate(fixture, {{"clip", formatPath(smd)}, {"generated", true}, {"no_locks", true}, {"out", output}});
        const auto builtIn = runSimulate(fixture, {{"clip", "crouch"}, {"generated", true}, {"no_locks", true}});
        QCOMPARE_LT(getMinOffset(builtIn), -2);
        RT_COMPARE_NEAR(getMinOffset(fromFile), getMinOffset(builtIn), 1e-3);
        QVERIFY(contains(fromFile.text, "Not simulated: "));

        const auto exported = unwrap(openAsset(fixture.directory.getPath("out.glb"))).model;
        const Track<Vector3f>& pelvis = exported->clips.at(0).bones.at(0).translation;
        QCOMPARE(pelvis.times.size(), clip.frames.size());
        QCOMPARE_LT(std::abs(pelvis.values[0].x()), 0.05F);
    }

    void reportsMatchedBoneCount() {
        const GameFixture fixture({});
        const auto simulatePose = [&](const studio::StudioSkeleton& bones) {
            const auto smd = fixture.directory.writeFile("c.smd", formatPoseSmd(bones));
            return runSimulate(fixture, {{"clip", formatPath(smd)}});
        };
        const CommandResult unrelated = simulatePose({{"Hips"}});
        QCOMPARE(unrelated.exitStatus, ExitStatus::Error);
        QVERIFY(contains(unrelated.diagnostics.back().message, "0 of the 53"));
        const CommandResult partial = simulatePose({{"ValveBiped.Bip01_Pelvis"}, {"Spine", 0}});
        QCOMPARE(partial.exitStatus, ExitStatus::Success);
        QVERIFY(contains(findByCode(partial.diagnostics, "clip.other-skeleton")->message, "1 of the 53"));
    }

    void processesDirectory() {
        const GameFixture fixture(createGroundedProject(0.6), {{"broken/b.qc", "$body a \"absent.smd"}});
        Json arguments{{"paths", formatPath(fixture.directory.getPath())}, {"clip", "crouch"}};
        const CommandResult result = runInNewSession("game.simulate", arguments);
        QCOMPARE(result.exitStatus, ExitStatus::Failure);
        const Json results = Json::parse(result.replyJson)["results"];
        QCOMPARE(results[0]["status"].get<int>(), 2);
        QCOMPARE(results[1]["floor_gap"]["min"].get<double>(),
                 getMinOffset(runSimulate(fixture, {{"clip", "crouch"}})));

        arguments["out"] = formatPath(fixture.directory.getPath("all.glb"));
        QCOMPARE(runInNewSession("game.simulate", arguments).exitStatus, ExitStatus::Error);
    }

    void appliesProjectSettingsToDirectory() {
        const GameFixture fixture({});
        Session session;
        commands::runCommand(session, {"model.open", Json{{"path", formatPath(fixture.qc)}}.dump()});
        commands::runCommand(session, {"proportions.set_reference", R"({"asset_id": 1, "reference": "hl2_male"})"});
        for (const char* command : {"proportions.generate", "game.simulate"}) {
            const CommandResult result = commands::runCommand(
                session, {command, Json{{"paths", formatPath(fixture.directory.getPath())}}.dump()});
            RT_COMPARE_TEXT(Json::parse(result.replyJson)["results"][0]["reference"].get<std::string>(), "hl2_male");
        }
    }

    void skipsQcDependenciesInDirectoryCheck() {
        const GameFixture fixture({});
        const auto result = runInNewSession("model.check", {{"paths", formatPath(fixture.directory.getPath())}});
        QCOMPARE(Json::parse(result.replyJson)["results"].size(), 1);
    }

    void rejectsInvalidSimulationInput() {
        const GameFixture fixture({});
        const auto getCode = [&](const Json& arguments) {
            return runSimulate(fixture, arguments).diagnostics.back().code;
        };
        RT_COMPARE_TEXT(getCode({{"clip", "dance"}}), "clip.unknown");
        RT_COMPARE_TEXT(getCode({{"no_trick", true}, {"suggest", true}}), "simulate.conflict");
        RT_COMPARE_TEXT(getCode({{"out", formatPath(fixture.directory.getPath("a.txt"))}}), "simulate.unknown-format");

        runPatch(fixture);
        fs::remove(fixture.directory.getPath("anims/proportions.smd"));
        RT_COMPARE_TEXT(getCode(Json::object()), "qc.missing-animation");
        QCOMPARE(runSimulate(fixture, {{"generated", true}}).exitStatus, ExitStatus::Success);
    }
};

RT_TEST_CLASS(SimulateCommandTest);

}  // namespace rigtailor::test

#include "SimulateCommandTest.moc"
