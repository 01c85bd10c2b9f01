#include "core/source/References.h"
#include "core/source/repair/Repairs.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

#include <format>

namespace rigtailor::test {
namespace {

constexpr std::string_view defaultNamedTrick = "$sequence ref anims/hl2_female_reference.smd fps 1 hidden\n"
                                               "$animation a_shape anims/proportions.smd subtract ref 0\n"
                                               "$sequence shape a_shape delta autoplay\n";

/// Writes the two SMDs of `defaultNamedTrick`, for a model with these `bones`.
void writeTrickPoses(const TemporaryDirectory& directory, const studio::StudioSkeleton& bones) {
    const TemporaryDirectory source;
    unwrap(generateTrick(QcProject{.bones = bones}.writeTo(source)));
    for (const char* name : {"anims/proportions.smd", "anims/hl2_female_reference.smd"}) {
        directory.writeFile(name, source.readFile(name));
    }
}

/// Writes a QC to `directory` whose trick has the mesh's leg lengths, which are shorter than in `$definebone`.
fs::path writeShapeRestoringQc(const TemporaryDirectory& directory) {
    const studio::StudioSkeleton mesh = createBiped("hl2_female", 0.5);
    writeTrickPoses(directory, mesh);
    return QcProject{.mesh = mesh, .sequences = std::string(defaultNamedTrick)}.writeTo(directory);
}

}  // namespace

class PatchSafetyTest : public QObject {
    Q_OBJECT

    static void verifyForceIsRequired(const TemporaryDirectory& directory, const char* warningCode, const char* cause) {
        const auto qc = directory.getPath("model.qc");
        const auto before = directory.takeSnapshot();
        const Result<GeneratedTrick> rejected = patchTrick(qc);
        RT_COMPARE_TEXT(getErrorCode(rejected), "patch.unsafe");
        QVERIFY2(contains(rejected.error().message, cause), rejected.error().message.c_str());
        QCOMPARE(directory.takeSnapshot(), before);
        QVERIFY(std::ranges::none_of(unwrap(source::planRepairs(qc, {}, "", {})).repairedCodes,
                                     [](const std::string& code) { return code.starts_with("trick."); }));
        QVERIFY(
            findByCode(unwrap(generateTrick(qc, {.patchesQc = true, .forcesPatch = true})).diagnostics, warningCode));
        RT_COMPARE_NEAR(measureTrickError(qc), 0, 0.01);
    }

private slots:
    void requiresForceForUncertainTrick() {
        for (const auto& [project, code, cause] :
             {std::tuple{QcProject{.sequences = "$include lost.qci\n"}, "patch.incomplete-qc", "lost.qci"},
              {QcProject{.preamble = "$insertbone Hair HairRoot\n"}, "patch.unknown-skeleton", "$insertbone"},
              {QcProject{.sequences = "$sequnce nod idle.smd\n"}, "patch.incomplete-qc", "$sequence"},
              {QcProject{.preamble = "$movebone Hair 0 0 1\n"}, "patch.unknown-skeleton", "$movebone"},
              {QcProject{.preamble = "$lockbonelengths\n"}, "patch.unknown-skeleton", "$lockbonelengths"},
              {QcProject{.includedModel = "dances.mdl"}, "patch.unknown-reference", "--reference"}}) {
            const TemporaryDirectory directory;
            project.writeTo(directory);
            verifyForceIsRequired(directory, code, cause);
        }
    }

    void acceptsUnknownAnimationsWithExplicitReference() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.includedModel = "dances.mdl"}.writeTo(directory);
        unwrap(generateTrick(
            qc, {.reference = source::makeStockReference(*source::findStockSet("hl2_male"), ""), .patchesQc = true}));
        RT_COMPARE_NEAR(measureTrickError(qc, "hl2_male"), 0, 0.01);
    }

    void requiresForceToChangeTheShape() {
        const TemporaryDirectory directory;
        const auto qc = writeShapeRestoringQc(directory);
        verifyForceIsRequired(directory, "patch.may-change-shape", "'shape'");
        QCOMPARE(unwrap(patchTrick(qc)).plan.existing, source::TrickState::Current);
    }

    void requiresForceForMissingMeshes() {
        const TemporaryDirectory directory;
        writeShapeRestoringQc(directory);
        fs::remove(directory.getPath("body.smd"));
        verifyForceIsRequired(directory, "patch.may-change-shape", "meshes are missing");
    }

    void requiresForceToDropOptions() {
        const TemporaryDirectory directory;
        writeTrickPoses(directory, createBiped());
        QcProject{.sequences = std::format("{}$continue shape activity ACT_IDLE 1 snap\n", defaultNamedTrick)}.writeTo(
            directory);
        verifyForceIsRequired(directory, "patch.replaces", "'snap'");
    }

    void requiresForceForUncorrectableParent() {
        const TemporaryDirectory directory;
        const auto qc =
            QcProject{.preamble = "$hierarchy ValveBiped.Bip01_L_Clavicle ValveBiped.Bip01_Spine\n"}.writeTo(directory);
        RT_COMPARE_TEXT(getErrorCode(patchTrick(qc)), "patch.unsafe");
        QVERIFY(findByCode(unwrap(generateTrick(qc, {.patchesQc = true, .forcesPatch = true})).diagnostics,
                           "patch.wrong-parent"));
    }

    void reorientsBonesWithHitboxesOnlyOnRequest() {
        const TemporaryDirectory directory;
        const auto bones = rotateBoneAxes(createBiped(), getCoreBone(createBiped(), "L_Calf"), {90, 0, 0});
        const QcProject project{.bones = bones, .sequences = "$hbox 6 ValveBiped.Bip01_L_Calf 0 -2 -3 14 2 3\n"};
        const auto qc = project.writeTo(directory);
        const source::RepairPlan automatic = unwrap(source::planRepairs(qc, {}, "", {}));
        QVERIFY(!std::ranges::contains(automatic.repairedCodes, "bones.axes"));
        QVERIFY(findByCode(automatic.diagnostics, "repair.not-made"));
        const source::RepairPlan requested = unwrap(source::planRepairs(qc, {}, "bones.axes", {}));
        QVERIFY(std::ranges::contains(requested.repairedCodes, "bones.axes"));
        QVERIFY(findByCode(requested.diagnostics, "repair.unconfirmed"));
    }

    void keepsFilesOfShapeRestoringTrick() {
        const TemporaryDirectory directory;
        const auto qc = writeShapeRestoringQc(directory);
        const std::string before = directory.readFile("anims/proportions.smd");
        const source::TrickPlan plan = unwrap(generateTrick(qc)).plan;
        QCOMPARE(plan.paths.proportions, directory.getPath("anims/model_proportions.smd"));
        RT_COMPARE_TEXT(plan.patchRisks.at(0).code, "patch.may-change-shape");
        QVERIFY(plan.snippet.starts_with("// Warning:") && contains(plan.snippet, "the model's shape"));
        RT_COMPARE_TEXT(directory.readFile("anims/proportions.smd"), before);
    }

    void patchesTrickMatchingDefinedLengths() {
        const TemporaryDirectory directory;
        const auto qc = writeShapeRestoringQc(directory);
        writeTrickPoses(directory, createBiped());
        RT_COMPARE_TEXT(getErrorCode(patchTrick(qc)), "ok");
    }

    void prefixesFilesThatAnAdjacentQcUses() {
        for (const auto& [otherQc, animation, expected] :
             {std::tuple{"pack/npc.qc", "hero/anims/proportions.smd", "model_proportions.smd"},
              {"pack/hero/npc/npc.qc", "..\\anims\\Proportions", "model_proportions.smd"},
              {"pack/npc/npc.qc", "../hero/anims/hl2_female_reference.smd", "model_proportions.smd"},
              {"pack/npc/unparsed.qc", "../hero/anims/proportions.smd {", "model_proportions.smd"},
              {"pack/npc/unparsed.qc", "anims/proportions.smd {", "proportions.smd"},
              {"pack/npc/npc.qc", "anims/proportions.smd", "proportions.smd"}}) {
            const TemporaryDirectory directory;
            directory.writeFile(otherQc, std::format("$sequence other {}\n", animation));
            const auto qc = directory.writeFile("pack/hero/model.qc", QcProject().toQcText());
            RT_COMPARE_TEXT(unwrap(generateTrick(qc)).plan.paths.proportions.filename().string(), expected);
        }
    }

    void prefixesFilesReferencedViaSymlink() {
        const TemporaryDirectory directory;
        directory.writeFile("pack/hero/anims/proportions.smd", formatPoseSmd(createBiped()));
        directory.writeFile("pack/npc/npc.qc", "$sequence other anims/proportions.smd\n");
        fs::create_directory_symlink("../hero/anims", directory.getPath("pack/npc/anims"));
        const auto qc = directory.writeFile("pack/hero/model.qc", QcProject().toQcText());
        QCOMPARE(unwrap(generateTrick(qc)).plan.paths.proportions,
                 directory.getPath("pack/hero/anims/model_proportions.smd"));
    }

    void cachesParsedQcUntilRefresh() {
        const TemporaryDirectory directory;
        const auto qc = directory.writeFile("pack/a/a.qc", "$sequence s old.smd\n");
        source::AdjacentQcIndex index;
        const auto isUsed = [&](const char* name) {
            return index.findReferencingQc(directory.getPath(name), {}, [](const auto&) { return true; }) != nullptr;
        };
        index.addAdjacentDirectories(directory.getPath("pack/a"));
        directory.writeFile("pack/a/a.qc", "$sequence s new.smd\n");
        index.addAdjacentDirectories(directory.getPath("pack/b"));
        QVERIFY(isUsed("pack/a/old.smd"));
        QVERIFY(!isUsed("pack/a/new.smd"));
        index.refreshFile(qc);
        QVERIFY(!isUsed("pack/a/old.smd"));
        QVERIFY(isUsed("pack/a/new.smd"));
    }
};

RT_TEST_CLASS(PatchSafetyTest);

}  // namespace rigtailor::test

#include "PatchSafetyTest.moc"
