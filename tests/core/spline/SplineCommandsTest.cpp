#include "core/animation/Sampling.h"
#include "core/base/Paths.h"
#include "core/base/TextEncoding.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/model/Skinning.h"
#include "core/spline/ChainDrive.h"
#include "core/spline/SplineKeys.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

using namespace operations;
using commands::CommandResult;

class SplineCommandsTest : public QObject, SessionFixture {
    Q_OBJECT

    Model m_model;
    const Json m_keys = Json::parse(R"([{"frame": 0}, {"frame": 6, "pose": {"stretch": 1, "squash": 1, "twist": 60,
                                         "ik": [{"index": 2, "translate": [1, 2, 0]}]}}])");

    Json runForReply(std::string command, const Json& arguments = Json::object()) {
        return Json::parse(runCommand(std::move(command), arguments).replyJson);
    }
    CommandResult runBuild(const std::string& settings, Json arguments = Json::object()) {
        arguments["settings"] = formatPath(m_directory.writeFile("rig.json", settings));
        return runCommand("spline.build", arguments);
    }
    Model readModel(std::string_view name) const { return *unwrap(openAsset(m_directory.getPath(name))).model; }
    static std::vector<Affine3f> sampleLastFrame(const Model& model) {
        const Clip& clip = model.clips.at(0);
        return toModelSpace(model.skeleton, animation::samplePose(model.skeleton, clip, clip.duration));
    }

private slots:
    void initTestCase() {
        m_model.skeleton = buildTestSkeleton({{"Hips", "", {0, 1, 0}},
                                              {"Spine", "Hips", {0, 1, 0.2F}},
                                              {"Chest", "Spine", {0, 1, 0}},
                                              {"Neck", "Chest", {0, 1, -0.3F}},
                                              {"Arm", "Chest", {1, 0, 0}},
                                              {"Socket", "Arm", {0, 0, 0}}});
        m_model.meshes = {createBoneTriangles(m_model.skeleton)};
        WriteReport report;
        unwrap(commitFiles(unwrap(gltf::writeGltf(m_model, m_directory.getPath("body.glb"), report))));
    }

    void init() { m_session = Session(); }

    void rejectsInvalidSettings_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("expected");
        QTest::newRow("few controls") << R"({"numbers": 1})" << "'numbers'";
        QTest::newRow("few joints") << R"({"bones": 1})" << "'bones'";
        QTest::newRow("easing") << R"({"numbers": 3, "fk_easing": "in-out"})" << "('fk_easing') needs 4";
        QTest::newRow("axes") << R"({"aim": "z"})" << "Aim axis ('aim') and Up axis ('up')";
        QTest::newRow("step") << R"({"transform": [0, 0, 0]})" << "'transform'";
        QTest::newRow("index") << R"({"keys": [{"frame": 3, "pose": {"fk": [{"index": 5}]}}]})" << "from 0 to 4";
        QTest::newRow("no tweakers") << R"({"pose": {"tweak": [{"index": 0}]}})" << "'tweakers' is off";
        QTest::newRow("index twice") << R"({"pose": {"ik": [{"index": 1}, {"index": 1}]}})" << "index 1 twice";
        QTest::newRow("frame twice") << R"({"keys": [{"frame": 2}, {"frame": 2}]})" << "frame 2 twice";
        QTest::newRow("node name") << R"({"do_pose": true, "add_nodes": "pose"})" << "'add_nodes'";
        QTest::newRow("branches") << R"({"chain": ["Neck", "Arm"]})" << "'Arm' does not descend from 'Neck'";
        QTest::newRow("reversed") << R"({"chain": ["Neck", "Hips"]})" << "Swap";
        QTest::newRow("one bone") << R"({"chain": ["Neck", "Neck"]})" << "2 bones or more";
        QTest::newRow("no such bone") << R"({"chain": ["Hips", "Nek"]})" << "'Nek'";
        QTest::newRow("same position") << R"({"chain": ["Hips", "Socket"]})" << "'Socket' has the same position";
    }

    void rejectsInvalidSettings() {
        QFETCH(QString, settings);
        QFETCH(QString, expected);
        Json arguments{{"out", getPath("rejected.glb")}};
        if (settings.contains("chain")) {
            arguments["path"] = getPath("body.glb");
        }
        const CommandResult result = runBuild(settings.toStdString(), arguments);
        QCOMPARE(result.exitStatus, ExitStatus::Error);
        QVERIFY2(contains(result.diagnostics.back().message, expected.toStdString()),
                 result.diagnostics.back().message.c_str());
        QVERIFY(!fs::exists(m_directory.getPath("rejected.glb")));
    }

    void readsUtf16CrlfSettings() {
        const std::string text = "{\r\n\"numbers\": 3\r\n}\r\n";
        const CommandResult expected = runBuild(text);
        QCOMPARE(expected.exitStatus, ExitStatus::Success);
        RT_COMPARE_TEXT(runBuild(encodeText(text, {TextEncoding::Units::Utf16LittleEndian, true})).replyJson,
                        expected.replyJson);
    }

    void matchesPreviewInBakedSkin() {
        const Json settings{{"chain", Json::array({"Hips", "Neck"})}, {"keys", m_keys}};
        QCOMPARE(runBuild(settings.dump(), {{"path", getPath("body.glb")}, {"out", getPath("posed.glb")}}).exitStatus,
                 ExitStatus::Success);
        const Model baked = readModel("posed.glb");
        RT_COMPARE_NEAR(baked.clips.at(0).duration, 0.2, 1e-6);
        QVERIFY(baked.skeleton.find("Spine_volume") && baked.skeleton.find("spline_joint6"));

        Diagnostics diagnostics;
        const auto [parsed, animation, rig] = unwrap(spline::buildAnimatedSpline(
            unwrap(parseSettings<spline::SplineSettings>(settings)), &m_model.skeleton, {}, diagnostics));
        const auto solution = spline::solveSpline(rig, spline::sampleSplinePose(animation, 6));
        const auto transforms = spline::computeSkinTransforms(rig, m_model.skeleton, solution);
        const std::vector<Vector3f> preview = computePosedPositions(m_model.meshes[0], transforms);
        const std::vector<Vector3f> written = computePosedPositions(baked.meshes.at(0), sampleLastFrame(baked));
        QCOMPARE(written.size(), preview.size());
        for (size_t vertex = 0; vertex < preview.size(); ++vertex) {
            QCOMPARE_LT((written[vertex] - preview[vertex]).norm(), 1e-4F);
        }
        QCOMPARE_GT((preview[9] - m_model.meshes[0].positions[9]).norm(), 1);

        const auto rebuilt = runBuild(settings.dump(), {{"path", getPath("posed.glb")}, {"out", getPath("again.glb")}});
        RT_COMPARE_TEXT(Json::parse(rebuilt.replyJson)["joints"][0].value("name", ""), "spline2_joint0");
    }

    void keepsStretchAndWarnsOfSquashInSmd() {
        const std::string settings = Json{{"keys", m_keys}}.dump();
        const CommandResult result = runBuild(settings, {{"out", getPath("wag.smd")}});
        QVERIFY(findByCode(result.diagnostics, "spline.squash-lost"));
        const Model baked = readModel("wag.smd");
        QCOMPARE(baked.skeleton.size(), 9);
        QVERIFY(sampleLastFrame(baked).back().translation().isApprox(Vector3f(1, 3, 0), 1e-3F));
        QCOMPARE(runBuild(settings, {{"out", getPath("tube.smd")}, {"rest", true}}).diagnostics.size(), size_t{0});
        QCOMPARE(readModel("tube.smd").meshes.size(), size_t{1});
    }

    void bakesControlParentNodes() {
        runBuild(R"({"do_pose": true, "add_nodes": ["offset", "driven"]})", {{"out", getPath("nodes.glb")}});
        const Skeleton skeleton = readModel("nodes.glb").skeleton;
        BoneIndex bone = skeleton.find("spline_fk1").value();
        for (const char* parentName :
             {"spline_fk1_driven", "spline_fk1_offset", "spline_fk1_pose", "spline_fk1_root", "spline_fk0"}) {
            bone = skeleton.bones[bone].parent;
            RT_COMPARE_TEXT(skeleton.bones.at(bone).name, parentName);
        }
        runBuild(R"({"bake_rig": false})", {{"out", getPath("bare.glb")}});
        QCOMPARE(readModel("bare.glb").skeleton.size(), 9);
    }

    void setsMovesDeletesAndSavesKeys() {
        QCOMPARE(runCommand("spline.key", Json::object()).exitStatus, ExitStatus::Error);
        runCommand("spline.set", Json::object());
        runCommand("spline.key", Json::object());
        runCommand("spline.pose", {{"frame", 10}, {"pose", {{"twist", 90}}}});
        QCOMPARE(runCommand("spline.key", {{"action", "move"}, {"frame", 10}, {"to", 0}}).exitStatus,
                 ExitStatus::Error);
        runCommand("spline.key", {{"action", "move"}, {"frame", 10}, {"to", 20}});
        runCommand("project.save", {{"path", getPath("wag.rigtailor")}});
        runCommand("spline.key", {{"action", "delete"}, {"frame", 0}});
        runCommand("spline.key", {{"action", "delete"}, {"frame", 20}});
        RT_COMPARE_TEXT(runForReply("spline.get")["settings"].dump(), R"({"numbers":5,"pose":{"twist":90.0}})");
        runCommand("edit.undo", Json::object());
        QCOMPARE(runForReply("spline.build").value("frame", 0), 20);
        m_session = Session();
        runCommand("project.open", {{"path", getPath("wag.rigtailor")}});
        QCOMPARE(runForReply("spline.get")["settings"]["keys"].size(), size_t{2});
    }

    void distinguishesNullFromDefault() {
        runCommand("spline.set", {{"settings", {{"iks", 3}, {"fps", 24}, {"default_stretch", true}}}});
        runCommand("spline.pose", {{"pose", {{"stretch", 0}}}});
        RT_COMPARE_TEXT(runForReply("spline.set", {{"settings", {{"fps", nullptr}}}})["settings"].dump(),
                        R"({"numbers":5,"iks":3,"default_stretch":true,"pose":{"stretch":0.0}})");
    }

    void keepsKeyedStretchWhenDefaultChanges() {
        runCommand("spline.set", {{"settings", {{"keys", m_keys}}}});
        runCommand("spline.key", Json::object());
        runCommand("spline.set", {{"settings", {{"default_stretch", true}}}});
        runCommand("spline.key", Json::object());
        const Json keys = runForReply("spline.get")["settings"]["keys"];
        QCOMPARE(keys[0]["pose"].value("stretch", -1.0), 0.0);
        QCOMPARE(keys[1]["pose"].value("stretch", -1.0), 1.0);
    }

    void keepsTipPoseAndReportsDroppedControls() {
        const int id = runForReply("model.open", {{"path", getPath("body.glb")}}).value("asset_id", 0);
        runCommand("spline.set",
                   {{"asset_id", id}, {"settings", {{"chain", Json::array({"Hips", "Neck"})}, {"keys", m_keys}}}});
        QVERIFY(runForReply("spline.get")["settings"].is_null());
        QCOMPARE(runCommand("spline.set", {{"asset_id", id}, {"settings", {{"iks", 4}}}}).diagnostics.size(),
                 size_t{0});
        runCommand("spline.pose",
                   {{"asset_id", id}, {"pose", Json::parse(R"({"ik": [{"index": 1, "rotate": [9, 0, 0]}]})")}});
        const CommandResult result = runCommand("spline.set", {{"asset_id", id}, {"settings", {{"iks", 2}}}});
        RT_COMPARE_TEXT(Json::parse(result.replyJson)["settings"]["keys"][1]["pose"]["ik"].dump(),
                        R"([{"index":1,"translate":[1.0,2.0,0.0]}])");
        QVERIFY(findByCode(result.diagnostics, "spline.poses-dropped"));
        QCOMPARE(runForReply("spline.build", {{"asset_id", id}})["bones"].size(), size_t{4});
    }

    void documentsEverySetting() {
        QFile page(RIGTAILOR_SOURCES "/docs/reference/spline-settings.md");
        QVERIFY(page.open(QIODevice::ReadOnly | QIODevice::Text));
        const std::string text = page.readAll().toStdString();
        const std::span<const Schema> fields = spline::SplineSettings::getSchema().children;
        // The last two fields, `pose` and `keys`, would each repeat the table of a pose.
        const std::string tables = formatSchemaTable(fields.first(fields.size() - 2)) + "\nA pose:\n\n" +
                                   formatSchemaTable(spline::SparsePose::getSchema().children);
        if (!contains(text, tables)) {
            fputs(tables.c_str(), stderr);
            QFAIL("docs/reference/spline-settings.md needs the tables above");
        }
    }
};

RT_TEST_CLASS(SplineCommandsTest);

}  // namespace rigtailor::test

#include "SplineCommandsTest.moc"
