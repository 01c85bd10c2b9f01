#include "core/base/Paths.h"
#include "core/commands/CommandRun.h"
#include "core/formats/studio/ByteReader.h"
#include "core/source/game/GameAssembly.h"
#include "core/source/game/JigglePlayback.h"
#include "tests/core/game/GameFixture.h"
#include "tests/support_source/StockGame.h"

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

namespace rigtailor::test {

class SequenceTest : public QObject {
    Q_OBJECT

    struct SceneFixture : GameFixture {
        explicit SceneFixture(const QcProject& project = {},
                              const AnimationLibraryBuilder& library = createStockLibrary())
            : GameFixture(project), game(writeStockGame(directory, library)) {
            FileSource files;
            ReadContext context{files, diagnostics};
            scene =
                unwrap(operations::openGameScene(model, qc, unwrap(source::resolveGame(formatPath(game))), context));
        }

        source::Motion findMotion(std::string_view name, const source::PoseParameters& parameters = {}) const {
            return {nullptr, scene.player.value().set().findSequence(name).value(), parameters};
        }

        source::SequencePose playSequence(std::string_view name, const source::PoseParameters& parameters = {}) const {
            return unwrap(scene.computePose(scene.model.rig, findMotion(name, parameters), 0));
        }

        Json runCommand(const char* command, Json arguments) const {
            operations::Session session;
            arguments["paths"] = formatPath(qc);
            arguments["game"] = formatPath(game);
            return Json::parse(commands::runCommand(session, {command, arguments.dump()}).replyJson);
        }

        fs::path game;
        source::GameScene scene;
    };

private slots:
    void interpolatesBlendAndTakesFramesOfDominantCell() {
        const SceneFixture fixture;
        const double standing = fixture.playSequence("idle_all_01").pose[0].translation().z();
        RT_COMPARE_NEAR(fixture.playSequence("WALK_ALL").pose[0].translation().z(), standing + 2, 1e-4);
        RT_COMPARE_NEAR(fixture.playSequence("walk_all", {{"move_x", -0.5}}).pose[0].translation().z(), standing - 1,
                        1e-4);
        RT_COMPARE_NEAR(fixture.playSequence("walk_all", {{"move_x", -7}}).pose[0].translation().z(), standing - 2,
                        1e-4);
        QCOMPARE(fixture.scene.getTiming(fixture.findMotion("walk_all")).frameCount, 3);
        QCOMPARE(fixture.scene.getTiming(fixture.findMotion("walk_all", {{"move_x", -0.1}})).frameCount, 5);
    }

    void appliesAutoLayerThroughItsWeightList() {
        const SceneFixture fixture;
        const auto measureOffset = [&](std::string_view sequence, std::string_view bone) {
            const BoneIndex index = getCoreBone(fixture.model.rig.bones, bone);
            return fixture.playSequence(sequence, {{"aim_yaw", 0.5}}).pose[index].translation().x() -
                   fixture.playSequence("idle_all_01").pose[index].translation().x();
        };
        RT_COMPARE_NEAR(measureOffset("idle_ar2", "Head1"), 0.5, 1e-4);
        RT_COMPARE_NEAR(measureOffset("idle_ar2", "Neck1"), 0, 1e-4);
        RT_COMPARE_NEAR(measureOffset("aim", "Head1"), 0.5, 1e-4);
    }

    void rampsLayerAndRunsRealTimeLayerAcrossLoops() {
        AnimationLibraryBuilder library = createStockLibrary();
        library.sequences[3].layerRamp = {0, 1, 1, 2};
        const BoneIndex head = getCoreBone(createBiped(), "Head1");
        const auto measureOffset = [&](double frame, double startSeconds) {
            const SceneFixture fixture({}, library);
            source::Motion motion = fixture.findMotion("idle_ar2", {{"aim_yaw", 1}});
            motion.startSeconds = startSeconds;
            return unwrap(fixture.scene.computePose(fixture.model.rig, motion, frame)).pose[head].translation().x() -
                   fixture.playSequence("idle_all_01").pose[head].translation().x();
        };
        RT_COMPARE_NEAR(measureOffset(0.25, 0), 0.25, 1e-4);

        // The layer moves the head from -1 to 1 in one thirtieth of a second.
        library = createStockLibrary();
        AnimationLibraryBuilder::Sequence& layer = library.sequences[2];
        layer.cells = {{{layer.cells[0].frames[0], layer.cells[1].frames[0]}}};
        layer.flags |= 0x100;
        RT_COMPARE_NEAR(measureOffset(0, 2.75 / 30), 0.5, 1e-4);
    }

    void keepsFootInPlaceUnderSequenceLock() {
        AnimationLibraryBuilder library = createStockLibrary();
        library.sequences[2].locksLeftFoot = true;
        library.sequences[2].cells[1].frames[0][0].translation().z() = -3;
        const SceneFixture fixture({}, library);
        const studio::StudioSkeleton& bones = fixture.model.rig.bones;
        const auto measureDrop = [&](std::string_view bone) {
            const auto getHeight = [&](double yaw) {
                return source::computeModelFromBone(bones, fixture.playSequence("idle_ar2", {{"aim_yaw", yaw}}).pose,
                                                    getCoreBone(bones, bone))
                    .translation()
                    .z();
            };
            return getHeight(-1) - getHeight(1);
        };
        RT_COMPARE_NEAR(measureDrop("L_Foot"), 0, 0.05);
        RT_COMPARE_NEAR(measureDrop("R_Foot"), 3, 0.05);
    }

    void confirmsTrickOnlyForKnownMatchingAnimations() {
        const auto isConfirmed = [](const QcProject& project, const AnimationLibraryBuilder& library) {
            const SceneFixture fixture(project, library);
            fixture.runCommand("proportions.generate", {{"patch", true}, {"force", true}});
            return fixture.runCommand("model.check", Json::object()).at("trick_correct").get<bool>();
        };
        AnimationLibraryBuilder library = createStockLibrary();
        QVERIFY(isConfirmed({}, library));
        QVERIFY(!isConfirmed({.includedModel = "custom.mdl"}, library));
        library.sequences[0].cells[0].frames[0][getCoreBone(library.bones, "L_Calf")].translation() *= 1.2;
        QVERIFY(!isConfirmed({}, library));
    }

    void movesHandToGripOrReportsMiss() {
        const SceneFixture fixture;
        const studio::StudioSkeleton& bones = fixture.model.rig.bones;
        const source::SequencePose posed = fixture.playSequence("idle_ar2");
        const Vector3d hand =
            source::computeModelFromBone(bones, posed.pose, getCoreBone(bones, "L_Hand")).translation();
        RT_COMPARE_NEAR((hand - posed.pose[0] * Vector3d(8, 10, 8)).norm(), 0, 1e-3);
        RT_COMPARE_NEAR(posed.gripError.value(), 0, 1e-3);
        QCOMPARE_GT(SceneFixture({}, createStockLibrary({8, 10, 60})).playSequence("idle_ar2").gripError.value(), 20);
        QVERIFY(!SceneFixture({.chains = ""}).playSequence("idle_ar2").gripError);
    }

    void rejectsCyclicLayersAndVisitsCyclicIncludeOnce() {
        AnimationLibraryBuilder library = createStockLibrary();
        library.sequences[2].layer = 2;
        library.includedModel = "models/f_anm.mdl";
        const SceneFixture fixture({}, library);
        QCOMPARE(fixture.scene.player->set().libraries.size(), 1U);
        RT_COMPARE_TEXT(getErrorCode(fixture.scene.computePose(fixture.model.rig, fixture.findMotion("aim"), 0)),
                        "input.limit");
    }

    void hidesIncludedSequenceThatQcDefines() {
        const SceneFixture fixture({.sequences = "$sequence Walk_All idle.smd\n$declaresequence idle_ar2\n"});
        QVERIFY(!fixture.scene.player->set().findSequence("walk_all"));
        QVERIFY(fixture.scene.player->set().findSequence("idle_ar2"));
    }

    void warnsOfMissingIncludeAndOtherSkeleton() {
        const SceneFixture missing({.includedModel = "m_anm.mdl"});
        QVERIFY(!missing.scene.player);
        QVERIFY(contains(missing.runCommand("model.check", Json::object()).dump(), "game.missing-include"));
        QVERIFY(findByCode(SceneFixture().diagnostics, "game.other-skeleton") == nullptr);

        AnimationLibraryBuilder library = createStockLibrary();
        library.sequences[0].cells[0].frames[0][getCoreBone(library.bones, "L_Calf")].translation() *= 1.2;
        QVERIFY(findByCode(SceneFixture({}, library).diagnostics, "game.other-skeleton") != nullptr);
    }

    void simulatesAndListsOnCommandLine() {
        const SceneFixture fixture;
        const Json reply = fixture.runCommand("game.simulate", {{"hold_type", "ar2"}, {"list", true}});
        RT_COMPARE_TEXT(reply.at("clip").get<std::string>(), "idle_ar2");
        QVERIFY(reply.at("weapon").get<std::string>().ends_with("w_irifle.mdl"));
        QCOMPARE(reply.at("contents").at("sequences").size(), 1U);
        const Json& gaps = reply.at("floor_gaps");
        RT_COMPARE_NEAR(gaps["walking"]["min"].get<double>() - gaps["standing"]["min"].get<double>(), 2, 0.01);
        for (const auto& [assignment, code] :
             {std::pair("move_q=1", "simulate.unknown-name"), {"move_x=fast", "command.bad-argument"}}) {
            QVERIFY(contains(fixture.runCommand("game.simulate", {{"pose_parameters", {assignment}}}).dump(), code));
        }
    }

    void mergesArmsOntoViewModel() {
        const auto arms = source::loadStockSkeleton(*source::findStockSet(source::firstPersonArmsId));
        const SceneFixture fixture({.bones = arms, .chains = "", .includedModel = "weapons/c_arms_animations.mdl"});
        RT_COMPARE_NEAR((fixture.playSequence("idle01").pose[0].translation() - Vector3d(10, 0, -5)).norm(), 0, 1e-4);
        const Json reply =
            fixture.runCommand("game.simulate", {{"out", formatPath(fixture.directory.getPath("arms.glb"))}});
        QVERIFY(contains(fixture.runCommand("game.simulate", {{"hold_type", "rpg"}}).dump(), "game.missing-weapon"));
        QVERIFY(reply.at("first_person").get<bool>());
        QVERIFY(reply.at("hand_reach").at("left").is_null());
    }

    void measuresKneeBendOfLocks() {
        const GameFixture fixture(createGroundedProject(1));
        const auto measureBend = [&](double lockWeight) {
            const source::GameRig rig =
                source::buildGeneratedRig(fixture.model, {-3, source::LockWeights{lockWeight, 0.1}});
            return source::measureRig(rig, fixture.model.reference.skeleton, fixture.clips).kneeBend.value();
        };
        QCOMPARE_GT(measureBend(1), 15);
        QCOMPARE_LT(measureBend(0), 1);
    }

    void continuesJiggleAcrossFramesAndRestartsAfterSeek() {
        const SceneFixture fixture({.sequences = "$jigglebone Hair { is_flexible { tip_mass 300 } }\n"});
        const source::GameRig& rig = fixture.scene.model.rig;
        const BoneIndex hair = studio::findBone(rig.bones, "Hair").value();
        source::JigglePlayback playback(fixture.model.jiggleRules);
        const auto advanceTo = [&](int frame) {
            return unwrap(playback.advanceTo(fixture.scene, rig, {&fixture.clips.walk}, frame)).pose[hair];
        };
        const Isometry3d first = advanceTo(0);
        QVERIFY(!first.isApprox(rig.bones[hair].parentFromBone, 1e-3));
        QVERIFY(advanceTo(0).isApprox(first, 1e-6));
        QVERIFY(!advanceTo(1).isApprox(first, 1e-6));
        QVERIFY(advanceTo(0).isApprox(first, 1e-6));
    }

    void playsOrRejectsCorruptedLibrary() {
        AnimationLibraryBuilder library = createStockLibrary();
        const std::string original = library.serialize();
        const source::GameRig rig = source::createBaseRig(library.bones, library.bones, Matrix3d::Identity());
        // The header and the animation and sequence tables, which follow the bones.
        const auto tables = static_cast<size_t>(studio::ByteReader(original).readValue<int>(184));
        const auto leftArm = source::findChainByEndBone(rig.bones, getCoreBone(rig.bones, "L_Hand"), {0.707, 0.707, 0});
        size_t playedCount = 0;
        QVERIFY(rc::check([&] {
            std::string bytes = original;
            for (int change = 0; change < 6; ++change) {
                const size_t offset = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, 1700));
                bytes[offset < 200 ? 150 + offset : tables + offset - 200] =
                    *rc::gen::resize(100, rc::gen::arbitrary<char>());
            }
            FileSource files;
            files.addOverlay("/library/a.mdl", bytes);
            auto set = std::make_shared<source::SequenceSet>();
            if (auto read = mdl::readMdlLibrary("/library/a.mdl", files)) {
                set->addLibrary(*std::move(read));
            }
            const source::SequencePlayer player(set, rig.bones, {std::nullopt, leftArm});
            for (size_t sequence = 0; sequence < set->entries.size(); ++sequence) {
                const auto posed = player.computePose(rig, sequence, 1, {{"aim_yaw", 0.3}});
                const auto isFinite = [](const Isometry3d& transform) { return transform.matrix().allFinite(); };
                if (posed) {
                    RC_ASSERT(std::ranges::all_of(posed->pose, isFinite));
                    ++playedCount;
                }
            }
        }));
        QCOMPARE_GT(playedCount, 0U);
    }
};

RT_TEST_CLASS(SequenceTest);

}  // namespace rigtailor::test

#include "SequenceTest.moc"
