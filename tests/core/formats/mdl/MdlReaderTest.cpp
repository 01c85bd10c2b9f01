#include "core/assets/OpenReference.h"
#include "core/formats/mdl/PackedNumbers.h"
#include "core/formats/mdl/RecordReader.h"
#include "core/model/Invariants.h"
#include "core/source/ModelConversion.h"
#include "tests/core/formats/mdl/MdlBuilder.h"
#include "tests/support/Test.h"

#include <QtEndian>

#include <rapidcheck.h>

namespace rigtailor::test {

using namespace studio;

class MdlReaderTest : public QObject {
    Q_OBJECT
private slots:
    void readsBonesAndMetadata() {
        Diagnostics diagnostics;
        const mdl::MdlFile file = unwrap(MdlBuilder().readModel(diagnostics));
        QVERIFY(diagnostics.empty());
        RT_COMPARE_TEXT(file.model.bones.at(1).name, "knee");
        QCOMPARE(toModelSpace(file.model.bones)[1].translation(), Vector3d(16, 0, 40));
        QCOMPARE(file.includedModels, std::vector<std::string>{"models/f_anm.mdl"});
        QCOMPARE(file.model.ikChains.at(0).joints, (std::vector{0, 1}));
        QCOMPARE(file.kneeDirections.at(0), Vector3d(0, -1, 0));
        QCOMPARE(file.autoplayLocks.at(0).rotationWeight, 0.25);
        QCOMPARE(file.model.attachments.at(0).boneFromAttachment.translation(), Vector3d(3, 0, 0));
        QCOMPARE(file.hitboxes.at(0).boxInBone.max(), Vector3d(1, 2, 3));
        const mdl::MdlSequence& sequence = file.sequences.at(0);
        RT_COMPARE_TEXT(sequence.activity, "ACT_IDLE");
        QVERIFY(sequence.isAutoplay() && sequence.isDelta() && !sequence.isHidden());
        QCOMPARE(sequence.animations, std::vector{1});
    }

    void readsAnInfiniteInverseToleranceAsZero() {
        MdlBuilder builder;
        const int rule = builder.mdl.allocate(12);
        builder.mdl.set(builder.kneeRecord + 164, {2, rule - builder.kneeRecord});
        const int triggers = builder.mdl.addTable(rule, 4, 8, 2, 48);
        builder.mdl.set<float>(triggers, {2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1});
        builder.mdl.set<float>(triggers + 48, {INFINITY, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1});
        const vrd::HelperBone helper = unwrap(builder.readModel()).helperBones.at(0);
        QCOMPARE(helper.triggers.at(0).toleranceRadians, 0.5);
        QCOMPARE(helper.triggers.at(1).toleranceRadians, 0.0);
        builder.mdl.set<float>(triggers, {std::numeric_limits<float>::quiet_NaN()});
        QVERIFY(!builder.readModel());
    }

    void convertsJiggleBoneToSpring() {
        MdlBuilder builder;
        const int rule = builder.mdl.allocate(120);
        builder.mdl.set(builder.kneeRecord + 164, {5, rule - builder.kneeRecord});
        builder.mdl.set(rule, {0x11});
        builder.mdl.set<float>(rule + 4, {20, 0, 100, 4, 140, 8, 0, 0, 0.5F});
        const Model model = source::toModel(unwrap(builder.readModel()).model, FileFormat::Mdl);
        const SpringJoint& joint = model.springRig.springBones.at(0).joints.at(0);
        QCOMPARE(joint.bone, 1);
        QCOMPARE(joint.maxAngle, 0.5F);
        RT_COMPARE_NEAR(joint.stiffness, 120 * 20 * 0.0254 / 60, 1e-5);
        RT_COMPARE_NEAR(joint.drag, 0.1, 1e-6);
    }

    void usesReferenceSequenceOfAnimationLibrary() {
        MdlBuilder builder;
        const auto readInteger = [&](int offset) { return qFromLittleEndian<qint32>(&builder.mdl.bytes.at(offset)); };
        const int sequence = readInteger(192);
        builder.mdl.addName(sequence, 4, "Reference");
        builder.mdl.set(sequence + 12, {0});
        builder.mdl.set<std::int16_t>(sequence + readInteger(sequence + 60), {0});
        builder.vvd.bytes.clear();
        const auto readRootPosition = [&]() -> Vector3d {
            FileSource files;
            files.addOverlay("/sketch/leg.mdl", builder.mdl.bytes);
            Diagnostics diagnostics;
            ReadContext context{files, diagnostics};
            return unwrap(openReference("/sketch/leg.mdl", context)).skeleton.at(0).parentFromBone.translation();
        };
        QVERIFY(readRootPosition().isApprox(Vector3d(0, 0, 40)));
        // Without body parts, the root is the animation's (1, -2, 0.5) with studiomdl's 90 degree yaw removed.
        builder.mdl.set(232, {0});
        QVERIFY(readRootPosition().isApprox(Vector3d(-2, -1, 0.5)));
    }

    void readsMeshesInBothVtxLayouts() {
        for (const bool hasLongRecords : {false, true}) {
            const StudioModel model = unwrap(MdlBuilder(49, hasLongRecords).readModel()).model;
            const StudioMesh& mesh = model.meshes.at(0);
            const std::vector<Vector3f> corners{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}};
            const auto getPosition = [&](std::uint32_t index) { return mesh.positions[index]; };
            QVERIFY(std::ranges::equal(mesh.indices, corners, {}, getPosition));
            QCOMPARE(mesh.uvs[0].y(), 0.75F);
            QCOMPARE(mesh.getInfluences(0)[1].weight, 0.75F);
            RT_COMPARE_TEXT(model.materials.at(mesh.parts.at(0).material), "cloth");
            RT_COMPARE_TEXT(model.materialDirectories.at(0), "models\\leg\\");
            RT_COMPARE_TEXT(model.bodyGroups.at(0).submodels.at(0).name, "skirt");
            QVERIFY(model.bodyGroups[0].submodels.at(1).meshes.empty());
        }
    }

    void skinsVerticesOntoAnEditedBindPose() {
        MdlBuilder builder;
        builder.mdl.set(builder.kneeRecord + 32, {20.0F});
        QCOMPARE(unwrap(builder.readModel()).model.meshes.at(0).positions[0], Vector3f(3, 0, 0));
    }

    void decodesConstantAndKeyedTracks() {
        const StudioClip clip = unwrap(MdlBuilder(44).readModel()).model.clips.at(0);
        RT_COMPARE_TEXT(clip.name, "kick");
        QCOMPARE(clip.frames.at(3)[0].translation(), Vector3d(1, -2, 0.5));
        RT_COMPARE_NEAR(rotationToEuler(clip.frames[3][0].linear()).z(), std::numbers::pi / 3, 1e-6);
        const std::array kneeRadians{0.0, 0.5, 0.5, 1.0};
        for (size_t frame = 0; frame < kneeRadians.size(); ++frame) {
            RT_COMPARE_NEAR(rotationToEuler(clip.frames[frame][1].linear()).z(), kneeRadians[frame], 1e-9);
            QCOMPARE(clip.frames[frame][1].translation().x(), 16.0);
        }
    }

    void appliesDeltaToBindPose() {
        const mdl::MdlFile file = unwrap(MdlBuilder().readModel());
        QCOMPARE(file.animations.at(1).firstFrame.at(1).translation(), Vector3d(2, 0, 0));
        const StudioPose& pose = file.model.clips.at(1).frames.at(0);
        QVERIFY(pose[0].translation().isApprox(Vector3d(2, 0, 40)));
        QCOMPARE(pose[1].translation(), Vector3d(18, 0, 0));
        RT_COMPARE_NEAR(rotationToEuler(pose[1].linear()).x(), std::numbers::pi / 3, 1e-5);
        RT_COMPARE_TEXT(source::toModel(file.model, FileFormat::Mdl).clips[1].name, "a_longer (delta)");
    }

    void joinsSectionsFromBothFiles() {
        const StudioClip clip = unwrap(MdlBuilder().readModel()).model.clips.at(2);
        for (int frame = 0; frame < 5; ++frame) {
            QCOMPARE(clip.frames.at(frame)[1].translation().x(), 16.0 + frame);
        }
    }

    void decodesPerFrameClips() {
        for (const bool usesSmallestThree : {false, true}) {
            MdlBuilder builder(49);
            builder.storePerFrameClip(usesSmallestThree);
            const StudioClip clip = unwrap(builder.readModel()).model.clips.at(0);
            RT_COMPARE_TEXT(clip.name, "kick");
            for (int frame = 0; frame < 4; ++frame) {
                const StudioPose& pose = clip.frames.at(frame);
                QCOMPARE(pose[0].translation(), Vector3d(frame, 0, 40));
                QCOMPARE(pose[1].translation(), Vector3d(1, -2, 0.5));
                RT_COMPARE_NEAR(rotationToEuler(pose[0].linear()).z(), std::numbers::pi / 3, 1e-6);
                RT_COMPARE_NEAR(rotationToEuler(pose[1].linear()).z(), frame == 0 ? 0 : std::numbers::pi / 3, 1e-6);
            }
        }
    }

    void decodesSmallestThreeAtEveryIndex() {
        for (int first = 0; first < 4; ++first) {
            ByteBuilder packed;
            packed.set<std::uint16_t>(packed.allocate(6), {static_cast<std::uint16_t>(first / 2 << 15 | (16384 + 2896)),
                                                           static_cast<std::uint16_t>(first % 2 << 15 | (16384 - 5792)),
                                                           0x8000 | (16384 + 11584)});
            mdl::RecordReader data(packed.bytes, {});
            std::array components{0.125, -0.25, 0.5, -std::sqrt(43.0) / 8};
            std::ranges::rotate(components, components.end() - first);
            QVERIFY(mdl::readQuaternion48S(data, 0).isApprox(Eigen::Quaterniond(components.data()).toRotationMatrix()));
        }
    }

    void readsStereoAndMultiStageFlexes() {
        for (const bool hasWrinkles : {false, true}) {
            MdlBuilder builder;
            builder.addFlexes(hasWrinkles);
            const Mesh mesh = source::toModel(unwrap(builder.readModel()).model, FileFormat::Mdl).meshes.at(0);
            // Mesh vertices 1 and 2 correspond to file vertices 2 and 1.
            const std::vector<std::tuple<std::string, int, Vector3f>> expected{{"smileR", 2, {0, 1.498F, 0}},
                                                                               {"smileL", 2, {0, 0.502F, 0}},
                                                                               {"blink (1)", 1, {1, 0, 0}},
                                                                               {"blink (2)", 1, {2, 0, 0}}};
            QCOMPARE(mesh.morphs.size(), expected.size());
            for (size_t morph = 0; morph < expected.size(); ++morph) {
                const auto& [name, vertex, units] = expected[morph];
                QCOMPARE(mesh.morphs[morph].name, name);
                QVERIFY(mesh.morphs[morph].positionDeltas.at(vertex).isApprox(units * 0.0254F, 1e-3F));
                QVERIFY(mesh.morphs[morph].positionDeltas[3].isZero());
            }
            RT_COMPARE_NEAR(mesh.morphs[0].normalDeltas.at(2).x(), 0.375, 1e-3);
        }
    }

    void readsFlexesInFixedPoint() {
        MdlBuilder builder;
        builder.addFlexes(false);
        builder.mdl.set(152, {0x4000});
        QCOMPARE(unwrap(builder.readModel()).model.meshes.at(0).flexes.at(3).deltas.at(0).position, Vector3f(4, 0, 0));
    }

    void keepsMeshWithMalformedFlexes() {
        for (const int field : {0, 20, 28, 32}) {
            MdlBuilder builder;
            builder.mdl.set(builder.addFlexes(false) + field, {2'000'000'003});
            Diagnostics diagnostics;
            QVERIFY(unwrap(builder.readModel(diagnostics)).model.meshes.at(0).flexes.empty());
            QVERIFY(findByCode(diagnostics, "mdl.unread-flexes"));
        }
    }

    void reportsUnreadableClips() {
        MdlBuilder builder(49);
        builder.ani.bytes.clear();
        builder.mdl.set(builder.kickRecord + 12, {0x40});
        Diagnostics diagnostics;
        const mdl::MdlFile file = unwrap(builder.readModel(diagnostics));
        QCOMPARE(file.model.clips.size(), 1U);
        QCOMPARE(file.animations.at(0).clip, -1);
        QCOMPARE(file.animations.at(1).clip, 0);
        QVERIFY(contains(diagnostics.at(0).message, "(long)") && contains(diagnostics[0].message, "leg.ani"));
        QVERIFY(contains(diagnostics.at(1).message, "(kick)"));
    }

    void readsSkeletonWithoutMeshFiles() {
        MdlBuilder builder;
        builder.vtx.bytes.clear();
        Diagnostics diagnostics;
        QVERIFY(unwrap(builder.readModel(diagnostics)).model.meshes.empty());
        QVERIFY(findByCode(diagnostics, "mdl.missing-mesh-files"));
    }

    void rejectsUnsupportedVersions() {
        QVERIFY(contains(MdlBuilder(10).readModel().error().message, "GoldSrc"));
        RT_COMPARE_TEXT(getErrorCode(MdlBuilder(37).readModel()), "mdl.version");
        RT_COMPARE_TEXT(getErrorCode(MdlBuilder(53).readModel()), "mdl.version");
    }

    void rejectsInvalidCountsAndIndices() {
        const MdlBuilder valid;
        const std::vector<std::tuple<ByteBuilder MdlBuilder::*, int, int, const char*>> errorCases{
            {&MdlBuilder::mdl, 156, 2'000'000'000, "mdl.damaged"},
            {&MdlBuilder::mdl, 156, -1, "mdl.damaged"},
            {&MdlBuilder::mdl, valid.kneeRecord + 4, 1, "mdl.damaged"},
            {&MdlBuilder::mdl, valid.kneeRecord + 32, -1, "mdl.damaged"},
            {&MdlBuilder::vvd, valid.firstVertexRecord + 12, 0x020000C8, "mdl.damaged"},
            {&MdlBuilder::vtx, valid.firstVtxIndex, 3, "mdl.damaged"},
            {&MdlBuilder::vvd, 8, 99, "mdl.mismatched-files"},
            {&MdlBuilder::vtx, 16, 99, "mdl.mismatched-files"},
            {&MdlBuilder::vtx, 28, 0, "mdl.mismatched-files"}};
        for (const auto& [file, offset, value, code] : errorCases) {
            MdlBuilder builder;
            (builder.*file).set(offset, {value});
            RT_COMPARE_TEXT(getErrorCode(builder.readModel()), code);
        }
    }

    void rejectsEveryTruncation() {
        for (const auto file : {&MdlBuilder::mdl, &MdlBuilder::vvd, &MdlBuilder::vtx, &MdlBuilder::ani}) {
            MdlBuilder builder;
            for (std::string& bytes = (builder.*file).bytes; bytes.size() > 1;) {
                bytes.pop_back();
                // A truncated ANI file drops only the clips that it stores.
                QVERIFY(file == &MdlBuilder::ani ? unwrap(builder.readModel()).model.clips.size() == 2
                                                 : !builder.readModel());
            }
        }
    }

    void readsNonFiniteKneeDirectionAsZero() {
        MdlBuilder builder;
        mdl::RecordReader reader(builder.mdl.bytes, {});
        const auto firstLink = static_cast<int>(reader.resolveOffset(reader.resolveOffset(0, 288), 12));
        builder.mdl.set<float>(firstLink + 4, {NAN, NAN, NAN});
        QVERIFY(unwrap(builder.readModel()).kneeDirections.at(0).isZero());
    }

    void readsSkinsFlexRulesAndEyeballs() {
        MdlBuilder builder;
        builder.addFlexes(false);
        ByteBuilder& file = builder.mdl;
        file.set<std::int16_t>(file.addTable(0, 224, 228, 2, 2), {1, 0});
        const int controller = file.addTable(0, 268, 272, 1, 20);
        file.addName(controller, 4, "close");
        file.set<float>(controller + 12, {0, 2});
        const int rule = file.addTable(0, 276, 280, 1, 12);
        file.set(rule, {2});
        file.set(file.addTable(rule, 4, 8, 1, 8), {2, 0});
        const int eyeball = file.addTable(builder.meshRecord - 2 * 148, 100, 104, 1, 172);
        file.set<float>(eyeball + 60, {0.5});
        file.set(builder.meshRecord + 24, {1, 0});

        FileSource files = builder.createFiles();
        Diagnostics diagnostics;
        ReadContext context{files, diagnostics};
        const mdl::ModelAppearance appearance = unwrap(mdl::readMdlAppearance("/sketch/leg.mdl", 0, context));
        QCOMPARE(appearance.skins.at(0).at(1), 1);
        QCOMPARE(appearance.skins.at(1).at(1), 0);
        QCOMPARE(mdl::evaluateFlexRules(appearance.flexRules, {{"close", 5}}).at(2), 2.0);
        QCOMPARE(appearance.flexStages.at(0).size(), appearance.model.meshes.at(0).flexes.size());
        QCOMPARE(appearance.eyeballs.at(0).material, 1);
        QCOMPARE(appearance.eyeballs.at(0).irisSize, 2.0);
    }

    void returnsValidModelOrErrorWhenFuzzed() {
        QVERIFY(rc::check([] {
            for (int trial = 0; trial < 30; ++trial) {
                MdlBuilder builder(49, trial % 2 == 0);
                builder.addFlexes(trial % 4 < 2);
                if (trial % 5 < 2) {
                    builder.storePerFrameClip(trial % 5 == 0);
                }
                const std::array siblings{&builder.vvd, &builder.vtx, &builder.ani};
                for (ByteBuilder* file : {&builder.mdl, &builder.mdl, &builder.mdl, siblings[trial % 3]}) {
                    const size_t offset = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, file->bytes.size()));
                    file->bytes[offset] = *rc::gen::resize(100, rc::gen::arbitrary<char>());
                }
                FileSource files = builder.createFiles();
                Diagnostics diagnostics;
                ReadContext context{files, diagnostics};
                if (const auto appearance = mdl::readMdlAppearance("/sketch/leg.mdl", trial % 2, context)) {
                    RC_ASSERT(appearance->flexStages.size() == appearance->model.meshes.size());
                }
                if (const Result<mdl::MdlFile> file = builder.readModel()) {
                    RC_ASSERT(getErrorCode(checkInvariants(source::toModel(file->model, FileFormat::Mdl), {})) == "ok");
                }
            }
        }));
    }
};

RT_TEST_CLASS(MdlReaderTest);

}  // namespace rigtailor::test

#include "MdlReaderTest.moc"
