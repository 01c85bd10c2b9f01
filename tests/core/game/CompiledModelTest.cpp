#include "core/source/audit/SourceAudit.h"
#include "core/source/game/MdlForGame.h"
#include "tests/core/game/GameFixture.h"

namespace rigtailor::test {
namespace {

using namespace mdl;
using namespace source;

constexpr std::uint32_t autoplayDeltaFlags = 0x04 | 0x08 | 0x10;

void addCompiledSequence(MdlFile& file, MdlSequence sequence, std::vector<studio::StudioPose> frames) {
    sequence.animations = {static_cast<int>(file.animations.size())};
    file.animations.push_back(
        {sequence.name, sequence.isDelta(), static_cast<int>(file.model.clips.size()), frames[0]});
    file.model.clips.push_back({.name = sequence.name, .frames = std::move(frames)});
    file.sequences.push_back(std::move(sequence));
}

/// Returns an `MdlFile` with `bones`, the stock IK chains and no sequences.
MdlFile createMdl(const studio::StudioSkeleton& bones) {
    MdlFile file{.model = {.bones = bones}, .includedModels = {"models/f_anm.mdl"}};
    for (const StockChain& chain : stockChains) {
        const BoneIndex end = *studio::findBone(bones, chain.endBone);
        const BoneIndex middle = bones[end].parent;
        file.model.ikChains.push_back({.joints = {bones[middle].parent, middle, end}});
        file.kneeDirections.emplace_back(0.707, chain.name.ends_with("hand") ? 0.707 : -0.707, 0);
    }
    return file;
}

MdlFile createMdlWithTrick(const GameFixture& fixture) {
    MdlFile file = createMdl(fixture.model.rig.bones);
    addCompiledSequence(file, {.name = "shape", .flags = autoplayDeltaFlags}, {fixture.model.planned->layer.delta});
    return file;
}

GameModel loadCompiledModel(const MdlFile& file) {
    Diagnostics diagnostics;
    return unwrap(convertMdlToGameModel(file, "figure.mdl", {}, diagnostics));
}

Diagnostics auditCompiledModel(const MdlFile& file) {
    return auditModel(createMdlAuditInput(file, "figure.mdl"), {});
}

}  // namespace

class CompiledModelTest : public QObject {
    Q_OBJECT
private slots:
    void matchesQcSimulation() {
        const GameFixture fixture(createGroundedProject(0.6));
        const GameModel compiled = loadCompiledModel(createMdlWithTrick(fixture));
        QCOMPARE(std::ranges::count(compiled.rig.locks, true, &IkLock::isInherited), 2);
        const GameRig fromQc = buildGeneratedRig(fixture.model, {});
        const studio::StudioPose& frame = fixture.clips.crouch.frames[5];
        for (const char* bone : {"Head1", "L_Calf", "R_Foot", "L_Hand"}) {
            const Vector3d expected = fixture.getJoint(fromQc, frame, bone);
            QCOMPARE_LT((fixture.getJoint(compiled.rig, frame, bone) - expected).norm(), 1e-3);
        }
        const GameRig baseRig = removeTricks(compiled.rig);
        QCOMPARE_GT((fixture.getJoint(baseRig, frame, "L_Calf") - fixture.getJoint(fromQc, frame, "L_Calf")).norm(), 1);
    }

    void ignoresAnimatedAutoplaySequence() {
        const GameFixture fixture({});
        MdlFile file = createMdl(fixture.model.rig.bones);
        std::vector frames(3, studio::StudioPose(file.model.bones.size(), Isometry3d::Identity()));
        frames[1][getCoreBone(file.model.bones, "Spine2")].translation().x() = 0.3;
        addCompiledSequence(file, {.name = "breathe", .flags = autoplayDeltaFlags}, frames);
        const GameModel compiled = loadCompiledModel(file);
        QVERIFY(compiled.rig.tricks.empty());
        QVERIFY(std::ranges::any_of(compiled.otherAutoplaySequences,
                                    [](const auto& each) { return contains(each, "breathe"); }));
        QVERIFY(findByCode(auditCompiledModel(file), "trick.missing"));
    }

    void marksUnreadableTrickAsUnknown() {
        const GameFixture fixture({});
        MdlFile file = createMdlWithTrick(fixture);
        file.animations[0].clip = -1;
        QVERIFY(loadCompiledModel(file).trickError);
        QVERIFY(!findByCode(auditCompiledModel(file), "trick.missing"));
    }

    void matchesQcAudit() {
        const GameFixture fixture({});
        MdlFile file = createMdlWithTrick(fixture);
        const auto isTrickCode = [](const std::string& code) { return code.starts_with("trick."); };
        QVERIFY(std::ranges::none_of(auditCompiledModel(file), isTrickCode, &Diagnostic::code));
        QVERIFY(findByCode(auditCompiledModel(file), "ragdoll.missing"));

        file.model.bones[getCoreBone(file.model.bones, "L_Foot")].parentFromBone.translation().x() += 2;
        std::swap(file.model.ikChains[0], file.model.ikChains[2]);
        const Diagnostics diagnostics = auditCompiledModel(file);
        QCOMPARE(findByCode(diagnostics, "trick.stale")->severity, Severity::Error);
        QVERIFY(findByCode(diagnostics, "ik.chain-order"));
    }

    void skipsBodyAuditForArmsAndLibraries() {
        MdlFile file = createMdl(removeCoreBone(createBiped(), "Spine4"));
        QVERIFY(hasErrors(auditCompiledModel(file)));
        file.name = "weapons\\arms\\V_Arms_zoey.mdl";
        QCOMPARE(auditCompiledModel(file).size(), 1U);
        RT_COMPARE_TEXT(auditCompiledModel(file).front().code, "anims.first-person");
        file.hasBodyParts = false;
        QCOMPARE(auditCompiledModel(file).size(), 1U);
        RT_COMPARE_TEXT(auditCompiledModel(file).front().code, "anims.library");
    }

    void acceptsYUpSources() {
        studio::StudioSkeleton bones = createBiped();
        bones[0].parentFromBone.prerotate(Eigen::AngleAxisd(-std::numbers::pi / 2, Vector3d::UnitX()));
        const MdlFile file = createMdl(bones);
        QVERIFY(!findByCode(auditCompiledModel(file), "bones.not-upright"));
        const studio::StudioPose pose = computeUprightBindPose(bones, loadCompiledModel(file).rig.rootRotation);
        QCOMPARE_GT(computeModelFromBone(bones, pose, getCoreBone(bones, "Head1")).translation().z(), 50);
    }
};

RT_TEST_CLASS(CompiledModelTest);

}  // namespace rigtailor::test

#include "CompiledModelTest.moc"
