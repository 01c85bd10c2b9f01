#include "core/source/References.h"
#include "core/source/compiler/QcModel.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace studio;

Isometry3d makeOffset(double x, double y, double z) {
    return Isometry3d(Eigen::Translation3d(x, y, z));
}

/// Returns an SMD with bones root > mid > tip and root > spare. Only `tip` has a weight above the threshold.
std::string createLimbSmd() {
    const std::string vertex = "0 1 2 9 0 0 1 0 0 2 2 0.97 3 0.03\n";
    return formatPoseSmd({{"root", noBone, makeOffset(0, 0, 1)},
                          {"mid", 0, makeOffset(0, 3, 0)},
                          {"tip", 1, makeOffset(4, 0, 0)},
                          {"spare", 0, makeOffset(1, 0, 0)}}) +
           "triangles\nskin\n" + vertex + "0 2 2 9 0 0 1 0 0 1 2 1\n0 1 3 9 0 0 1 0 0 1 2 1\nend\n";
}

Result<CompiledQc> compileLimb(const TemporaryDirectory& directory, const std::string& lines) {
    directory.writeFile("limb.smd", createLimbSmd());
    return compileQc(directory.writeFile("a.qc", lines + "\n$body b limb\n"));
}

/// Compiles the limb with `lines` and returns "child<parent" per bone, or the error code.
std::string listBones(const std::string& lines) {
    const TemporaryDirectory directory;
    const Result<CompiledQc> compiled = compileLimb(directory, lines);
    if (!compiled) {
        return compiled.error().code;
    }
    std::string text;
    for (const StudioBone& bone : compiled->table.bones) {
        text += (text.empty() ? "" : " ") + bone.name +
                (bone.parent == noBone ? "" : "<" + compiled->table.bones[bone.parent].name);
    }
    return text;
}

Vector3d getJoint(const CompiledQc& compiled, std::string_view name) {
    return toModelSpace(compiled.table.bones)[findBone(compiled.table.bones, name).value()].translation();
}

StudioModel readLimbModel(const std::string& lines) {
    const TemporaryDirectory directory;
    directory.writeFile("limb.smd", createLimbSmd());
    FileSource files;
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    return unwrap(source::readQcModel(directory.writeFile("a.qc", lines), context));
}

/// Compiles an IK chain whose second link is at `kneeOffset` from the first, and whose end is 30 units along X from it.
source::BoneTable realignThigh(const Vector3d& kneeOffset) {
    const TemporaryDirectory directory;
    directory.writeFile("leg.smd", formatMeshSmd({{"thigh", noBone, makeOffset(0, 0, 0)},
                                                  {"calf", 0, Isometry3d(Eigen::Translation3d(kneeOffset))},
                                                  {"foot", 1, makeOffset(30, 0, 0)}}));
    return unwrap(compileQc(directory.writeFile("a.qc", "$body b leg\n$ikchain leg foot\n"))).table;
}

}  // namespace

class BoneTableTest : public QObject {
    Q_OBJECT
private slots:
    void keepsWeightedAndRequestedBones() {
        RT_COMPARE_TEXT(listBones(""), "root mid<root tip<mid");
        for (const char* request :
             {"$bonemerge SPARE", "$attachment a spare 0 0 0", "$ikchain c spare",
              "$model m limb {\nmouth 0 m spare 0 1 0\n}", "$model m limb {\neyeball e spare 0 0 0\n}"}) {
            RT_COMPARE_TEXT(listBones(request), "root mid<root tip<mid spare<root");
        }
    }

    void ordersDefinedBonesFirstAndIgnoresDuplicates() {
        RT_COMPARE_TEXT(listBones("$definebone extra nobody 0 0 0 0 0 0\n$definebone TIP extra 0 0 0 0 0 0\n"
                                  "$definebone tip \"\" 0 0 0 0 0 0"),
                        "extra TIP<extra root mid<root");
    }

    void appliesRenamesToFilesAndLookups() {
        RT_COMPARE_TEXT(listBones("$renamebone Spare other\n$bonemerge spare"), "root mid<root tip<mid other<root");
    }

    void preservesJointPositionsOnReparent() {
        RT_COMPARE_TEXT(listBones("$heirarchy tip \"\"\n$hierarchy root tip"), "tip root<tip mid<root");
        const TemporaryDirectory directory;
        QVERIFY(getJoint(unwrap(compileLimb(directory, "$hierarchy tip root")), "tip").isApprox(Vector3d(4, 3, 1)));
        RT_COMPARE_TEXT(listBones("$hierarchy root tip"), "qc.hierarchy-cycle");
    }

    void collapsesOnlyUnusedBones() {
        RT_COMPARE_TEXT(listBones("$alwayscollapse root\n$bonemerge tip\n$jigglebone mid { }"), "mid tip<mid");
        RT_COMPARE_TEXT(listBones("$collapsebones\n$bonemerge tip"), "root tip<root");
        RT_COMPARE_TEXT(listBones("$collapsebones\n$definebone mid \"\" 0 0 0 0 0 0"), "mid root");

        const TemporaryDirectory directory;
        const std::string moved =
            formatPoseSmd({{"root", noBone, makeOffset(0, 0, 1)}, {"mid", 0, makeOffset(0, 5, 0)}});
        directory.writeFile("moved.smd", moved);
        directory.writeFile("moving.smd", moved.substr(0, moved.rfind("end")) + "time 1\n1 0 6 0 0 0 0\nend\n");
        const auto isMidKept = [&](const std::string& sequences) {
            const CompiledQc compiled = unwrap(compileLimb(directory, "$collapsebones\n" + sequences));
            return findBone(compiled.table.bones, "mid").has_value();
        };
        QVERIFY(isMidKept("$sequence a moving"));
        QVERIFY(!isMidKept("$sequence a moving frames 1 1"));
        QVERIFY(!isMidKept("$sequence a limb\n$sequence b moved"));
    }

    void reparentsRigidAttachmentToUsedAncestor() {
        RT_COMPARE_TEXT(listBones("$attachment a spare 0 0 0 rotate 0 90 0 RIGID"), "root mid<root tip<mid");
        const StudioModel model = readLimbModel("$body b limb\n$attachment a spare 0 2 0 rigid");
        RT_COMPARE_TEXT(model.bones[model.attachments.at(0).bone].name, "root");
        QVERIFY(model.attachments[0].boneFromAttachment.isApprox(makeOffset(1, 2, 0)));
    }

    void realignsAboutLeastParallelAxis() {
        // The offset is nearest to +X. Its smallest component is Z, so the new Z is X x Z = -Y: a roll of 90 degrees.
        const Matrix3d rolled = realignThigh({16, -1.2, 0.3}).fixups[0].linear();
        QVERIFY(rolled.col(2).isApprox(Vector3d(-1.2, -16, 0).normalized(), 1e-6));
        // The offset's smallest component is Y, so the new Z is X x Y and the roll is 0.
        const Matrix3d unrolled = realignThigh({16, 0.3, 1.2}).fixups[0].linear();
        QVERIFY(unrolled.col(2).isApprox(Vector3d(-1.2, 0, 16).normalized(), 1e-6));
        // With Blender's axes, the X and Z components are equal and X is selected.
        QVERIFY(realignThigh({0, 16, 0}).fixups[0].linear().col(2).isApprox(-Vector3d::UnitZ()));
        QVERIFY(realignThigh({16, -0.3, 0.05}).fixups[0].isApprox(Isometry3d::Identity()));
    }

    void realignsTowardChildAndPreservesJoints() {
        QVERIFY(rc::check([] {
            const auto generateCoordinate = [] { return *rc::gen::resize(100, rc::gen::inRange(-80, 81)) / 4.0; };
            const Vector3d offset{generateCoordinate(), generateCoordinate(), generateCoordinate()};
            RC_PRE(offset.norm() - offset.x() > 0.011);
            const source::BoneTable table = realignThigh(offset);
            const Matrix3d fixup = table.fixups[0].linear();
            RC_ASSERT(fixup.isUnitary(1e-9));
            RC_ASSERT(fixup.determinant() > 0);
            RC_ASSERT(table.bones[1].parentFromBone.translation().isApprox(Vector3d(offset.norm(), 0, 0), 1e-6));
            RC_ASSERT(toModelSpace(table.bones)[2].translation().isApprox(offset + Vector3d(30, 0, 0), 1e-6));
            // The new Z is perpendicular to an old axis on which the offset has its smallest component.
            const Eigen::Array3d magnitudes = offset.array().abs();
            RC_ASSERT(((magnitudes == magnitudes.minCoeff()) && (fixup.col(2).array().abs() < 1e-9)).any());
        }));
    }

    void scalesMeshesButNotDefinedBones() {
        const TemporaryDirectory directory;
        const CompiledQc compiled = unwrap(compileLimb(directory, "$scale 2\n$definebone root \"\" 0 0 1 0 0 0"));
        QVERIFY(getJoint(compiled, "root").isApprox(Vector3d(0, 0, 1)));
        QVERIFY(getJoint(compiled, "tip").isApprox(Vector3d(8, 6, 1)));
        QVERIFY(
            getJoint(unwrap(compileLimb(directory, "$sequence s limb\n$scale 2")), "tip").isApprox(Vector3d(4, 3, 1)));
    }

    void usesMeshTransformsForUnlockedBones() {
        const TemporaryDirectory directory;
        const std::string lines = "$unlockdefinebones\n$definebone tip \"\" 1 1 4 5 1 4";
        QVERIFY(getJoint(unwrap(compileLimb(directory, lines)), "tip").isApprox(Vector3d(4, 3, 1)));
        const Result<CompiledQc> meshless = compileQc(directory.writeFile("b.qc", lines + "\n$body b gone.smd"));
        RT_COMPARE_TEXT(getErrorCode(meshless), "qc.no-skeleton");
        QVERIFY(contains(meshless.error().message, "gone.smd"));
    }

    void transformsMeshBonesByDefinedParent() {
        const TemporaryDirectory directory;
        const auto computeTip = [&](const std::string& numbers) {
            return getJoint(unwrap(compileLimb(directory, "$definebone root \"\" " + numbers)), "tip");
        };
        QVERIFY(computeTip("0 0 11 0 0 0").isApprox(Vector3d(4, 3, 11)));
        QVERIFY(computeTip("0 0 1 0 90 0").isApprox(Vector3d(-3, 4, 1)));
        // A fixup that compensates for the rotation changes only the parent's axes.
        QVERIFY(computeTip("0 0 1 0 90 0 0 0 0 0 90 0").isApprox(Vector3d(4, 3, 1)));
    }

    void keepsOffsetOfMeshlessUnlockedBone() {
        const TemporaryDirectory directory;
        const CompiledQc compiled =
            unwrap(compileLimb(directory, "$unlockdefinebones\n$definebone tip \"\" 50 0 0 0 90 0\n"
                                          "$definebone nail tip 2 0 0 0 0 0\n$definebone edge nail 0 0 1 0 0 0"));
        QVERIFY(getJoint(compiled, "edge").isApprox(Vector3d(6, 3, 2)));
    }

    void warnsOfUnsupportedCommands() {
        const TemporaryDirectory directory;
        for (const char* line :
             {"$renamebonesubstr a b", "$stripboneprefix a", "$lockbonelengths", "$defaultweightlist { tip 0 }"}) {
            const CompiledQc compiled = unwrap(compileLimb(directory, line));
            QVERIFY2(findByCode(compiled.diagnostics, "qc.not-modelled"), line);
        }
    }

    void realignsIkJointsTowardChildren() {
        const TemporaryDirectory directory;
        const source::BoneTable table = unwrap(compileLimb(directory, "$ikchain leg tip")).table;
        QVERIFY(table.bones[1].parentFromBone.translation().isApprox(Vector3d(3, 0, 0)));
        QVERIFY((table.fixups[0] * Vector3d::UnitX()).isApprox(Vector3d::UnitY()));
        QVERIFY(table.fixups[1].isApprox(Isometry3d::Identity()));
    }

    void warnsOfMissingMeshWithDefinedBones() {
        const TemporaryDirectory directory;
        const CompiledQc compiled =
            unwrap(compileQc(directory.writeFile("a.qc", "$definebone a \"\" 0 0 0 0 0 0\n$body b gone")));
        QCOMPARE(findByCode(compiled.diagnostics, "qc.missing-mesh")->location.line, 2);
        RT_COMPARE_TEXT(getErrorCode(compileQc(directory.writeFile("b.qc", "$cdtexture .\n$body b gone"))),
                        "qc.goldsrc");
    }

    void skipsTrianglesWhenAllBonesAreDefined() {
        const TemporaryDirectory directory;
        const auto qc = QcProject().writeTo(directory);
        directory.writeFile("body.smd",
                            formatPoseSmd(createBiped()) + "triangles\nthese lines would be rejected\n1 2\n");
        QVERIFY(compileQc(qc).has_value());
    }

    void rejectsNumbersThatStudiomdlMisparses() {
        for (const char* number : {"1,5", "nan", "1e999", "$v$", "2f"}) {
            RT_COMPARE_TEXT(listBones(std::string("$definebone a \"\" 0 0 0 0 0 ") + number), "qc.bad-number");
        }
        RT_COMPARE_TEXT(listBones("$scale 0"), "qc.bad-number");
        RT_COMPARE_TEXT(listBones("$definebone a \"\" 0 0 0 0 0 0 1"), "qc.missing-argument");
        RT_COMPARE_TEXT(listBones("$definebone \xE2\x80\x9Cx\xE2\x80\x9D \"\" 0 0 0 0 0 0"), "qc.curly-quote");
    }

    void skinsVerticesToBindPose() {
        const StudioModel model = readLimbModel("$definebone tip \"\" 4 3 11 0 0 0\n$body b limb");
        QVERIFY(model.meshes[0].positions[0].isApprox(Vector3f(1, 2, 19)));
        QCOMPARE(model.meshes[0].getInfluences(0).size(), 1);
        // A fixup that compensates for the offset leaves the vertex positions unchanged.
        const StudioModel compensated = readLimbModel("$definebone tip \"\" 4 3 11 0 0 0 0 0 10 0 0 0\n$body b limb");
        QVERIFY(compensated.meshes[0].positions[0].isApprox(Vector3f(1, 2, 9)));
    }

    void listsEveryBodyGroupSubmodel() {
        const StudioModel model =
            readLimbModel("$bodygroup g\n{\nblank\nstudio limb\nstudio gone\n}\n$bodygroup g { studio limb }\n"
                          "$collisionjoints limb { }\n$lod 9 { replacemodel limb other }");
        QCOMPARE(model.meshes.size(), 1);
        QCOMPARE(model.bodyGroups[0].submodels.size(), 3);
        QCOMPARE(model.bodyGroups[0].submodels[1].meshes, std::vector{0});
        QVERIFY(model.bodyGroups[0].submodels[2].meshes.empty());
        RT_COMPARE_TEXT(model.bodyGroups[1].name, "g (2)");
    }

    void loadsEveryStockSkeleton() {
        QCOMPARE(source::getCoreBoneNames().size(), 53);
        for (const source::StockSet& set : source::getStockSets()) {
            const StudioSkeleton bones = source::loadStockSkeleton(set);
            QCOMPARE(std::ranges::count(bones, noBone, &StudioBone::parent), 1);
            QVERIFY(findBone(bones, "valvebiped.bip01_l_hand"));
        }
        RT_COMPARE_TEXT(source::findStockSetByModel("Humans\\Alyx_Animations.MDL")->id, "hl2_female");
        QVERIFY(source::findStockSetByModel("custom/my_f_anm.mdl") == nullptr);
    }
};

RT_TEST_CLASS(BoneTableTest);

}  // namespace rigtailor::test

#include "BoneTableTest.moc"
