#include "core/base/Text.h"
#include "core/source/audit/SourceAudit.h"
#include "core/source/compiler/QcModel.h"
#include "core/source/repair/Repairs.h"
#include "core/source/repair/TunedTrick.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {
namespace {

using namespace source;
using namespace studio;

std::string joinCodes(const Diagnostics& diagnostics) {
    return joinText(diagnostics | std::views::transform(&Diagnostic::code), " ");
}

std::string getAuditCodes(const TemporaryDirectory& directory) {
    FileSource files;
    return joinCodes(unwrap(auditQc(directory.getPath("model.qc"), std::nullopt, files, {})).diagnostics);
}

RepairPlan runRepair(const TemporaryDirectory& directory, std::string_view codeFilter = {}) {
    RepairPlan plan = unwrap(planRepairs(directory.getPath("model.qc"), {}, codeFilter, {}));
    unwrap(commitFiles(plan.files));
    return plan;
}

void editQc(const TemporaryDirectory& directory, const std::string& from, const std::string& to) {
    std::string text = directory.readFile("model.qc");
    directory.writeFile("model.qc", text.replace(text.rfind(from), from.size(), to));
}

StudioModel compileModel(const TemporaryDirectory& directory) {
    FileSource files;
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    return unwrap(readQcModel(directory.getPath("model.qc"), context));
}

/// Returns the maximum displacement of any vertex or joint of `before` in `after`.
double measureDisplacement(const StudioModel& before, const StudioModel& after) {
    double maxDistance = 0;
    for (size_t vertex = 0; vertex < before.meshes[0].positions.size(); ++vertex) {
        maxDistance = std::max<double>(maxDistance,
                                       (before.meshes[0].positions[vertex] - after.meshes[0].positions[vertex]).norm());
    }
    const std::vector<Isometry3d> oldPose = toModelSpace(before.bones);
    const std::vector<Isometry3d> newPose = toModelSpace(after.bones);
    for (size_t bone = 0; bone < oldPose.size(); ++bone) {
        const BoneIndex newBone = findBone(after.bones, before.bones[bone].name).value();
        maxDistance = std::max(maxDistance, (oldPose[bone].translation() - newPose[newBone].translation()).norm());
    }
    return maxDistance;
}

}  // namespace

class RepairTest : public QObject {
    Q_OBJECT
private slots:
    void detectsAndRepairsEachTrickError() {
        const std::string lines = formatDefineBoneLines(createBiped());
        const std::vector<std::array<std::string, 3>> errorCases{
            {"f_anm", "m_anm", "trick.wrong-reference"},
            {lines, formatDefineBoneLines(createBiped("hl2_female", 0.7)), "trick.stale"},
            {"$sequence idle", "$scale 2\n$sequence idle", "trick.scale"},
            {"$sequence wave", "$sequence again a_proportions delta autoplay\n$sequence wave", "trick.doubled"},
            {"subtract hl2_ref 0", "subtract hl2_ref 0 rotate 5", "trick.rotation"},
            {"autoplay", "", "trick.missing"},
            {"activity ACT_DIERAGDOLL 1", "", "ragdoll.missing"},
            {"anims/hl2_female_reference.smd", "idle.smd", "ragdoll.double-delta"},
            {std::string(chainLines), "", "ik.missing-chains"},
            {"$ikchain rhand", "$ikchain tail Hair\n$ikchain rhand", "ik.chain-order"}};
        for (const auto& [from, to, code] : errorCases) {
            const TemporaryDirectory directory;
            unwrap(patchTrick(QcProject().writeTo(directory)));
            RT_COMPARE_TEXT(getAuditCodes(directory), "");
            editQc(directory, from, to);
            QVERIFY2(contains(getAuditCodes(directory), code), code.c_str());
            RT_COMPARE_TEXT(joinCodes(runRepair(directory).diagnostics), "");
            QVERIFY2(measureTrickError(directory.getPath("model.qc"), to == "m_anm" ? "hl2_male" : "hl2_female") < 0.01,
                     code.c_str());
        }
    }

    void reportsUnrepairableErrors() {
        const std::vector<std::array<std::string, 3>> errorCases{
            {"$sequence wave", "$ikautoplaylock rfeet 0.5 0.1\n$sequence wave", "lock.unknown-chain"},
            {"$sequence wave", "$ikautoplaylock RFoot 5 0.1\n$sequence wave", "lock.weight"},
            {"L_Foot knee 0.707 -0.707", "L_Foot knee -0.707 0.707", "chain.knee"},
            {"L_Foot knee 0.707 -0.707", "L_Foot knee 0 0", ""},
            {"$includemodel", "$includemodel f_anm.mdl\n$includemodel m_anm.mdl\n$includemodel", "anims.mixed"}};
        for (const auto& [from, to, code] : errorCases) {
            const TemporaryDirectory directory;
            QcProject().writeTo(directory);
            runRepair(directory);
            editQc(directory, from, to);
            RT_COMPARE_TEXT(getAuditCodes(directory), code);
            QVERIFY(runRepair(directory).diff.empty());
        }
    }

    void replacesTrickWithoutAutoplay() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        runRepair(directory);
        const std::string expected = directory.readFile("model.qc");
        editQc(directory, "autoplay", "");
        runRepair(directory);
        RT_COMPARE_TEXT(directory.readFile("model.qc"), expected);
    }

    void preservesInactiveDeltaSequence() {
        for (const char* before : {"$animation a_proportions", "$sequence wave"}) {
            const TemporaryDirectory directory;
            unwrap(patchTrick(QcProject().writeTo(directory)));
            editQc(directory, before,
                   "$animation a_tall \"anims/proportions.smd\" subtract hl2_ref 0 origin 0 0 -9\n"
                   "$sequence proportions_tall a_tall delta\n" +
                       std::string(before));
            unwrap(patchTrick(directory.getPath("model.qc")));
            const std::string text = directory.readFile("model.qc");
            QVERIFY(contains(text, "$sequence proportions_tall"));
            QCOMPARE(text.find("origin"), text.rfind("origin"));
            QCOMPARE_LT(measureTrickError(directory.getPath("model.qc")), 0.01);
        }
    }

    void repairsSkeletonsWithoutMovingJointsOrVertices() {
        StudioSkeleton foreignAxes = createBiped();
        for (BoneIndex bone = 0; bone < std::ssize(foreignAxes); ++bone) {
            foreignAxes = rotateBoneAxes(foreignAxes, bone, {20, 0, -90});
        }
        for (const QcProject& project :
             {QcProject{.bones = removeCoreBone(removeCoreBone(createBiped(), "Spine4"), "Neck1")},
              QcProject{.bones = removeCoreBone(createBiped(), "Spine1"), .skeleton = ""},
              QcProject{.bones = foreignAxes},
              QcProject{.preamble = "$hierarchy ValveBiped.Bip01_L_Thigh ValveBiped.Bip01_Spine\n"}}) {
            const TemporaryDirectory directory;
            project.writeTo(directory);
            QVERIFY(getAuditCodes(directory).starts_with("bones."));
            const StudioModel before = compileModel(directory);
            runRepair(directory);
            RT_COMPARE_TEXT(getAuditCodes(directory), "");
            QCOMPARE_LT(measureDisplacement(before, compileModel(directory)), 0.01);
        }
    }

    void restoresStockAxesOnBentElbow() {
        StudioSkeleton bones = createBiped();
        bones[getCoreBone(bones, "L_Forearm")].parentFromBone.rotate(Eigen::AngleAxisd(-1, Vector3d::UnitZ()));
        bones[getCoreBone(bones, "R_Calf")].parentFromBone.rotate(Eigen::AngleAxisd(1, Vector3d::UnitZ()));
        const TemporaryDirectory directory;
        QcProject{.bones = rotateBoneAxes(bones, getCoreBone(bones, "L_UpperArm"), {0, 0, 90})}.writeTo(directory);
        QVERIFY(!findByCode(runRepair(directory, "bones.axes").diagnostics, "repair.unconfirmed"));
        const StudioSkeleton after = compileModel(directory).bones;
        for (const char* name : {"L_UpperArm", "L_Forearm", "L_Hand", "R_Thigh", "R_Calf"}) {
            const Isometry3d expected = toModelSpace(bones)[getCoreBone(bones, name)];
            QVERIFY2(toModelSpace(after)[getCoreBone(after, name)].isApprox(expected, 1e-3), name);
        }
    }

    void definesChildrenOfReorientedBones() {
        const TemporaryDirectory directory;
        const StudioSkeleton bones = rotateBoneAxes(createBiped(), getCoreBone(createBiped(), "Head1"), {0, 0, 90});
        QcProject{.bones = bones, .skeleton = ""}.writeTo(directory);
        const StudioModel before = compileModel(directory);
        QCOMPARE(runRepair(directory, "bones.axes").repairedCodes, std::vector<std::string>{"bones.axes"});
        QVERIFY(contains(directory.readFile("model.qc"), "$definebone \"Hair\""));
        RT_COMPARE_NEAR(measureDisplacement(before, compileModel(directory)), 0, 1e-3);
    }

    void definesTheCoreBonesThatWouldBeCollapsed() {
        const TemporaryDirectory directory;
        QcProject{.preamble = "$collapsebones\n$bonemerge Hair\n", .skeleton = ""}.writeTo(directory);
        QVERIFY(!findBone(compileModel(directory).bones, "ValveBiped.Bip01_Spine2"));
        RT_COMPARE_TEXT(joinCodes(runRepair(directory).diagnostics), "");
        QCOMPARE(compileModel(directory).bones.size(), createBiped().size());
        QCOMPARE_LT(measureTrickError(directory.getPath("model.qc")), 0.01);
    }

    void explainsUnsafeRepair() {
        const TemporaryDirectory directory;
        QcProject{.bones = removeCoreBone(createBiped(), "Neck1"), .preamble = "$unlockdefinebones\n"}.writeTo(
            directory);
        const RepairPlan plan = runRepair(directory, "bones.missing-core");
        QVERIFY(plan.files.empty());
        const std::string message = findByCode(plan.diagnostics, "repair.not-made")->message;
        QVERIFY(message.starts_with("RigTailor cannot add the missing bone, because under $unlockdefinebones"));
        QVERIFY(contains(message, "By hand: add it"));
    }

    void listsOnlyApplicableRepairs() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.chains = "$ikchain rfoot ValveBiped.Bip01_R_Toe0\n"}.writeTo(directory);
        const auto before = directory.takeSnapshot();
        const Diagnostics diagnostics = unwrap(auditWithRepairDryRuns(qc, {}, {}));
        RT_COMPARE_TEXT(findByCode(diagnostics, "trick.missing")->repair.value().label, "Write the trick");
        QVERIFY(!findByCode(diagnostics, "ik.missing-chains")->repair);
        QVERIFY(
            diagnostics.back().message.starts_with("RigTailor cannot write the IK chains, because the chain 'rfoot'"));
        QCOMPARE(diagnostics.back().severity, Severity::Info);
        QCOMPARE_EQ(directory.takeSnapshot(), before);
    }

    void reportsEachBlockingErrorOnce() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.chains = "$include gone.qci\n"}.writeTo(directory);
        const Diagnostics diagnostics = unwrap(auditWithRepairDryRuns(qc, {}, {}));
        QCOMPARE(std::ranges::count(diagnostics, "repair.not-possible", &Diagnostic::code), 1);
        QVERIFY(diagnostics.back().message.starts_with("RigTailor cannot write the IK chains or write the trick"));
    }

    void skipsAmbiguousRepairs() {
        const StudioSkeleton bones = createBiped();
        StudioSkeleton facingBack = rotateBoneAxes(bones, getCoreBone(bones, "L_Calf"), {0, 0, 90});
        facingBack[0].parentFromBone.prerotate(Eigen::AngleAxisd(std::numbers::pi, Vector3d::UnitZ()));
        const std::vector<std::pair<QcProject, std::string>> cases{
            {{.includedModel = "dances.mdl"}, "trick.missing"},
            {{.chains = "$include gone.qci\n"}, "ik.missing-chains"},
            {{.chains = "$ikchain rfoot ValveBiped.Bip01_R_Toe0\n"}, "ik.missing-chains"},
            {{.chains = "$ikchain tail Hair\n$definevariable k 1\n" + std::string(chainLines)}, "ik.chain-order"},
            {{.bones = facingBack}, "bones.axes"}};
        for (const auto& [project, code] : cases) {
            const TemporaryDirectory directory;
            project.writeTo(directory);
            const Diagnostics diagnostics = unwrap(auditWithRepairDryRuns(directory.getPath("model.qc"), {}, {}));
            QVERIFY2(!findByCode(diagnostics, code)->repair && findByCode(diagnostics, "repair.not-possible"),
                     code.c_str());
            const RepairPlan plan = runRepair(directory, code);
            QVERIFY2(plan.files.empty() && findByCode(plan.diagnostics, "repair.not-made"), code.c_str());
            RT_COMPARE_TEXT(getErrorCode(planRepairs(directory.getPath("model.qc"), {}, "trick.mising", {})),
                            "repair.no-such-finding");
        }
    }

    void appliesTuningIdempotently() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.preamble = "$upaxis Y\n", .chains = ""}.writeTo(directory);
        const auto applyTuning = [&](TrickTuning tuning) {
            FileSource files;
            Diagnostics diagnostics;
            ReadContext context{files, diagnostics};
            const TrickPlan plan =
                unwrap(planTunedTrick(qc, {.patchesQc = true, .tuning = tuning, .forcesPatch = true}, context));
            unwrap(commitFiles(plan.files));
            return plan.diff;
        };
        QVERIFY(contains(applyTuning({1.5, LockWeights{0.25, 0.1}}), "+$ikautoplaylock \"lfoot\" 0.25 0.1\n"));
        QVERIFY(contains(directory.readFile("model.qc"), "subtract hl2_ref 0 origin 0 -1.5 0\n"));
        QVERIFY(!contains(getAuditCodes(directory), "trick."));
        RT_COMPARE_TEXT(applyTuning({1.5, LockWeights{0.25, 0.1}}), "");
        RT_COMPARE_TEXT(applyTuning({}), "");
        QVERIFY(contains(applyTuning({0, LockWeights{0.5, 0.1}}), "-$ikautoplaylock \"rfoot\" 0.25 0.1\n"));
        QCOMPARE_LT(measureTrickError(qc), 0.01);
    }
};

RT_TEST_CLASS(RepairTest);

}  // namespace rigtailor::test

#include "RepairTest.moc"
