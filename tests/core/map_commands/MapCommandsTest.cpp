#include "core/base/Paths.h"
#include "core/builtin/SampleModel.h"
#include "core/commands/CommandRun.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/operations/map/MapAccess.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace rigtailor::test {

using namespace operations;

QString toValveName(const char* part) {
    return QString("ValveBiped.Bip01_") + part;
}

Model renameSampleBone(const char* part, const std::string& name) {
    Model model = builtin::buildSampleModel();
    model.skeleton.bones[*model.skeleton.find(toValveName(part).toStdString())].name = name;
    return model;
}

/// A session with `model` open as asset 1.
struct MapSession {
    explicit MapSession(const Model& model = builtin::buildSampleModel()) {
        saveModel(model);
        runFileCommand("model.open", "rig.glb");
    }

    void saveModel(const Model& model) const {
        WriteReport report;
        directory.writeFile("rig.glb", unwrap(gltf::writeGltf(model, "rig.glb", report)).front().joinChunks());
    }

    QString getPath(const char* name) const { return QString::fromStdString(formatPath(directory.getPath(name))); }

    void runFileCommand(const char* command, const char* name) {
        const QJsonDocument arguments(QJsonObject{{"path", getPath(name)}});
        commands::runCommand(session, {command, arguments.toJson().toStdString()});
    }

    QJsonObject runCommand(const char* command, QJsonObject arguments = {}) {
        arguments["asset_id"] = 1;
        lastResult = commands::runCommand(session, {command, QJsonDocument(arguments).toJson().toStdString()});
        return QJsonDocument::fromJson(QByteArray::fromStdString(lastResult.replyJson)).object();
    }

    QJsonObject setOverrides(const QJsonObject& values) {
        return runCommand("animation.retarget_map_set", {{"overrides", values}})["overrides"].toObject();
    }

    void runRepair(const char* code) {
        session.run(std::any_cast<Operation>(findByCode(lastResult.diagnostics, code)->repair.value().action));
    }

    QJsonObject getOverrides() { return runCommand("animation.retarget_map_get")["overrides"].toObject(); }
    QString getBone(const char* role) { return runCommand("model.map")["bones"].toObject()[role].toString(); }
    bool hasCode(const char* code) const { return findByCode(lastResult.diagnostics, code) != nullptr; }

    TemporaryDirectory directory;
    Session session;
    commands::CommandResult lastResult;
};

class MapCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void storesDetectionOnlyOnRequest() {
        MapSession rig;
        QCOMPARE(rig.getBone("leftLowerArm"), toValveName("L_Forearm"));
        QCOMPARE_EQ(rig.lastResult.exitStatus, ExitStatus::Success);
        QVERIFY(!rig.session.project().models.front().map);
        rig.runCommand("animation.retarget_auto");
        RT_COMPARE_TEXT(rig.session.project().models.front().map->detected.at("hips"), "ValveBiped.Bip01_Pelvis");
    }

    void mergesOverridesAsLabeledUndoSteps() {
        MapSession rig;
        rig.setOverrides({{"leftHand", ""}});
        QCOMPARE_EQ(rig.lastResult.exitStatus, ExitStatus::Failure);
        QVERIFY(rig.hasCode("map.missing"));
        RT_COMPARE_TEXT(rig.session.history().undoLabel(), "Clear left hand");
        QCOMPARE(rig.setOverrides({{"JAW", toValveName("head1")}}),
                 QJsonObject({{"leftHand", ""}, {"jaw", toValveName("Head1")}}));
        QVERIFY(rig.hasCode("map.duplicate"));
        QCOMPARE(rig.setOverrides({{"jaw", QJsonValue()}}).keys(), QStringList{"leftHand"});
        commands::runCommand(rig.session, {"edit.undo"});
        QCOMPARE(rig.runCommand("animation.retarget_auto")["overrides"].toObject().size(), 2);
        rig.runCommand("animation.retarget_auto", {{"keep_overrides", false}});
        QCOMPARE(rig.getOverrides(), QJsonObject());
        rig.runCommand("animation.retarget_map_set", {{"remove", true}});
        QVERIFY(!rig.session.project().models.front().map);
    }

    void rejectsUnknownNamesWithSuggestion() {
        MapSession rig;
        const Project before = rig.session.project();
        rig.setOverrides({{"chest", ""}, {"leftHnad", ""}});
        QVERIFY(rig.hasCode("map.unknown-role") && contains(rig.lastResult.diagnostics.back().message, "leftHand"));
        rig.runCommand("model.map", {{"set", QJsonObject{{"leftHand", toValveName("L_Hnd")}}}});
        QVERIFY(rig.hasCode("map.unknown-bone") && contains(rig.lastResult.diagnostics.back().message, "Bip01_L_Hand"));
        QCOMPARE_EQ(rig.session.project(), before);
    }

    void keepsOverrideOfMissingBone() {
        MapSession rig;
        rig.setOverrides({{"leftHand", toValveName("L_Finger2")}});
        rig.saveModel(renameSampleBone("L_Finger2", "Other"));
        rig.runCommand("model.reload");
        QCOMPARE(rig.runCommand("animation.retarget_auto")["overrides"].toObject()["leftHand"],
                 toValveName("L_Finger2"));
        QCOMPARE(rig.getBone("leftHand"), toValveName("L_Hand"));
        QVERIFY(rig.hasCode("map.override-gone"));
        rig.runRepair("map.override-gone");
        QCOMPARE(rig.getOverrides(), QJsonObject());
    }

    void usesStoredDetectionOnlyIfValid() {
        const Model model = builtin::buildSampleModel();
        MapSession rig;
        rig.runCommand("animation.retarget_auto");
        StoredMap stored = rig.session.project().models.front().map.value();
        stored.detected.erase("neck");
        const EffectiveMap effective = unwrap(computeEffectiveMap(model, stored));
        QVERIFY(!effective.map.hasRole(humanoid::Role::Neck) &&
                findByCode(effective.diagnostics, "map.stored-differs"));
        for (const char* invalidName : {"Gone", "ValveBiped.Bip01_Pelvis"}) {
            stored.detected["head"] = invalidName;
            QVERIFY(unwrap(computeEffectiveMap(model, stored)).isComplete());
        }
    }

    void redetectsWhenRequiredRoleChanges() {
        MapSession rig;
        rig.setOverrides({{"leftToes", ""}});
        StoredMap handless = rig.session.project().models.front().map.value();
        StoredMap headless = handless;
        handless.detected.erase("leftHand");
        headless.detected["head"] = headless.detected.at("neck");
        headless.detected.erase("neck");
        const humanoid::HumanoidMap expected =
            unwrap(computeEffectiveMap(builtin::buildSampleModel(), rig.session.project().models.front().map)).map;
        for (const StoredMap& stale : {handless, headless}) {
            const EffectiveMap effective = unwrap(computeEffectiveMap(builtin::buildSampleModel(), stale));
            QCOMPARE(effective.map.values, expected.values);
            QVERIFY(findByCode(effective.diagnostics, "map.detected-again"));
        }
    }

    void swapsOverrideOfMissingBone() {
        MapSession rig;
        const QJsonObject before = rig.setOverrides({{"leftHand", toValveName("L_Finger2")}});
        rig.saveModel(renameSampleBone("L_Finger2", "Other"));
        rig.runCommand("model.reload");
        QCOMPARE(rig.runCommand("map.swap_sides")["overrides"].toObject()["rightHand"], toValveName("L_Finger2"));
        QCOMPARE(rig.runCommand("map.swap_sides")["overrides"].toObject(), before);
    }

    void confirmsLowConfidenceRoleIdempotently() {
        MapSession rig(renameSampleBone("L_Forearm", "L_Sleeve"));
        rig.runCommand("map.swap_sides");
        rig.runCommand("map.swap_sides");
        QVERIFY(rig.hasCode("map.doubtful"));
        for (int repetition = 0; repetition < 2; ++repetition) {
            rig.runCommand("map.assign", {{"role", "leftLowerArm"}, {"bone", "L_Sleeve"}});
            QCOMPARE(rig.getOverrides(), QJsonObject({{"leftLowerArm", "L_Sleeve"}}));
            QVERIFY(!rig.hasCode("map.doubtful"));
        }
    }

    void reportsAndRemovesUnknownStoredRole() {
        MapSession rig;
        rig.setOverrides({{"chest", ""}});
        rig.runFileCommand("project.save", "a.rtproj");
        std::string text = rig.directory.readFile("a.rtproj");
        rig.directory.writeFile("a.rtproj",
                                text.replace(text.find("\"chest\"", text.find("\"overrides\"")), 7, "\"chset\""));
        rig.runFileCommand("project.open", "a.rtproj");
        QCOMPARE(rig.getOverrides().keys(), QStringList{"chset"});
        QVERIFY(rig.hasCode("map.unknown-role"));
        QVERIFY(contains(findByCode(rig.lastResult.diagnostics, "map.unknown-role")->message, "chest"));
        rig.runRepair("map.unknown-role");
        QCOMPARE(rig.getOverrides(), QJsonObject());
    }

    void assignsUniqueBoneNames() {
        auto skeleton = buildTestSkeleton({{"a"}, {"a"}, {"a#2"}, {"a"}, {"\x81"}, {"\x82"}});
        skeleton.bones[0].isJoint = false;
        const MapBoneNames names(skeleton);
        QCOMPARE(names.displayNames(), std::vector<std::string>({"a#4", "a", "a#2", "a#3", "\uFFFD", "\uFFFD#2"}));
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            QCOMPARE(names.find(names.getDisplayName(bone)), bone);
            QCOMPARE(names.find(names.getStoredName(bone)), bone);
        }
    }

    void reassignsAndMirrorsBone() {
        MapSession rig;
        rig.runCommand("map.assign", {{"role", "leftHand"}, {"bone", toValveName("L_Forearm")}, {"mirror", true}});
        QCOMPARE(rig.getOverrides(), QJsonObject({{"leftHand", toValveName("L_Forearm")},
                                                  {"rightHand", toValveName("R_Forearm")},
                                                  {"leftLowerArm", ""},
                                                  {"rightLowerArm", ""}}));
        rig.runCommand("map.assign", {{"role", "leftLowerArm"}, {"bone", toValveName("L_Forearm")}});
        rig.runCommand("map.assign", {{"role", "leftHand"}, {"bone", toValveName("L_Hand")}});
        QCOMPARE(rig.getOverrides().keys(), QStringList({"rightHand", "rightLowerArm"}));
        rig.runCommand("map.mirror", {{"from", "left"}});
        QCOMPARE(rig.getOverrides(), QJsonObject());
        rig.runCommand("map.assign", {{"role", "leftEye"}, {"bone", toValveName("Head1")}, {"mirror", true}});
        QVERIFY(rig.hasCode("map.no-twin"));
    }

    void detectsAndRepairsSwappedSides() {
        MapSession rig;
        rig.runCommand("map.swap_sides");
        QCOMPARE(rig.getBone("leftFoot"), toValveName("R_Foot"));
        QVERIFY(rig.hasCode("map.side"));
        rig.runRepair("map.side");
        QCOMPARE(rig.getOverrides(), QJsonObject());
    }

    void roundTripsExportedMap() {
        MapSession first;
        first.runCommand("animation.retarget_map_set",
                         {{"profile", "strict"}, {"overrides", QJsonObject{{"neck", ""}}}});
        first.runCommand("model.map", {{"export", "json"}, {"out", first.getPath("map.json")}});
        MapSession second;
        const QJsonObject reply = second.runCommand("map.load", {{"file", first.getPath("map.json")}});
        QCOMPARE(reply["overrides"].toObject(), QJsonObject({{"neck", ""}}));
        QCOMPARE(reply["missing"].toArray(), QJsonArray{"neck"});
        MapSession other(createChainModel());
        other.runCommand("model.map", {{"load", first.getPath("map.json")}});
        QVERIFY(other.hasCode("map.other-skeleton"));
    }

    void allowsMappingNonHumanoid() {
        MapSession rig(createChainModel());
        QCOMPARE(rig.runCommand("model.map")["humanoid"], false);
        QVERIFY(rig.hasCode("map.not-humanoid"));
        QCOMPARE_EQ(rig.lastResult.exitStatus, ExitStatus::Failure);
        QVERIFY(validateHumanoid(*rig.session.findAsset(1), {}).empty());
        rig.runCommand("model.map", {{"export", "godot"}, {"out", rig.getPath("a.tres")}});
        QVERIFY(rig.hasCode("map.empty"));
        rig.setOverrides({{"hips", "Bone0"}});
        QVERIFY(rig.hasCode("map.missing") && !rig.hasCode("map.not-humanoid"));
    }

    void exportsModelWithRenamedBones() {
        MapSession rig;
        rig.runCommand("model.map", {{"export", "tpose"}, {"names", "unreal"}, {"out", rig.getPath("out.glb")}});
        const auto model = unwrap(openAsset(rig.directory.getPath("out.glb"))).model;
        const auto joints = humanoid::computeJointPositions(model->skeleton, model->skeleton.bindPose);
        RT_COMPARE_NEAR(joints[model->skeleton.find("hand_r").value()].y(),
                        joints[model->skeleton.find("upperarm_r").value()].y(), 1e-3);
        QCOMPARE(model->clips.size(), builtin::buildSampleModel().clips.size());
    }

    void rejectsInvalidExportArguments() {
        MapSession rig;
        const auto before = rig.directory.takeSnapshot();
        for (const QJsonObject& arguments : {QJsonObject{{"export", "json"}},
                                             {{"out", rig.getPath("a.json")}},
                                             {{"export", "renamed"}, {"out", rig.getPath("a.glb")}},
                                             {{"export", "json"}, {"names", "vrm"}, {"out", rig.getPath("a.json")}},
                                             {{"export", "tpose"}, {"out", rig.getPath("a.obj")}},
                                             {{"export", "tpose"}, {"out", rig.getPath("rig.glb")}}}) {
            rig.runCommand("model.map", arguments);
            QCOMPARE_EQ(rig.lastResult.exitStatus, ExitStatus::Error);
        }
        QCOMPARE_EQ(rig.directory.takeSnapshot(), before);
    }
};

RT_TEST_CLASS(MapCommandsTest);

}  // namespace rigtailor::test

#include "MapCommandsTest.moc"
