#include "core/formats/fbx_writer/FbxWriter.h"

#include "core/animation/Sampling.h"
#include "core/formats/fbx_writer/ControlPoints.h"
#include "core/formats/fbx_writer/CurveFitting.h"
#include "core/formats/image/Image.h"
#include "core/math/RotationMath.h"
#include "core/model/Skinning.h"
#include "tests/core/formats/writers/WriterFixtures.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

FilePlan planFbx(const Model& model) {
    WriteReport report;
    return unwrap(fbx::writeFbx(model, "out/hero.fbx", report));
}

std::vector<Vector3f> sampleVertices(const Model& model, std::string_view meshName, float seconds) {
    const auto index = static_cast<int>(std::ranges::find(model.meshes, meshName, &Mesh::name) - model.meshes.begin());
    const Mesh& mesh = model.meshes.at(index);
    std::vector<float> weights(mesh.morphs.size());
    animation::sampleMorphWeights(mesh, index, model.clips.at(0), seconds, weights);
    return computePosedPositions(mesh, sampleModelPose(model, seconds), weights);
}

/// Returns the largest angle between `track` and its fitted Euler keys, in degrees.
double measureEulerError(const Track<Quaternionf>& track) {
    const fbx::writer::LinearKeys keys = fbx::writer::fitEulerKeys(track, Vector3d::Zero());
    Track<Vector3f> angles{.times = keys.times};
    for (const Vector3d& value : keys.values) {
        angles.values.emplace_back(value.cast<float>());
    }
    double maxError = 0;
    for (int step = 0; step <= 97; ++step) {
        const float seconds = static_cast<float>(step) / 97;
        const Quaterniond actual =
            eulerToQuaternion(animation::sampleTrack(angles, seconds).cast<double>(), fbx::writer::nodeAxisOrder);
        const Quaterniond expected = animation::sampleTrack(track, seconds).cast<double>();
        maxError = std::max(maxError, toDegrees(actual.angularDistance(expected)));
    }
    return maxError;
}

/// Returns two triangles with a seam between them: vertex 3 coincides with vertex 2, and vertex 4 with vertex 1.
Mesh createSplitQuad() {
    Mesh mesh{.name = "Quad", .indices = {0, 1, 2, 3, 4, 5}, .parts = {{0, 6, -1}}};
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
        mesh.uvs.emplace_back(static_cast<float>(mesh.positions.size()) / 8, 0.5F);
        mesh.positions.emplace_back(corner % 2 == 0 ? 0.0F : 1.0F, corner < 2 ? 0.0F : 1.0F, 0.0F);
        mesh.normals.emplace_back(Vector3f::UnitZ());
    }
    return mesh;
}

size_t countControlPoints(const Mesh& mesh) {
    return fbx::writer::weldControlPoints(mesh).vertexOfPoint.size();
}

}  // namespace

class FbxWriterTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsRandomRig() {
        QVERIFY(rc::check([](unsigned seed) {
            const Model model = generateAnimatedRig(seed);
            const Model copy = readPlannedModel(planFbx(model));
            for (const float seconds : {0.0F, 0.2F, 0.7F, 1.0F}) {
                const std::vector<Affine3f> expected = sampleModelPose(model, seconds);
                const std::vector<Affine3f> actual = sampleModelPose(copy, seconds);
                for (BoneIndex bone = 1; bone < model.skeleton.size(); ++bone) {
                    const BoneIndex match = copy.skeleton.find(model.skeleton.bones[bone].name).value();
                    const float error = (actual[match].matrix() - expected[bone].matrix()).norm();
                    RC_ASSERT(error < 0.02F);
                }
                for (const Mesh& mesh : model.meshes) {
                    const std::vector<Vector3f> expectedPoints = sampleVertices(model, mesh.name, seconds);
                    const std::vector<Vector3f> actualPoints = sampleVertices(copy, mesh.name, seconds);
                    for (size_t vertex = 0; vertex < expectedPoints.size(); ++vertex) {
                        const float error = (actualPoints.at(vertex) - expectedPoints[vertex]).norm();
                        RC_ASSERT(error < 0.03F);
                    }
                }
            }
        }));
    }

    void fitsEulerCurvesBetweenKeys() {
        QVERIFY(rc::check([](unsigned seed) {
            const Model model = generateAnimatedRig(seed);
            RC_ASSERT(measureEulerError(model.clips[0].bones[0].rotation) < 0.15);
        }));
    }

    void fitsEulerCurvesThroughGimbalLock() {
        for (const float tilt : {0.0F, 0.01F, 1.0F}) {
            const Quaternionf base = makeAxisRotation(tilt, Vector3f::UnitX());
            const Quaternionf end = base * makeAxisRotation(170, Vector3f::UnitY());
            QCOMPARE_LT(measureEulerError({{0, 1}, {base, end}}), 0.1);
        }
    }

    void keepsEulerAnglesContinuous() {
        Track<Quaternionf> track;
        for (int key = 0; key <= 6; ++key) {
            track.times.push_back(static_cast<float>(key));
            track.values.push_back(makeAxisRotation(120.0F * static_cast<float>(key), Vector3f::UnitZ()));
        }
        RT_COMPARE_NEAR(fbx::writer::fitEulerKeys(track, Vector3d::Zero()).values.back().z(), 720, 0.01);
    }

    void writesAnimationWithoutMeshes() {
        Model model = generateAnimatedRig(1);
        model.meshes.clear();
        model.clips[0].morphs.clear();
        model.clips.push_back(model.clips[0]);
        model.skeleton.bones[1].name = model.skeleton.bones[2].name = "arm";
        model.skeleton.bones[3].name = "arm_2";
        model.skeleton.bones[3].properties["mass"] = 2.5;
        const Model copy = readPlannedModel(planFbx(model));
        QCOMPARE(copy.skeleton.size(), model.skeleton.size());
        QVERIFY(copy.skeleton.find("arm") && copy.skeleton.find("arm_3"));
        QCOMPARE(std::get<double>(copy.skeleton.bones[copy.skeleton.find("arm_2").value()].properties.at("mass")), 2.5);
        RT_COMPARE_TEXT(copy.clips.at(1).name, "Wave_2");
    }

    void compressesLargeArraysDeterministically() {
        Model model;
        Mesh& mesh = model.meshes.emplace_back(Mesh{.name = "Strip", .parts = {{0, 3000, -1}}});
        for (std::uint32_t vertex = 0; vertex < 3000; ++vertex) {
            mesh.positions.emplace_back(static_cast<float>(vertex) / 100, static_cast<float>(vertex % 2), 0.0F);
            mesh.normals.emplace_back(Vector3f::UnitZ());
            mesh.indices.push_back(vertex);
        }
        const FilePlan plan = planFbx(model);
        QVERIFY(plan[0].joinChunks() == planFbx(model)[0].joinChunks());
        QCOMPARE_LT(plan[0].joinChunks().size(), 3000 * 6 * sizeof(double));
        QCOMPARE(readPlannedModel(plan).meshes.at(0).countTriangles(), size_t{1000});
    }

    void embedsImagesUnderSafeNames() {
        const std::string png = image::encodePng({1, 1, {255, 0, 0, 255}});
        Model model = generateAnimatedRig(2);
        model.textures = {{"../../con.png", png}, {"compressed", "not an image"}};
        model.materials = {{.name = "Skin", .texture = 0, .normalTexture = {.texture = 1}}};
        model.meshes[0].parts[0].material = 0;
        WriteReport report;
        const Model copy = readPlannedModel(unwrap(fbx::writeFbx(model, "out/hero.fbx", report)));
        QVERIFY(copy.textures.at(copy.materials.at(0).texture).bytes.view() == png);
        QCOMPARE(report.dropped.at("texture"), size_t{1});
        const FilePlan files = fbx::planTextureFiles(model, "out/hero.fbx");
        QCOMPARE(files.size(), size_t{1});
        RT_COMPARE_TEXT(files[0].path.generic_string(), "out/hero.fbm/_con.png");
        QVERIFY(files[0].joinChunks() == png);
    }

    void weldsSeamsAndKeepsCornerAttributes() {
        Model model;
        Mesh& mesh = model.meshes.emplace_back(createSplitQuad());
        const fbx::writer::ControlPoints points = fbx::writer::weldControlPoints(mesh);
        QCOMPARE(points.pointOfVertex, (std::vector<std::uint32_t>{0, 1, 2, 2, 1, 3}));
        QCOMPARE(fbx::writer::findPolygonEdges(mesh, points, fbx::listMeshPolygons(mesh)).smoothFlags,
                 (std::vector{1, 1, 1, 1, 1}));
        mesh.normals[3] = Vector3f::UnitY();
        const fbx::writer::PolygonEdges edges =
            fbx::writer::findPolygonEdges(mesh, points, fbx::listMeshPolygons(mesh));
        QCOMPARE(edges.firstCorners, (std::vector{0, 1, 2, 4, 5}));
        QCOMPARE(edges.smoothFlags, (std::vector{1, 0, 1, 1, 1}));

        mesh.morphs.push_back({.name = "Grow", .positionDeltas = mesh.positions});
        const Mesh copy = readPlannedModel(planFbx(model)).meshes.at(0);
        for (size_t corner = 0; corner < 6; ++corner) {
            const size_t vertex = copy.indices.at(corner);
            QCOMPARE_LT((copy.positions[vertex] - mesh.positions[corner]).norm(), 1e-5F);
            QCOMPARE_LT((copy.normals[vertex] - mesh.normals[corner]).norm(), 1e-5F);
            QCOMPARE_LT((copy.uvs[vertex] - mesh.uvs[corner]).norm(), 1e-5F);
            QCOMPARE_LT((copy.morphs.at(0).positionDeltas[vertex] - mesh.positions[corner]).norm(), 1e-5F);
        }
    }

    void separatesVerticesThatDeformDifferently() {
        Mesh mesh = createSplitQuad();
        mesh.morphs.push_back({.name = "Open", .positionDeltas = std::vector<Vector3f>(6, Vector3f::Zero())});
        mesh.morphs[0].positionDeltas[3].x() = 1;
        QCOMPARE(countControlPoints(mesh), size_t{5});
        mesh.skin = {.influencesPerVertex = 1, .jointIndices = {0, 0, 0, 0, 1, 0}, .weights = {1, 1, 1, 1, 1, 1}};
        QCOMPARE(countControlPoints(mesh), size_t{6});
    }

    void avoidsDuplicateAndDegenerateTriangles() {
        Mesh mesh = createSplitQuad();
        mesh.positions[5] = mesh.positions[0];
        QCOMPARE(countControlPoints(mesh), size_t{6});
        mesh.positions[5] = mesh.positions[4];
        const std::vector<std::uint32_t> points = fbx::writer::weldControlPoints(mesh).pointOfVertex;
        QCOMPARE_NE(points[4], points[5]);
        QCOMPARE(points[3], points[2]);
    }

    void keepsBrightnessOfEmissiveMap() {
        Model model = generateAnimatedRig(2);
        model.textures = {{"glow.png", image::encodePng({1, 1, {255, 0, 0, 255}})}};
        model.materials = {{.name = "Glow", .emissiveColor = Vector3f::Constant(0.25F), .emissiveTexture = {0}}};
        model.meshes[0].parts[0].material = 0;
        RT_COMPARE_NEAR(readPlannedModel(planFbx(model)).materials.at(0).emissiveColor.x(), 0.25, 1e-6);

        model.materials[0].emissiveColor.setZero();
        WriteReport report;
        const Model copy = readPlannedModel(unwrap(fbx::writeFbx(model, "out/hero.fbx", report)));
        QVERIFY(copy.materials.at(0).emissiveColor.isZero());
        QCOMPARE(report.dropped.at("emissive map"), size_t{1});
    }

    void keepsMetallicRoughnessMapAndSidedness() {
        Model model = generateAnimatedRig(2);
        model.textures = {{"packed.png", image::encodePng({1, 1, {9, 200, 100, 255}})}};
        model.materials = {
            {.name = "Steel", .isDoubleSided = true, .metallic = 1, .roughness = 0.5F, .metallicRoughnessTexture = {0}},
            {.name = "Wood"}};
        model.meshes[0].parts[0].material = 0;
        model.meshes[1].parts[0].material = 1;
        const FilePlan plan = planFbx(model);
        QVERIFY(plan[0].joinChunks().contains("CullingOnCCW"));
        const Model copy = readPlannedModel(plan);
        QCOMPARE(copy.materials.size(), size_t{2});
        for (const Material& material : copy.materials) {
            QCOMPARE(material.isDoubleSided, material.name == "Steel");
        }
        const Material& steel = copy.materials[copy.materials[0].name == "Steel" ? 0 : 1];
        QVERIFY(steel.metallic == 1 && steel.roughness == 1);
        QCOMPARE(unwrap(image::decodeImage(copy.textures.at(steel.metallicRoughnessTexture.texture).bytes)).rgba,
                 (std::vector<std::uint8_t>{255, 100, 100, 255}));
    }

    void writesLodGroups() {
        Model model = generateAnimatedRig(3);
        model.meshes[0].lodGroup = model.meshes[1].lodGroup = "Levels";
        model.meshes[1].lodLevel = 1;
        model.meshes[1].isHidden = true;
        const Model copy = readPlannedModel(planFbx(model));
        QCOMPARE(copy.meshes.size(), size_t{2});
        for (const Mesh& mesh : copy.meshes) {
            RT_COMPARE_TEXT(mesh.lodGroup, "Levels");
            QCOMPARE(mesh.isHidden, mesh.name == "Prop");
        }
    }
};

RT_TEST_CLASS(FbxWriterTest);

}  // namespace rigtailor::test

#include "FbxWriterTest.moc"
