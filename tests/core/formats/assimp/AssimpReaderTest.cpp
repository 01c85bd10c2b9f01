#include "core/animation/Sampling.h"
#include "core/assets/FormatTable.h"
#include "core/formats/image/Image.h"
#include "core/model/Skinning.h"
#include "tests/core/formats/assimp/SceneBuilder.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <random>

namespace rigtailor::test {
namespace {

Result<Model> readScene(const std::string& bytes, const char* name = "arm.dae", const JobControl& job = {}) {
    FileSource files;
    files.addOverlay("/scene/skin.png", image::encodePng({1, 1, {9, 9, 9, 255}}));
    files.addOverlay(fs::path("/scene") / name, bytes);
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics, job};
    return readAsModel(fs::path("/scene") / name, context);
}

/// Returns the position of the vertex with the largest bind pose X, in clip `clipIndex` at `seconds`.
Vector3f sampleTipVertex(const Model& model, float seconds, size_t clipIndex = 0) {
    const Mesh& mesh = model.meshes.at(0);
    const Clip& clip = model.clips.at(clipIndex);
    std::vector<float> weights(mesh.morphs.size());
    animation::sampleMorphWeights(mesh, 0, clip, seconds, weights);
    const auto tip = std::ranges::max_element(mesh.positions, {}, [](const Vector3f& point) { return point.x(); });
    const Pose pose = animation::samplePose(model.skeleton, clip, seconds);
    return computePosedPositions(mesh, toModelSpace(model.skeleton, pose), weights).at(tip - mesh.positions.begin());
}

bool isNearPoint(const Vector3f& actual, float x, float y, float z) {
    return (actual - Vector3f(x, y, z)).norm() < 1e-4F;
}

}  // namespace

class AssimpReaderTest : public QObject {
    Q_OBJECT
private slots:
    void convertsSkinToMetersAndYUp() {
        const Model model = unwrap(readScene(ColladaBuilder().build()));
        QCOMPARE(model.format, FileFormat::Collada);
        RT_COMPARE_TEXT(model.metadata.copyright, "CC0");
        QCOMPARE(model.skeleton.size(), 3);
        RT_COMPARE_TEXT(model.skeleton.bones[1].name, "Upper arm");
        QVERIFY(model.skeleton.bindPose[1].scale.isOnes(1e-5F));
        QVERIFY(isNearPoint(toModelSpace(model.skeleton, model.skeleton.bindPose)[2].translation(), 0.5F, 1, 0));
        QCOMPARE(model.meshes.size(), 1U);
        const Mesh& mesh = model.meshes[0];
        QCOMPARE(mesh.positions.size(), 4U);
        QVERIFY(isNearPoint(mesh.positions[3], 0.6F, 1, 0));
        QCOMPARE(mesh.skin.joints.at(mesh.skin.jointIndices.at(3)).bone, 2);
        QCOMPARE(model.materials.at(mesh.parts.at(0).material).baseColor, Vector4f(1, 0, 0, 1));
        QCOMPARE(model.materials.at(mesh.parts.at(1).material).texture, 0);
        QVERIFY(model.clips.empty() && model.sceneObjects.empty());
    }

    void mergesNodeAndMorphAnimationsIntoOneClip() {
        ColladaBuilder builder;
        builder.addAnimation("turn", "Arm.upper/rotationZ.ANGLE", "0 1", "0 360");
        builder.addAnimation("raise", "morph-weights(0)", "0 2", "0 1");
        builder.addAnimation("tint", "red/diffuse.R", "0 1", "0 1");
        const Model model = unwrap(readScene(builder.build()));
        QCOMPARE(model.clips.size(), 1U);
        QCOMPARE(model.clips[0].duration, 2.0F);
        RT_COMPARE_TEXT(model.meshes.at(0).morphs.at(0).name, "Raise");
        QVERIFY(isNearPoint(sampleTipVertex(model, 0.25F), 0, 1.0125F, -0.6F));
        QCOMPARE(model.unreadFeatures.at("property animation"), 1U);
    }

    void evaluatesBezierAndStepCurves() {
        ColladaBuilder builder;
        builder.addAnimation("ease", "Arm.hand/location.X", "0 3", "50 77", "BEZIER", "0 50 2 77", "1 50 3 77");
        builder.addAnimation("jump", "Arm.hand/location.Z", "0 2", "0 10", "STEP");
        const Model model = unwrap(readScene(builder.build()));
        QVERIFY(isNearPoint(sampleTipVertex(model, 1), 0.67F, 1, 0));
        QVERIFY(isNearPoint(sampleTipVertex(model, 2), 0.8F, 1.1F, 0));
    }

    void cropsDeclaredClipsAndSeparatesActions() {
        ColladaBuilder builder;
        builder.addAnimation("reach", "Arm.hand/location.X", "0 4", "50 90");
        builder.addAnimation("retract", "Arm.hand/location.X", "0 1", "50 0");
        RT_COMPARE_TEXT(unwrap(readScene(builder.build())).clips.at(1).name, "retract");
        builder.clips =
            "<animation_clip id='late' start='2' end='3'><instance_animation url='#reach'/></animation_clip>";
        const Model model = unwrap(readScene(builder.build()));
        QVERIFY(model.clips.size() == 1 && model.clips[0].name == "late" && model.clips[0].duration == 1);
        QVERIFY(isNearPoint(sampleTipVertex(model, 0), 0.8F, 1, 0));
    }

    void readsCamerasAndLights() {
        const ColladaBuilder builder{.extraNodes =
                                         "<node id='View'><translate>0 -200 0</translate><instance_camera "
                                         "url='#lens'/></node><node id='Sun'><instance_light url='#sun'/></node>"};
        const std::vector<SceneObject> objects = unwrap(readScene(builder.build())).sceneObjects;
        QVERIFY(isNearPoint(objects.at(0).boneFromObject.translation, 0, 0, 2));
        RT_COMPARE_NEAR(objects.at(0).camera.value_or(CameraLens{}).verticalFieldOfView, std::numbers::pi / 3, 1e-5);
        const LightSource light = objects.at(1).light.value_or(LightSource{});
        QVERIFY(light.type == LightType::Directional && isNearPoint(light.intensity * light.color, 2, 1, 0));
    }

    void derivesAspectRatioFromBothFieldsOfView() {
        std::string text =
            ColladaBuilder{.extraNodes = "<node id='View'><instance_camera url='#lens'/></node>"}.build();
        text.insert(text.find("<yfov>"), "<xfov>90</xfov>");
        const CameraLens lens = unwrap(readScene(text)).sceneObjects.at(0).camera.value_or(CameraLens{});
        RT_COMPARE_NEAR(lens.verticalFieldOfView, std::numbers::pi / 3, 1e-5);
        RT_COMPARE_NEAR(lens.aspectRatio.value_or(0), std::numbers::sqrt3, 1e-5);
    }

    void readsDirectXByContent() {
        const Model model = unwrap(readScene(buildDirectXSample(), "sample.txt"));
        QCOMPARE(model.format, FileFormat::Other);
        QVERIFY(isNearPoint(sampleTipVertex(model, 0.5F), 1, 1, -1));
    }

    void skipsTextureOutsideModelDirectory() {
        const TemporaryDirectory directory;
        directory.writeFile("private/a.png", image::encodePng({1, 1, {9, 9, 9, 255}}));
        FileSource files;
        Diagnostics diagnostics;
        ReadContext context{files, diagnostics};
        const fs::path path = directory.writeFile("model/a.dae", ColladaBuilder{.texture = "../private/a.png"}.build());
        QVERIFY(unwrap(readAsModel(path, context)).textures.empty());
        QVERIFY(findByCode(diagnostics, "texture.outside-directory"));
    }

    /// Assimp instantiates the node recursively until the stack overflows.
    void survivesImporterCrash() {
        const ColladaBuilder builder{.extraNodes = "<node id='Loop'><instance_node url='#Loop'/></node>"};
        const Result<Model> model = readScene(builder.build());
        QVERIFY(!model && model.error().code == "assimp.malformed" && contains(model.error().message, "crashed"));
    }

    void cancelsRunningImport() {
        std::stop_source source;
        const JobControl job{source.get_token(), [&](double, std::string_view) { source.request_stop(); }};
        RT_COMPARE_TEXT(getErrorCode(readScene(ColladaBuilder().build(), "arm.dae", job)), "job.cancelled");
    }

    /// Each import starts a process, so the lengths are sampled.
    void rejectsTruncatedFiles() {
        const std::string collada = ColladaBuilder().build();
        for (size_t size = collada.size() - 1; size > 61; size -= 61) {
            RT_COMPARE_TEXT(getErrorCode(readScene(collada.substr(0, size))), "assimp.malformed");
        }
        const std::string directX = buildDirectXSample();
        for (const char* end : {"Frame Tip", "SkinWeights", "AnimationKey"}) {
            RT_COMPARE_TEXT(getErrorCode(readScene(directX.substr(0, directX.find(end)), "a.x")), "assimp.malformed");
        }
    }

    void returnsModelOrErrorWhenMutated() {
        std::mt19937 random(1);
        ColladaBuilder builder;
        builder.addAnimation("turn", "Arm.upper/rotationZ.ANGLE", "0 1", "0 90");
        for (int iteration = 0; iteration < 60; ++iteration) {
            std::string bytes = iteration % 2 == 0 ? builder.build() : buildDirectXSample();
            bytes[std::min(bytes.find_first_of("0123", random() % bytes.size()), bytes.size() - 1)] =
                "0479"[random() % 4];
            const Result<Model> model = readScene(bytes);
            QVERIFY(model || !model.error().message.empty());
        }
    }
};

RT_TEST_CLASS(AssimpReaderTest);

}  // namespace rigtailor::test

#include "AssimpReaderTest.moc"
