#include "core/animation/Sampling.h"
#include "core/assets/FormatTable.h"
#include "core/formats/image/Image.h"
#include "core/formats/mmd/MmdPoseSolver.h"
#include "tests/core/formats/mmd/MmdBuilder.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

struct MmdImport {
    Diagnostics diagnostics;
    std::uint8_t textureAlpha = 255;

    /// Reads `bytes`, with the model `skeleton` as the skeleton file unless it is empty.
    Result<Model> readFile(const std::string& bytes, const std::string& skeleton = {},
                           const char* name = "figure.pmx") {
        FileSource files;
        files.addOverlay("/mmd/skin.png", image::encodePng({1, 1, {9, 9, 9, textureAlpha}}));
        files.addOverlay("/mmd/skin.spa", image::encodePng({1, 1, {1, 1, 1, 255}}));
        files.addOverlay("/mmd/skeleton.pmx", skeleton);
        files.addOverlay(fs::path("/mmd") / name, bytes);
        ReadContext context{files, diagnostics, {}, skeleton.empty() ? "" : "/mmd/skeleton.pmx"};
        return readAsModel(fs::path("/mmd") / name, context);
    }
};

std::array<std::string, 2> buildBothFormats(const MmdBuilder& builder = {}) {
    return {builder.buildPmx(), builder.buildPmd()};
}

Model readMotion(const VmdBuilder& motion, const std::string& skeleton = MmdBuilder().buildPmx()) {
    return unwrap(MmdImport().readFile(motion.build(), skeleton, "step.vmd"));
}

Affine3f sampleBone(const Model& model, std::string_view name, float frame) {
    const Pose pose = animation::samplePose(model.skeleton, model.clips.at(0), frame / 30);
    return toModelSpace(model.skeleton, pose).at(model.skeleton.find(name).value_or(noBone));
}

/// Whether `actual`, in meters, is at the point (`x`, `y`, `z`) of the file's space.
bool isAtMmdPoint(const Vector3f& actual, float x, float y, float z, float tolerance = 1e-4F) {
    return (actual - 0.08F * Vector3f(x, y, -z)).norm() < tolerance;
}

int generateInRange(int begin, int end) {
    return *rc::gen::resize(100, rc::gen::inRange(begin, end));
}

VmdBuilder createSampleMotion() {
    return {{{"センター", 0}, {"センター", 6, {0, -2, 0}}}, {{"あ", 3, 1}}, {{"左足ＩＫ", 0, 1}}, 1};
}

}  // namespace

class MmdReaderTest : public QObject {
    Q_OBJECT
private slots:
    void convertsUnitsHandednessAndWeights() {
        for (const std::string& bytes : buildBothFormats()) {
            const Model model = unwrap(MmdImport().readFile(bytes));
            RT_COMPARE_TEXT(model.metadata.title + model.metadata.comment, "人形説明");
            RT_COMPARE_TEXT(model.skeleton.bones.at(6).name, "髪１");
            QVERIFY(isAtMmdPoint(toModelSpace(model.skeleton, model.skeleton.bindPose).at(7).translation(), 0, 12, 2));
            const Mesh& mesh = model.meshes.at(0);
            const auto getCorner = [&](size_t corner) { return mesh.positions.at(mesh.indices.at(corner)); };
            QVERIFY(isAtMmdPoint(mesh.positions.at(0), 1, 5, -1));
            QVERIFY((getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)).z() > 0);
            QCOMPARE(mesh.normals.at(0), Vector3f(0, 0, 1));
            QCOMPARE(mesh.uvs.at(0), Vector2f(0.25F, 0.5F));
            QCOMPARE(mesh.skin.weights, (std::vector{0.75F, 0.25F, 0.75F, 0.25F, 0.75F, 0.25F}));
            RT_COMPARE_TEXT(mesh.morphs.back().name, "あ");
            QVERIFY(isAtMmdPoint(mesh.morphs.back().positionDeltas.at(0), 0, 0, 1));
        }
    }

    void readsEveryPmxLayout() {
        QVERIFY(rc::check([] {
            const MmdBuilder builder{*rc::gen::element(2.0F, 2.1F), *rc::gen::arbitrary<bool>(),
                                     *rc::gen::element(1, 2, 4), generateInRange(0, 5)};
            const Model model = unwrap(MmdImport().readFile(builder.buildPmx()));
            const Mesh& mesh = model.meshes.at(0);
            RC_ASSERT(std::ssize(mesh.attributes) == builder.extraUvCount);
            for (const VertexAttribute& attribute : mesh.attributes) {
                RC_ASSERT(attribute.values.at(1) == 0.75F);
            }
            RC_ASSERT(mesh.morphs.at(0).name == "にっこり");
            RC_ASSERT(isAtMmdPoint(mesh.morphs.at(0).positionDeltas.at(0), 0, 0, 0.5F));
            RC_ASSERT(model.unreadFeatures.at("bone morph") == 1U);
            RC_ASSERT(model.unreadFeatures.at("SDEF deformation") == 1U);
        }));
    }

    void readsToonMaterialAndTextureAlpha() {
        for (const std::string& bytes : buildBothFormats()) {
            MmdImport import;
            const Material material = unwrap(import.readFile(bytes)).materials.at(0);
            const ToonShading toon = material.toon.value_or(ToonShading{});
            QVERIFY(import.diagnostics.empty());
            QVERIFY(material.texture == 0 && material.alphaMode == AlphaMode::Opaque);
            QVERIFY(toon.sphereTexture.texture >= 0 && toon.sphereBlend == SphereBlend::Add && toon.outlineWidth > 0);
            RT_COMPARE_NEAR(toon.shadeColor.x(), 0.61, 0.005);
            QCOMPARE(unwrap(MmdImport{{}, 0}.readFile(bytes)).materials.at(0).alphaMode, AlphaMode::Mask);
            QCOMPARE(unwrap(MmdImport{{}, 128}.readFile(bytes)).materials.at(0).alphaMode, AlphaMode::Blend);
        }
    }

    void skipsTextureOutsideModelDirectory() {
        const TemporaryDirectory directory;
        directory.writeFile("private/a.png", image::encodePng({1, 1, {9, 9, 9, 255}}));
        FileSource files;
        Diagnostics diagnostics;
        ReadContext context{files, diagnostics};
        const fs::path path =
            directory.writeFile("model/a.pmx", MmdBuilder{.texture = "..\\private\\a.png"}.buildPmx());
        QVERIFY(unwrap(readAsModel(path, context)).textures.empty());
        QVERIFY(findByCode(diagnostics, "texture.outside-directory"));
    }

    void convertsRigidBodiesToSprings() {
        for (const std::string& bytes : buildBothFormats()) {
            const SpringRig rig = unwrap(MmdImport().readFile(bytes)).springRig;
            QCOMPARE(rig.springBones.size(), 1U);
            const auto& joints = rig.springBones[0].joints;
            QVERIFY(joints.size() == 2 && joints[0].bone == 6 && joints[1].bone == 7);
            QCOMPARE(joints[1].maxAngle, 0.5F);
            QVERIFY(isAtMmdPoint(joints[1].tipInBone.value_or(Vector3f::Zero()), 0, -2, 0));
            QCOMPARE(rig.springBones[0].colliderGroups, std::vector{0});
            QVERIFY(isAtMmdPoint(rig.colliders.at(0).centerInBone, 0, -2, 0));
            RT_COMPARE_NEAR(rig.colliders.at(0).radius, 0.04, 1e-6);
        }
    }

    void rejectsParentCycleAndUnknownVersion() {
        for (const std::string& bytes : buildBothFormats({.rootParent = 2})) {
            RT_COMPARE_TEXT(getErrorCode(MmdImport().readFile(bytes)), "mmd.malformed");
        }
        RT_COMPARE_TEXT(getErrorCode(MmdImport().readFile(MmdBuilder{.version = 3}.buildPmx())), "mmd.version");
    }

    void samplesBezierCurvesAndMorphs() {
        const float half = std::sqrt(0.5F);
        const Model model = readMotion({{{"髪１", 10, {0, 0, 4}, {half, 0, 0, half}, {127, 0, 127, 0}}, {"髪１", 0}},
                                        {{"あ", 0, 0}, {"あ", 20, 1}}});
        // On this curve, y = t^3 and x = 1 - (1 - t)^3.
        const float fraction = std::pow(1 - std::cbrt(0.2F), 3.0F);
        QVERIFY(isAtMmdPoint(sampleBone(model, "髪１", 8).translation(), 0, 14, 2 + 4 * fraction));
        QVERIFY(isAtMmdPoint(sampleBone(model, "髪２", 10).translation(), 0, 14, 4));
        RT_COMPARE_NEAR(animation::sampleTrack(model.clips[0].morphs.at(0).weight, 5.0F / 30), 0.25, 1e-6);
        RT_COMPARE_NEAR(model.clips[0].duration, 20.0 / 30, 1e-6);
    }

    void keepsAnkleOnIkGoal() {
        QVERIFY(rc::check([] {
            const auto generateOffset = [](int begin, int end) {
                return static_cast<float>(generateInRange(begin, end)) / 10;
            };
            const std::array goal{generateOffset(-20, 20), generateOffset(0, 30), generateOffset(-30, 30)};
            const Model model = readMotion({{{"センター", 0, {0, -2, 0}}, {"左足ＩＫ", 0, goal}}},
                                           buildBothFormats().at(generateInRange(0, 2)));
            RC_ASSERT(isAtMmdPoint(sampleBone(model, "左足首", 0).translation(), 1 + goal[0], 1 + goal[1], goal[2]));
            RC_ASSERT(sampleBone(model, "左足D", 0).isApprox(sampleBone(model, "左足", 0), 1e-4F));
            RC_ASSERT((sampleBone(model, "左足", 0).inverse() * sampleBone(model, "左足首", 0)).translation().z() < 0);
        }));
    }

    void appliesIkSwitchKeys() {
        const Model model = readMotion(
            {{{"センター", 0, {0, -2, 0}}, {"センター", 9, {0, -2, 0}}}, {}, {{"左足ＩＫ", 0, 1}, {"左足ＩＫ", 5, 0}}});
        QVERIFY(isAtMmdPoint(sampleBone(model, "左足首", 4).translation(), 1, 1, 0));
        QVERIFY(isAtMmdPoint(sampleBone(model, "左足首", 5).translation(), 1, -1, 0));
    }

    void solvesLongChainWithinLimits() {
        std::vector<mmd::MmdBone> bones;
        bones.reserve(5);
        for (int index = 0; index < 4; ++index) {
            bones.push_back({.position = Vector3f(0, -0.1F * static_cast<float>(index), 0), .parent = index - 1});
        }
        const AlignedBox3f range(Vector3f::Constant(-0.2F), Vector3f::Constant(0.2F));
        bones.push_back({.position = {0.1F, -0.2F, 0.1F}, .iks = {{3, 100, 1, {{2}, {1}, {0, range}}}}});
        std::vector<mmd::MmdMotion> motions(bones.size());
        unwrap(mmd::MmdPoseSolver(bones).solve(motions, {}));
        const Vector3f segment(0, -0.1F, 0);
        const Vector3f tip =
            motions[0].rotation * (segment + motions[1].rotation * (segment + motions[2].rotation * segment));
        QVERIFY((tip - bones[4].position).norm() < 1e-3F);
        QVERIFY(Eigen::AngleAxisf(motions[0].rotation).angle() < 0.37F);
    }

    void reportsSkippedAndUnusableMotions() {
        const std::string skeleton = MmdBuilder().buildPmx();
        const auto getCode = [](const VmdBuilder& motion, const std::string& model) {
            return getErrorCode(MmdImport().readFile(motion.build(), model, "step.vmd"));
        };
        RT_COMPARE_TEXT(getCode(createSampleMotion(), ""), "vmd.needs-skeleton");
        RT_COMPARE_TEXT(getCode(createSampleMotion(), "glTF"), "vmd.needs-skeleton");
        RT_COMPARE_TEXT(getCode({.cameraKeyCount = 2}, skeleton), "vmd.no-motion");
        RT_COMPARE_TEXT(getCode({{{"尻尾", 0}}}, skeleton), "vmd.no-matching-tracks");
        RT_COMPARE_TEXT(getCode({{{"センター", 1 << 30}}}, skeleton), "input.limit");
        const Model model = readMotion({{{"センター", 0}, {"尻尾", 0, {1, 0, 0}}, {"耳", 0}}, {}, {}, 2});
        QCOMPARE(model.unreadFeatures.at("bone track"), 1U);
        QCOMPARE(model.unreadFeatures.at("camera key"), 2U);
    }

    /// A file may end before an optional section: PMD has three, and VMD has five.
    void rejectsEveryTruncation() {
        const std::string pmx = MmdBuilder().buildPmx();
        for (const auto& [bytes, sectionCount] :
             {std::pair(pmx, 0), {MmdBuilder().buildPmd(), 3}, {createSampleMotion().build(), 5}}) {
            int acceptedCount = 0;
            for (size_t size = 0; size < bytes.size(); ++size) {
                acceptedCount += MmdImport().readFile(bytes.substr(0, size), pmx) ? 1 : 0;
            }
            QCOMPARE(acceptedCount, sectionCount);
        }
    }

    void returnsModelOrErrorWhenMutated() {
        QVERIFY(rc::check([] {
            std::array files{MmdBuilder().buildPmx(), MmdBuilder().buildPmd(), createSampleMotion().build()};
            for (std::string& bytes : files) {
                bytes[generateInRange(0, static_cast<int>(bytes.size()))] = static_cast<char>(generateInRange(0, 256));
            }
            for (const std::string& bytes : files) {
                const Result<Model> model = MmdImport().readFile(bytes, files.at(generateInRange(0, 2)));
                if (!model) {
                    RC_ASSERT(!model.error().message.empty());
                }
            }
        }));
    }

    void namesApplicationOfNativeFile() {
        for (const auto& [name, application] : {std::pair("a.blend", "Blender"),
                                                {"a.unitypackage", "Unity"},
                                                {"a.max", "3ds Max"},
                                                {"a.mb", "Maya"},
                                                {"a.MA", "Maya"}}) {
            const Result<Model> model = MmdImport().readFile(std::string("x\0x\0", 4), {}, name);
            QVERIFY(!model && contains(model.error().message, application));
        }
    }
};

RT_TEST_CLASS(MmdReaderTest);

}  // namespace rigtailor::test

#include "MmdReaderTest.moc"
