#include "core/base/Paths.h"
#include "core/builtin/GarmentSample.h"
#include "core/commands/CommandRun.h"
#include "core/garment/GarmentSettings.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {
namespace {

/// Asset IDs in the fixture project.
enum FixtureModel { QcId = 1, TallId, StockyId, RiflemanId, BodyId, GarmentsId, MissingId = 8 };

}  // namespace

/// Backward-compatibility tests for released file formats. On failure, fix the reader; never edit a fixture.
class VersionOneTest : public QObject {
    Q_OBJECT

    /// Runs `command` and returns its reply. Throws if the command is rejected.
    Json runCheckedCommand(const std::string& command, const Json& arguments = Json::object()) {
        const commands::CommandResult result = commands::runCommand(m_session, {command, formatJson(arguments)});
        if (result.exitStatus == operations::ExitStatus::Error) {
            throw std::runtime_error(formatDiagnostic(result.diagnostics.back()));
        }
        return Json::parse(result.replyJson);
    }

    std::string getPath(std::string_view name) const { return formatPath(m_directory.getPath(name)); }
    const ProjectModel& getModel(AssetId id) const { return *m_session.project().find(id); }

    TemporaryDirectory m_directory;
    operations::Session m_session;

private slots:
    void initTestCase() {
        fs::copy(parsePath(RIGTAILOR_FIXTURES), m_directory.getPath());
        runCheckedCommand("sample.write", {{"out", getPath("source")}});
        runCheckedCommand("sample.write_retarget", {{"out", getPath("rigs")}});
        runCheckedCommand("sample.write_pose", {{"out", getPath("pose")}});
        unwrap(commitFiles(unwrap(builtin::planGarmentSample(m_directory.getPath("garments")))));
    }

    void init() { runCheckedCommand("project.open", {{"path", getPath("version-1.rigtailor")}}); }

    void savesLosslessly() {
        runCheckedCommand("project.save", {{"path", getPath("saved.rigtailor")}});
        const std::string saved = m_directory.readFile("saved.rigtailor");
        const auto changes = nlohmann::json::diff(nlohmann::json::parse(m_directory.readFile("version-1.rigtailor")),
                                                  nlohmann::json::parse(saved));
        RT_COMPARE_TEXT(changes.dump(), "[]");
    }

    void keepsSettingsOfMissingModel() {
        const ProjectModel& missing = getModel(MissingId);
        QCOMPARE(missing.path, m_directory.getPath().parent_path() / parsePath("elsewhere/踊り子.glb"));
        QCOMPARE(missing.bodyGroupSelection.at("\x95\x5C"), 2);
        RT_COMPARE_TEXT(missing.reference, getPath("stock.smd"));
        QCOMPARE_EQ(missing.map, (StoredMap{{{"hips", "Pelvis"}}, {{"head", "\x93\xAA"}, {"jaw", ""}}, "vrm"}));
        RT_COMPARE_TEXT(
            runCheckedCommand("pose.get", {{"asset_id", MissingId}})["settings"]["foot_ik"]["ground"].value("mesh", ""),
            getPath("ground.obj"));
        QCOMPARE_EQ(runCheckedCommand("model.open", {{"path", getPath("source/hat.smd")}})["asset_id"], 10);
    }

    void loadsTrickAndBodyGroupSettings() {
        QCOMPARE_EQ(getModel(QcId).tuning, (source::TrickTuning{-1.25, source::LockWeights{0.25, 0.75}}));
        Json trick =
            runCheckedCommand("proportions.generate", {{"asset_id", QcId}, {"patch", true}, {"dry_run", true}});
        QCOMPARE_EQ(trick["reference"], "hl2_male");
        QVERIFY(contains(trick.value("diff", ""), " 0.25 0.75") &&
                contains(trick.value("diff", ""), "origin 0 0 1.25"));
        runCheckedCommand("model.convert", {{"asset_id", QcId}, {"out", getPath("hatless.glb")}});
        QCOMPARE(runCheckedCommand("model.inspect", {{"path", getPath("hatless.glb")}})["meshes"].size(), 1);
    }

    void loadsMapAndPortSettings() {
        Json map = runCheckedCommand("animation.retarget_map_get", {{"asset_id", StockyId}});
        QCOMPARE_EQ(map["profile"], "strict");
        QVERIFY(map["detected"].contains("leftLittleDistal") && !map["effective"].contains("leftLittleDistal"));
        Json port = runCheckedCommand("model.port", {{"asset_id", StockyId}, {"dry_run", true}});
        RT_COMPARE_TEXT(port["files"].value("qc", ""), getPath("ported/stocky_one.qc"));
        QCOMPARE_EQ(port["reference"], "hl2_male");
        RT_COMPARE_NEAR(port.value("height", 0.0), 60, 0.01);
    }

    void loadsRetargetAndPlacementSettings() {
        QCOMPARE_EQ(getModel(TallId).retarget.referencePose,
                    (ReferencePoseSelection{ReferencePoseKind::Frame, "idle", 3}));
        QCOMPARE(getModel(RiflemanId).retarget.referencePose.kind, ReferencePoseKind::Node);
        const ReferencePoseSelection fromFile{.kind = ReferencePoseKind::File,
                                              .file = m_directory.getPath("rigs/stocky.glb")};
        QCOMPARE_EQ(getModel(StockyId).retarget, (RetargetSettings{false, true, fromFile, true, true, 24, 8}));
        Json retargeted =
            runCheckedCommand("animation.retarget", {{"clips", Json::array({"throw"})}, {"out", getPath("moved.glb")}});
        QVERIFY(retargeted["source"] == "tall.glb" && retargeted["target"] == "stocky.glb");
        QCOMPARE_EQ(retargeted["clips"][0]["frames"], 40);  // 1.6 s at 24 fps.
        Json rootMotion =
            runCheckedCommand("animation.root_motion", {{"path", getPath("moved.glb")}, {"hand", "right"}});
        RT_COMPARE_NEAR(rootMotion["clips"][0]["hands"]["right"].value("time", 0.0), 1, 0.05);
    }

    void loadsPoseLayers() {
        Json baked = runCheckedCommand(
            "animation.bake",
            {{"asset_id", RiflemanId}, {"clip", "walk"}, {"duration", 2}, {"out", getPath("baked.glb")}});
        QCOMPARE_EQ(baked["events"][0]["name"], "mag_out");
        QCOMPARE_EQ(runCheckedCommand("pose.get", {{"asset_id", RiflemanId}})["clip"], "walk");
        runCheckedCommand("pose.set_clip", {{"asset_id", RiflemanId}, {"clip", "0"}});
        QCOMPARE_EQ(runCheckedCommand("pose.get", {{"asset_id", RiflemanId}})["clip"], "aim");
        QVERIFY(contains(runCheckedCommand("pose.sockets", {{"asset_id", RiflemanId}})["sockets"].dump(), "\"pack\""));
    }

    void loadsGarmentSettings() {
        const garment::FitOptions options = unwrap(getModel(BodyId).garment.get()).options;
        QCOMPARE(options.shape.at("heavy"), 0.5F);
        QVERIFY(options.rigidWeights == garment::RigidWeights::Dominant && !options.inpaints && options.scalesOffsets);
        QCOMPARE(unwrap(getModel(GarmentsId).garment.get()).edits.at("shirt").strokes.at(0).restPoints.size(), 2);
        Json fit = runCheckedCommand("garment.fit");
        std::map<std::string, Json> rigidByName;
        for (const Json& object : fit["objects"]) {
            rigidByName[object.value("name", "")] = object["rigid"];
        }
        QVERIFY(rigidByName["helmet"] == true && rigidByName["knee pad"] == 0.5 && rigidByName["shirt"] == "paint");
        QVERIFY(contains(fit["groups"].dump(), "\"growth\":1.1,"));
    }

    void loadsSplineSettings() {
        Json fromTemplate = runCheckedCommand("spline.build");
        QVERIFY(fromTemplate["frame"] == 12 && fromTemplate["controls"]["tweak"].size() == 6);
        RT_COMPARE_NEAR(fromTemplate.value("length", 0.0), 1.5, 1e-4);
        QCOMPARE_EQ(runCheckedCommand("spline.build", {{"asset_id", QcId}})["bones"][3]["name"],
                    "ValveBiped.Bip01_Spine4");
    }

    void loadsSettingsFilesLikeProject() {
        QCOMPARE_EQ(runCheckedCommand("spline.build", {{"settings", getPath("version-1.spline.json")}}),
                    runCheckedCommand("spline.build"));

        const Json layers = runCheckedCommand("pose.get", {{"asset_id", RiflemanId}})["settings"];
        runCheckedCommand("pose.load",
                          {{"asset_id", TallId}, {"file", getPath("version-1.pose.json")}, {"keep_faulty", true}});
        QCOMPARE_EQ(nlohmann::json(runCheckedCommand("pose.get", {{"asset_id", TallId}})["settings"]),
                    nlohmann::json(layers));

        Json stored = runCheckedCommand("animation.retarget_map_get", {{"asset_id", StockyId}});
        Json loaded = runCheckedCommand(
            "model.map", {{"path", getPath("rigs/stocky.glb")}, {"load", getPath("version-1.map.json")}});
        QCOMPARE_EQ(loaded["profile"], "strict");
        QVERIFY(loaded["bones"] == stored["effective"] && loaded["bones"].size() > 40);
    }
};

RT_TEST_CLASS(VersionOneTest);

}  // namespace rigtailor::test

#include "VersionOneTest.moc"
