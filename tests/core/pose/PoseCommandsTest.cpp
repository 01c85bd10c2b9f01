#include "core/animation/Sampling.h"
#include "core/builtin/Props.h"
#include "core/model/Skinning.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/core/pose/PoseFixture.h"
#include "tests/support/Test.h"

#include <QFile>

namespace rigtailor::test {
namespace {

using operations::ExitStatus;

/// A ramp with slope 0.25 along X.
constexpr const char* rampObj = "v -4 -1 -4\nv 4 1 -4\nv 4 1 4\nv -4 -1 4\nf 4 3 2 1\n";

/// A one-triangle mesh with an empty child node.
constexpr const char* gunGltf = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "gun", "mesh": 0, "children": [1]}, {"name": "Grip_Left", "translation": [0.05, 0, 0.1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

Vector3f getBonePosition(const Model& model, const Pose& pose, std::string_view bone) {
    return toModelSpace(model.skeleton, pose)[model.skeleton.find(bone).value()].translation();
}

}  // namespace

class PoseCommandsTest : public QObject, SessionFixture {
    Q_OBJECT

    Json runCheckedCommand(const std::string& command, const Json& arguments) {
        const commands::CommandResult result = runCommand(command, arguments);
        if (result.exitStatus != ExitStatus::Success) {
            throw std::runtime_error(formatDiagnostic(result.diagnostics.back()));
        }
        return Json::parse(result.replyJson);
    }
    Json getSettings() { return runCheckedCommand("pose.get", {{"asset_id", 1}})["settings"]; }

    /// Bakes the sample with `settings` and returns the model-space position of `bone` in the last frame.
    Vector3f bakeJoint(const std::string& settings, std::string_view bone, const char* out = "out.glb") {
        const std::string file = formatPath(m_directory.writeFile("layers/layers.json", settings));
        runCheckedCommand("animation.bake",
                          {{"asset_id", 1}, {"settings", file}, {"settled", true}, {"out", getPath(out)}});
        const auto model = unwrap(openAsset(m_directory.getPath(out))).model;
        return getBonePosition(*model, animation::samplePose(model->skeleton, model->clips.at(0), 1), bone);
    }

private slots:
    void initTestCase() { runCheckedCommand("sample.write_pose", {{"out", getPath("")}}); }

    void init() {
        m_session = {};
        runCheckedCommand("model.open", {{"path", getPath("rifleman.glb")}});
    }

    void bakesSampleAndFiresNotifies() {
        const Json reply = runCheckedCommand("animation.bake", {{"path", getPath("rifleman.glb")},
                                                                {"settings", getPath("rifleman.json")},
                                                                {"clip", "aim"},
                                                                {"out", getPath("aim.glb")}});
        QCOMPARE(reply["events"].size(), size_t{2});
        RT_COMPARE_NEAR(reply["events"][0]["time"].get<double>(), 0.5 + 0.3 * 2, 1e-5);
        for (const Json& residual : reply["miss"]) {
            RT_COMPARE_NEAR(residual.get<double>(), 0, 2e-3);
        }
    }

    void bakesSamePoseToSmd() {
        const std::string settings = R"({"hand_ik": {"left": {"target": [0.2, 1.3, 0.3]}}})";
        RT_COMPARE_NEAR((bakeJoint(settings, "LeftHand", "out.smd") - Vector3f(0.2F, 1.3F, 0.3F)).norm(), 0, 1e-3);
    }

    void resolvesGroundMeshRelativeToSettings() {
        m_directory.writeFile("layers/Rämp.obj", rampObj);
        const Vector3f onPlane = bakeJoint(R"({"foot_ik": {"ground": {"normal": [-0.25, 1, 0]}}})", "LeftFoot");
        const Vector3f onMesh =
            bakeJoint("\xEF\xBB\xBF{\"foot_ik\":\r\n{\"ground\": {\"mesh\": \".\\\\Rämp.obj\"}}}", "LeftFoot");
        RT_COMPARE_NEAR((onMesh - onPlane).norm(), 0, 1e-4);
        QCOMPARE_GT(onMesh.y(), bakeJoint("{}", "LeftFoot").y() + 0.02F);
    }

    void usesEmptyPropNodeAsGrip() {
        m_directory.writeFile("layers/gun.gltf", gunGltf);
        const Vector3f hand = bakeJoint(R"({"prop": {"model": "gun.gltf", "scale": 2},
            "hand_ik": {"right": {"target": [0, 1.3, 0.2], "match_turn": 1}}})",
                                        "LeftHand");
        RT_COMPARE_NEAR((hand - Vector3f(0.1F, 1.3F, 0.4F)).norm(), 0, 1e-3);
    }

    void upsertsOnlySpecifiedLayers() {
        runCheckedCommand("animation.upsert",
                          {{"asset_id", 1}, {"torso", {{"twist", 10}}}, {"look_at", {{"max_yaw", 30}}}});
        runCheckedCommand("animation.upsert", {{"asset_id", 1}, {"torso", {{"lean", 5}}}});
        QCOMPARE_EQ(getSettings(), Json::parse(R"({"torso": {"lean": 5}, "look_at": {"max_yaw": 30}})"));
        runCheckedCommand("animation.upsert", {{"asset_id", 1}, {"torso", nullptr}});
        QVERIFY(!getSettings().contains("torso"));
        runCheckedCommand("edit.undo", Json::object());
        QVERIFY(getSettings().contains("torso"));
    }

    void storesBuiltInPropNamesUnchanged() {
        for (const std::string& name : builtin::getBuiltInPropNames()) {
            runCheckedCommand("animation.upsert", {{"asset_id", 1}, {"prop", {{"model", name}}}});
            QCOMPARE_EQ(getSettings()["prop"]["model"], name);
        }
    }

    void rejectsInvalidLayer_data() {
        QTest::addColumn<QString>("layers");
        QTest::addColumn<QString>("messagePart");
        QTest::newRow("range") << R"({"look_at": {"max_yaw": 181}})" << "0 to 180";
        QTest::newRow("key") << R"({"hand_ik": {"left": {"elbow": 1}}})" << "hand_ik.left.elbow";
        QTest::newRow("bone") << R"({"foot_ik": {"pelvis": "Hipz"}})" << "Hips";
        QTest::newRow("limb") << R"({"hand_ik": {"left_arm": ["head", "hips", "leftHand"]}})" << "not a limb";
        QTest::newRow("wall") << R"({"foot_ik": {"ground": {"normal": [0, 0, 0]}}})" << "must point up";
        QTest::newRow("clip") << R"({"blend": {"clip": "jog"}})" << "jog";
        QTest::newRow("node") << R"({"look_at": {"target": "moon"}})" << "moon";
        QTest::newRow("model") << R"({"look_at": {"target": 7}})" << "asset_id 7";
        QTest::newRow("goal") << R"({"hand_ik": {"right": {}}})" << "no IK goal";
        QTest::newRow("mask") << R"({"montages": [{"clip": "walk", "mask": "custom"}]})" << "mask_roots";
        QTest::newRow("prop") << R"({"prop": {"model": "riffle"}})" << "rifle";
        QTest::newRow("socket") << R"({"sockets": [{"name": "belt"}]})" << "'bone'";
    }

    void rejectsInvalidLayer() {
        QFETCH(QString, layers);
        QFETCH(QString, messagePart);
        Json arguments = Json::parse(layers.toStdString());
        arguments.update({{"asset_id", 1}, {"torso", {{"lean", 5}}}});
        const commands::CommandResult result = runCommand("animation.upsert", arguments);
        QCOMPARE(result.exitStatus, ExitStatus::Error);
        const std::string& message = result.diagnostics.back().message;
        QVERIFY2(contains(message, messagePart.toStdString()), message.c_str());
        QCOMPARE_EQ(getSettings(), Json::object());
    }

    void reportsUnusedSettingsOnBake() {
        m_directory.writeFile("ramp.obj", rampObj);
        m_directory.writeFile("idle.json", R"({"look_at": {"target": [0, 1, 40]}, "prop": {},
            "foot_ik": {"ground": {"mesh": "ramp.obj", "point": [20, 0, 0]}}, "hand_ik": {"left": {"sockets": ["grip_lfet"]}},
            "montages": [{"id": "a", "clip": "throw", "start": 0, "interruptible": false, "mask_roots": ["head"]},
                         {"id": "a", "clip": "walk", "start": 0.1}]})");
        const Json arguments{{"asset_id", 1}, {"settings", getPath("idle.json")}, {"out", getPath("idle.glb")}};
        const std::string messages = runCheckedCommand("animation.bake", arguments)["diagnostics"].dump();
        for (const char* messagePart :
             {"look_at.range", "pose.off-ground", "grip_lfet", "mask_roots", "is dropped", "Two montages"}) {
            QVERIFY2(contains(messages, messagePart), messagePart);
        }
    }

    void acceptsRigIkInMapCommand() {
        runCheckedCommand("animation.retarget_map_set",
                          {{"asset_id", 1}, {"rig_ik", {{"look_at", {{"max_yaw", 30}}}}}});
        QCOMPARE_EQ(getSettings()["look_at"]["max_yaw"], 30);
        const Json invalid{{"asset_id", 1}, {"rig_ik", {{"torso", Json::object()}}}};
        QCOMPARE(runCommand("animation.retarget_map_set", invalid).exitStatus, ExitStatus::Error);
    }

    void roundTripsSettingsFile() {
        m_directory.writeFile("ramp.obj", rampObj);
        runCheckedCommand("animation.upsert",
                          {{"asset_id", 1}, {"foot_ik", {{"ground", {{"mesh", getPath("ramp.obj")}}}}}});
        const Json before = getSettings();
        runCheckedCommand("pose.save", {{"asset_id", 1}, {"out", getPath("saved/pose.json")}});
        QVERIFY(contains(m_directory.readFile("saved/pose.json"), "\"../ramp.obj\""));
        runCheckedCommand("pose.quick_setup", {{"asset_id", 1}, {"setup", "rifle_hands"}});
        runCheckedCommand("pose.load", {{"asset_id", 1}, {"file", getPath("saved/pose.json")}});
        QCOMPARE_EQ(getSettings(), before);
    }

    void validatesPlaybackCommandsWithoutUndoStep() {
        const std::string label = m_session.history().undoLabel();
        runCheckedCommand("play_montage", {{"id", 1}, {"clip", "throw"}, {"mask", "upper"}});
        runCheckedCommand("look_at", {{"id", 1}, {"target", "LeftHand"}});
        QCOMPARE(m_session.history().undoLabel(), label);
        QCOMPARE(runCommand("play_montage", {{"id", 1}, {"clip", "jog"}}).exitStatus, ExitStatus::Error);
        QCOMPARE(runCommand("look_at", {{"id", 1}, {"target", {1, 2}}}).exitStatus, ExitStatus::Error);
        QCOMPARE(runCommand("stop_montage", {{"id", 2}}).exitStatus, ExitStatus::Error);
    }

    void exportsSurfaceSocketsAsNodes() {
        const Json eyes{{"name", "eyes"}, {"height", 1.61}};
        runCheckedCommand("animation.upsert", {{"asset_id", 1}, {"sockets", Json::array({eyes})}});
        runCheckedCommand("pose.sockets", {{"asset_id", 1}, {"out", getPath("sockets.glb")}});
        const Asset asset = unwrap(openAsset(m_directory.getPath("sockets.glb")));
        const Model& model = *asset.model;
        const float top = computePosedBounds(model, toModelSpace(model.skeleton, model.skeleton.bindPose)).max().y();
        RT_COMPARE_NEAR(getBonePosition(model, model.skeleton.bindPose, "headTop").y(), top, 1e-3);
        RT_COMPARE_NEAR(getBonePosition(model, model.skeleton.bindPose, "eyes").y(), 1.61, 1e-4);
        RT_COMPARE_NEAR(getBonePosition(model, model.skeleton.bindPose, "leftFoot").y(), 0, 1e-3);
    }

    void roundTripsAttachmentsInScaledQc() {
        runCheckedCommand("sample.write", {{"out", getPath("qc")}});
        const std::string qc = "$scale 2\n" + m_directory.readFile("qc/mannequin.qc");
        m_directory.writeFile("qc/mannequin.qc", qc);
        const Json reply = runCheckedCommand("pose.sockets", {{"path", getPath("qc/mannequin.qc")}});
        const std::string lines = reply["attachments"].get<std::string>();
        const auto model = unwrap(openAsset(m_directory.writeFile("qc/more.qc", qc + "\n" + lines))).model;
        const Attachment& attachment = *std::ranges::find(model->attachments, "headTop", &Attachment::name);
        const Affine3f transform = toModelSpace(model->skeleton, model->skeleton.bindPose)[attachment.bone] *
                                   attachment.boneFromAttachment.matrix();
        const auto position = reply["sockets"][0]["position"].get<std::array<float, 3>>();
        RT_COMPARE_NEAR((transform.translation() - Vector3f(position.data())).norm(), 0, 1e-3);
        RT_COMPARE_NEAR(transform.linear().col(0).z(), 1, 1e-3);
        RT_COMPARE_NEAR(transform.linear().col(2).y(), 1, 1e-3);
    }

    void prefersSocketNodeOverMeasurement() {
        LabeledRig character = createAnimatedRig();
        character.model.skeleton.add({"SOCKET_Head", character.roles.at("head"), false}, {.translation = {0, 0.5F, 0}});
        const PoseFixture fixture(character);
        const pose::Socket& top = fixture.library.measuredSockets().front();
        QCOMPARE_EQ(top.origin, pose::SocketOrigin::Node);
        RT_COMPARE_NEAR(top.getRestTransform(fixture.rig()).translation().y(), fixture.getRestJoint("head").y() + 0.5,
                        1e-5);
    }

    /// Set RIGTAILOR_UPDATE_DOCS=1 to regenerate the table.
    void documentsEverySetting() {
        const char* path = RIGTAILOR_SOURCES "/docs/reference/pose-settings.md";
        QFile manual(path);
        QVERIFY(manual.open(QIODevice::ReadOnly | QIODevice::Text));
        const QByteArray text = manual.readAll();
        const QByteArray expected =
            text.left(text.indexOf("| Key | Meaning |")) +
            QByteArray::fromStdString(formatSchemaTable(pose::PoseSettings::getSchema().children));
        if (qEnvironmentVariableIsSet("RIGTAILOR_UPDATE_DOCS")) {
            unwrap(commitFiles({{path, expected.toStdString(), Backup::None}}));
        }
        QVERIFY2(text == expected, "pose-settings.md is out of date. Run this test with RIGTAILOR_UPDATE_DOCS=1.");
    }
};

RT_TEST_CLASS(PoseCommandsTest);

}  // namespace rigtailor::test

#include "PoseCommandsTest.moc"
