#include "core/base/Paths.h"
#include "core/commands/CommandRun.h"
#include "core/formats/gltf/GltfWriter.h"
#include "tests/core/garment/Tubes.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace rigtailor::test {

/// A session with the leg as asset 1, and a rigid band and a cloth sock as asset 2.
struct FitSession {
    FitSession() {
        const Mesh band = createTube({"band_rigid", 0.11F, 0.9F, 1.12F, 4, 12});
        openModel("leg.glb", createTubeLeg());
        openModel("band.glb", {.meshes = {band, createTube({"sock", 0.11F, 0.1F, 0.7F, 12, 12})}});
    }

    QString getPath(const char* name) const { return QString::fromStdString(formatPath(directory.getPath(name))); }

    QString saveModel(const char* name, const Model& model) const {
        WriteReport report;
        directory.writeFile(name, unwrap(gltf::writeGltf(model, name, report)).front().joinChunks());
        return getPath(name);
    }

    void openModel(const char* name, const Model& model) {
        runCommand("model.open", {{"path", saveModel(name, model)}});
    }

    QJsonObject runCommand(const char* command, const QJsonObject& arguments = {}) {
        lastResult = commands::runCommand(session, {command, QJsonDocument(arguments).toJson().toStdString()});
        return QJsonDocument::fromJson(QByteArray::fromStdString(lastResult.replyJson)).object();
    }

    std::string runExpectingError(const char* command, const QJsonObject& arguments) {
        runCommand(command, arguments);
        return lastResult.exitStatus == operations::ExitStatus::Error ? lastResult.diagnostics.back().code : "done";
    }

    std::string getFitError(const QJsonObject& arguments) { return runExpectingError("garment.fit", arguments); }

    QJsonArray fitGroups(const QJsonObject& arguments = {}) {
        return runCommand("garment.fit", arguments)["groups"].toArray();
    }
    Model readModel(const char* name) const { return *unwrap(openAsset(directory.getPath(name))).model; }

    TemporaryDirectory directory;
    operations::Session session;
    commands::CommandResult lastResult;
};

QJsonObject createSockStroke(double rigidity) {
    QJsonArray points;
    points.append(QJsonArray{0, 0.4, 0.11});
    const QJsonObject stroke{{"points", points}, {"radius", 0.1}, {"dial", rigidity}};
    return {{"asset_id", 2}, {"object", "sock"}, {"stroke", stroke}};
}

class FitCommandTest : public QObject {
    Q_OBJECT
private slots:
    void requiresForceToExportGarmentInOtherUnits() {
        FitSession fit;
        Mesh band = createTube({"band", 0.11F, 0.9F, 1.12F, 4, 12});
        for (Vector3f& position : band.positions) {
            position *= 100;
        }
        QJsonObject arguments{{"path", fit.getPath("leg.glb")},
                              {"garments", QJsonArray{fit.saveModel("centimeters.glb", {.meshes = {band}})}},
                              {"out", fit.getPath("out.glb")}};
        RT_COMPARE_TEXT(fit.getFitError(arguments), "export.unsafe");
        QVERIFY(!fs::exists(fit.directory.getPath("out.glb")));
        arguments["force"] = true;
        RT_COMPARE_TEXT(fit.getFitError(arguments), "done");
        QVERIFY(fs::exists(fit.directory.getPath("out.glb")));
    }

    void undoesAndPersistsEdits() {
        FitSession fit;
        QCOMPARE(fit.fitGroups().size(), 1);
        fit.runCommand("garment.paint", createSockStroke(0.8));
        fit.runCommand("garment.set_options",
                       {{"asset_id", 1}, {"shape", QJsonObject{{"WIDE", 0.6}}}, {"rigid_weights", "dominant"}});
        const QJsonArray penetrating = fit.fitGroups();
        QCOMPARE(penetrating.size(), 2);
        QVERIFY(findByCode(fit.lastResult.diagnostics, "garment.poke-through"));
        QCOMPARE(penetrating.at(0)["weights"].toObject(), (QJsonObject{{"upper", 1}}));
        QCOMPARE(fit.runCommand("garment.grow", {{"group", "band_rigid"}})["changed"].toArray(),
                 QJsonArray{"band_rigid"});
        const QJsonArray resolved = fit.fitGroups();
        QCOMPARE(resolved.at(0)["poke_through_mm"].toDouble(-1), 0.0);

        fit.runCommand("project.save", {{"path", fit.getPath("fit.rigtailor")}});
        fit.runCommand("garment.grow", {{"reset", true}});
        QCOMPARE(fit.fitGroups(), penetrating);
        fit.runCommand("edit.undo");
        QCOMPARE(fit.fitGroups(), resolved);
        fit.session = operations::Session();
        fit.runCommand("project.open", {{"path", fit.getPath("fit.rigtailor")}});
        QCOMPARE(fit.fitGroups(), resolved);
    }

    void keepsAuthoredPenetrationDepth() {
        FitSession fit;
        fit.openModel("tight.glb", {.meshes = {createTube({"tight_rigid", 0.094F, 1.4F, 1.6F, 4, 48})}});
        fit.runCommand("garment.set_options", {{"asset_id", 1}, {"shape", QJsonObject{{"wide", "0.2"}}}});
        const auto measureDepth = [&] { return fit.fitGroups().at(1)["poke_through_mm"].toDouble(-1); };
        QCOMPARE_GT(measureDepth(), 10);
        fit.runCommand("garment.grow");
        RT_COMPARE_NEAR(measureDepth(), 5.5, 1);
        fit.runCommand("garment.grow", {{"group", "tight_rigid"}});
        QCOMPARE(measureDepth(), 0.0);
    }

    void roundTripsExport() {
        FitSession fit;
        fit.runCommand("garment.paint", createSockStroke(0.8));
        fit.runCommand("garment.set_rigid", {{"asset_id", 2}, {"object", "band_rigid"}, {"rigid", 0.5}});
        const QJsonArray before = fit.fitGroups({{"out", fit.getPath("once.glb")}});
        const QJsonArray after = fit.fitGroups({{"path", fit.getPath("leg.glb")},
                                                {"garments", fit.getPath("once.glb")},
                                                {"out", fit.getPath("twice.glb")}});
        QCOMPARE(before.size(), 2);
        QCOMPARE(after.size(), 2);
        const Model once = fit.readModel("once.glb");
        const Model twice = fit.readModel("twice.glb");
        QCOMPARE(twice.clips.size(), size_t{1});
        for (int index = 0; index < 2; ++index) {
            QCOMPARE(after.at(index)["vertices"], before.at(index)["vertices"]);
            const Mesh& mesh = twice.meshes.at(index);
            QCOMPARE(mesh.morphs.size(), size_t{2});
            QCOMPARE_EQ(mesh.properties, once.meshes[index].properties);
            for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                const Vector3f& expected = once.meshes[index].morphs[0].positionDeltas[vertex];
                QCOMPARE_LT((mesh.morphs[0].positionDeltas[vertex] - expected).norm(), 1e-4F);
            }
        }
        QCOMPARE(twice.meshes[1].attributes.at(0).values, once.meshes[1].attributes.at(0).values);
    }

    void writesSmdOnRefittedSkeleton() {
        FitSession fit;
        const QJsonObject reply =
            fit.runCommand("garment.fit", {{"shape", QJsonObject{{"small", "1"}}}, {"out", fit.getPath("band.smd")}});
        QCOMPARE(reply["files"].toArray(), QJsonArray{fit.getPath("band.smd")});
        const Model smd = fit.readModel("band.smd");
        RT_COMPARE_NEAR(smd.skeleton.bindPose.at(1).translation.norm(), 0.5, 1e-4);
        QCOMPARE(smd.meshes.at(0).skin.influencesPerVertex, 2);
        QCOMPARE(smd.meshes[0].countTriangles(), size_t{2 * 12 * (4 + 12)});
    }

    void fitsToTargetAndScalesOffsets() {
        FitSession fit;
        fit.openModel("giant.glb", {.meshes = {createTube({"leg", 0.2F, 0, 4})}});
        fit.runCommand("garment.set_role", {{"asset_id", 3}, {"role", "target"}});
        QCOMPARE_LT(fit.fitGroups().at(0)["scale"].toDouble(), 1.97);
        const QJsonArray scaled = fit.fitGroups({{"scale_offsets", true}, {"out", fit.getPath("out.glb")}});
        RT_COMPARE_NEAR(scaled.at(0)["scale"].toDouble(), 2, 1e-4);
        QCOMPARE(fit.readModel("out.glb").meshes.at(0).morphs.size(), size_t{0});
        const Skeleton skeleton = fit.readModel("out.glb").skeleton;
        RT_COMPARE_NEAR(skeleton.bindPose.at(skeleton.find("upper").value()).translation.y(), 2, 1e-3);
    }

    void warnsOfRotatedTarget() {
        FitSession fit;
        Mesh rotated = createTube({"leg"});
        std::ranges::for_each(rotated.positions, [](Vector3f& point) { point.array() *= Eigen::Array3f(-1, 1, -1); });
        fit.runCommand("garment.fit", {{"target", fit.saveModel("rotated.glb", {.meshes = {rotated}})}});
        QVERIFY(findByCode(fit.lastResult.diagnostics, "garment.other-facing"));
    }

    void detectsSkinnedGarmentInAnyOpenOrder() {
        FitSession fit;
        Model tights = createTubeLeg(10, 12);
        tights.meshes[0].name = "tights";
        std::ranges::for_each(tights.meshes[0].positions, [](Vector3f& position) { position.y() *= 0.8F; });
        fit.session = operations::Session();
        for (const QString& file : {fit.saveModel("tights.glb", tights), fit.getPath("leg.glb"),
                                    fit.saveModel("twin.glb", createTubeLeg())}) {
            fit.runCommand("model.open", {{"path", file}});
        }
        const QJsonArray garments = fit.runCommand("garment.fit")["objects"].toArray();
        QCOMPARE(garments.size(), 1);
        QCOMPARE(garments.at(0)["name"].toString(), "tights");
        QVERIFY(findByCode(fit.lastResult.diagnostics, "garment.left-out"));
    }

    void exportsUnskinnedGarmentForUnskinnedBody() {
        FitSession fit;
        fit.runCommand("garment.fit", {{"path", fit.saveModel("bare.glb", {.meshes = {createTube({"leg"})}})},
                                       {"garments", fit.getPath("band.glb")},
                                       {"out", fit.getPath("out.glb")}});
        QVERIFY(findByCode(fit.lastResult.diagnostics, "garment.body-without-skin"));
        QCOMPARE(fit.readModel("out.glb").meshes.at(0).skin.joints.size(), size_t{0});
    }

    void rejectsInvalidInputWithoutSideEffects() {
        FitSession fit;
        const Project project = fit.session.project();
        const auto files = fit.directory.takeSnapshot();
        RT_COMPARE_TEXT(fit.getFitError({{"shape", QJsonObject{{"burly", "1"}}}}), "garment.unknown-shape");
        RT_COMPARE_TEXT(fit.getFitError({{"shape", QJsonObject{{"wide", "0,5"}}}}), "command.bad-argument");
        RT_COMPARE_TEXT(fit.getFitError({{"shape", QJsonObject{{"wide", QJsonObject()}}}}), "command.bad-argument");
        RT_COMPARE_TEXT(fit.getFitError({{"rigid", QJsonObject{{"hat", true}}}}), "garment.unknown-object");
        RT_COMPARE_TEXT(fit.getFitError({{"rigid", QJsonObject{{"sock", "2"}}}}), "settings.bad-value");
        RT_COMPARE_TEXT(fit.getFitError({{"target", fit.getPath("band.glb")}}), "garment.other-topology");
        RT_COMPARE_TEXT(fit.getFitError({{"out", fit.getPath("band.glb")}}), "file.is-input");
        RT_COMPARE_TEXT(fit.getFitError({{"out", fit.getPath("band.obj")}}), "garment.unknown-format");
        RT_COMPARE_TEXT(fit.getFitError({{"path", fit.getPath("leg.glb")}}), "garment.no-cast");
        RT_COMPARE_TEXT(fit.runExpectingError("garment.paint", createSockStroke(3)), "settings.bad-value");
        RT_COMPARE_TEXT(fit.runExpectingError("garment.grow", {{"group", "hat"}}), "garment.unknown-group");
        QCOMPARE_EQ(fit.session.project(), project);
        QCOMPARE(fit.directory.takeSnapshot(), files);
    }

    void appliesMakeHumanBinding() {
        FitSession fit;
        const auto writeBaseMesh = [&](const char* name, int width) {
            std::string text = "v 0 0 0\nv " + std::to_string(width) + " 0 0\nv 0 10 0\n";
            for (int point = 3; point < 19'158; ++point) {
                text += "v 0 0 10\n";
            }
            fit.directory.writeFile(name, text + "f 1 2 3\n");
            return fit.getPath(name);
        };
        fit.directory.writeFile("cap.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        fit.directory.writeFile("cap.mhclo",
                                "obj_file cap.obj\nx_scale 0 1 10\nverts 0\n0 1 2 0 1.5 -0.5 1 1 0\n19000\n2\n");
        QJsonObject arguments{{"path", writeBaseMesh("base.obj", 10)},
                              {"target", writeBaseMesh("wide.obj", 20)},
                              {"garments", fit.getPath("cap.mhclo")},
                              {"out", fit.getPath("cap.glb")}};
        fit.runCommand("garment.fit", arguments);
        const Mesh cap = fit.readModel("cap.glb").meshes.at(0);
        QVERIFY(cap.positions.at(0).isApprox(Vector3f(3.2F, -0.4F, 0)));
        QVERIFY(cap.positions.at(1).isApprox(Vector3f(0, 0, 1)));
        arguments["path"] = fit.getPath("cap.obj");
        RT_COMPARE_TEXT(fit.getFitError(arguments), "mhclo.other-body");
    }
};

RT_TEST_CLASS(FitCommandTest);

}  // namespace rigtailor::test

#include "FitCommandTest.moc"
