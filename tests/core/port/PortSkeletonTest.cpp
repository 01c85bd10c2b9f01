#include "core/base/Text.h"
#include "core/builtin/StockClips.h"
#include "core/source/ModelConversion.h"
#include "core/source/port/HullContacts.h"
#include "core/source/port/PortWeights.h"
#include "tests/core/port/PortedRig.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

using namespace source;

const HumanoidSpec minimalHumanoid{"> Hips@hips > Body@spine > Head@head\n"
                                   "Body > %Arm@upperArm > %Twist~upperArm/lowerArm > %Elbow@lowerArm > %Hand@hand\n"
                                   "Hips > %Leg@upperLeg > %Knee@lowerLeg > %Foot@foot"};

double computeAngleRadians(const Matrix3d& a, const Matrix3d& b) {
    return Eigen::AngleAxisd(Matrix3d(a.transpose() * b)).angle();
}

}  // namespace

class PortSkeletonTest : public QObject {
    Q_OBJECT
private slots:
    void passesAuditAndMatchesStockWalk() {
        for (const std::string& family : getHumanoidFamilies()) {
            PortedRig ported(addProxyMesh(applyAPose(buildFamilyRig(family))));
            for (const Diagnostic& diagnostic : ported.audit) {
                QVERIFY2(diagnostic.code == "bones.missing-core" && diagnostic.severity == Severity::Info,
                         (family + formatDiagnostic(diagnostic)).c_str());
            }
            ReadContext context{ported.files, ported.diagnostics};
            GameModel game = unwrap(readQcForGame(ported.plan.paths.qc, std::nullopt, context));
            game.rig.locks.clear();
            const studio::StudioPose frame = builtin::createBuiltInClips(game.reference.skeleton).walk.frames[5];
            const auto getShin = [](const studio::StudioSkeleton& bones, const studio::StudioPose& pose) {
                const Isometry3d foot = computeModelFromBone(bones, pose, findBipedBone(bones, "L_Foot"));
                const Isometry3d calf = computeModelFromBone(bones, pose, findBipedBone(bones, "L_Calf"));
                return Vector3d(foot.translation() - calf.translation());
            };
            const Vector3d shin = getShin(game.rig.bones, computeGamePose(game.rig, frame));
            QVERIFY(shin.normalized().isApprox(getShin(game.reference.skeleton, frame).normalized(), 1e-3));
            const auto getJoint = [&](const char* name) { return ported.getBone(name).modelFromBone.translation(); };
            RT_COMPARE_NEAR(shin.norm(), (getJoint("L_Foot") - getJoint("L_Calf")).norm(), 1e-3);
        }
    }

    void ignoresSourceAxesFacingAndScale() {
        const PortedRig baseline(addProxyMesh(buildFamilyRig()), {.height = 70});
        LabeledRig randomized = addProxyMesh(randomizeBoneAxes(buildFamilyRig(), 7));
        Transform& root = randomized.model.skeleton.bindPose.front();
        const Transform placement{Quaternionf(Eigen::AngleAxisf(2, Vector3f::UnitY())), {3, 1, 2}, {100, 100, 100}};
        root = Transform::fromMatrix(placement.matrix() * root.matrix());
        const PortedRig rotated(randomized, {.height = 70});
        for (const std::string& name : getCoreBoneNames()) {
            const Isometry3d& expected = baseline.getBone(getShortBoneName(name)).modelFromBone;
            const Isometry3d& actual = rotated.getBone(getShortBoneName(name)).modelFromBone;
            QVERIFY2((actual.translation() - expected.translation()).norm() < 0.1, name.c_str());
            QVERIFY2(computeAngleRadians(actual.linear(), expected.linear()) < 0.01, name.c_str());
        }
        Eigen::AlignedBox3f bounds;
        for (const Vector3f& position : rotated.compiled.meshes.at(0).positions) {
            bounds.extend(position);
        }
        RT_COMPARE_NEAR(bounds.min().z(), 0, 0.01);
        RT_COMPARE_NEAR(bounds.max().z(), 70, 0.01);
        QCOMPARE_LT(rotated.getBone("L_Toe0").modelFromBone.translation().y(), -2);
        QCOMPARE_GT(rotated.getBone("L_Toe0").modelFromBone.translation().x(), 1);
    }

    void alignsElbowHingeWithZWithinRollLimit() {
        const auto portBentArm = [](const Vector3f& hinge) {
            const Quaternionf rotation(Eigen::AngleAxisf(0.8F, hinge.normalized()));
            return PortedRig(addProxyMesh(rotateJoint(buildFamilyRig(), "leftLowerArm", rotation)));
        };
        const PortedRig forward = portBentArm({0, -1, 0.3F});
        const Matrix3d upper = forward.getBone("L_UpperArm").modelFromBone.linear();
        const Vector3d lower = forward.getBone("L_Forearm").modelFromBone.linear().col(0);
        QVERIFY(upper.col(0).cross(lower).normalized().isApprox(-upper.col(2), 1e-3));
        for (const Vector3f& hinge : {Vector3f(0, -0.2F, -1), Vector3f(0, -0.2F, 1), Vector3f(0, 1, 0)}) {
            QVERIFY(!hasErrors(portBentArm(hinge).audit));
        }
    }

    void generatesMissingBonesAndReparentsTwistBones() {
        LabeledRig rig = addProxyMesh(buildHumanoid(minimalHumanoid));
        addBoneMesh(rig.model, *rig.model.skeleton.find("LTwist"));
        const PortedRig ported(rig);
        QVERIFY(!hasErrors(ported.audit));
        QCOMPARE(ported.getBone("Spine4").source, rig.roles.at("spine"));
        for (const char* name : {"Spine", "Spine1", "Spine2", "Neck1", "L_Clavicle", "R_Toe0"}) {
            QCOMPARE(ported.getBone(name).source, noBone);
            QVERIFY2(contains(ported.plan.report.generated.front(), name), name);
        }
        QCOMPARE_LT(ported.getBone("R_Toe0").modelFromBone.translation().y(),
                    ported.getBone("R_Foot").modelFromBone.translation().y() - 3);
        QCOMPARE(ported.getBone("LTwist").parent, ported.getBone("L_Forearm").parent);
        QVERIFY(contains(joinText(ported.plan.report.merged, "\n"), "LTwist"));
    }

    void parentsDetachedSkinnedBoneToNearest() {
        LabeledRig rig = addProxyMesh(buildHumanoid(minimalHumanoid));
        Skeleton& skeleton = rig.model.skeleton;
        const Vector3f wrist = toModelSpace(skeleton, skeleton.bindPose)[rig.roles.at("leftHand")].translation();
        const Transform inPalm{.translation = wrist + Vector3f(0.05F, 0, 0)};
        addBoneMesh(rig.model, skeleton.add({"ValveBiped.Bip01_L_Finger1"}, inPalm));
        addBoneMesh(rig.model, skeleton.add({"a \"ring\""}, inPalm));
        const PortedRig ported(rig);
        RT_COMPARE_TEXT(ported.plan.bones[ported.getBone("a _ring_").parent].name, "ValveBiped.Bip01_L_Hand");
        QVERIFY(studio::findBone(ported.compiled.bones, "ValveBiped.Bip01_L_Finger1_own"));
        QVERIFY(contains(findByCode(ported.diagnostics, "smd.renamed")->message, "2 bones"));
    }

    void createsBodyGroupForHandProp() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        addBoneMesh(rig.model, rig.model.skeleton.add({"slot", rig.roles.at("rightHand")}, {}));
        rig.model.meshes.back().name = "Long Sword";
        rig.model.meshes.back().positions[1].x() = 0.8F;
        addBoneMesh(rig.model, rig.model.skeleton.size() - 1);
        addBoneMesh(rig.model, rig.roles.at("rightHand"));
        const PortedRig ported(rig);
        QCOMPARE(ported.compiled.meshes.size(), size_t{2});
        QCOMPARE(ported.compiled.meshes[1].indices.size(), size_t{3});
        const BodyGroup& group = ported.compiled.bodyGroups.back();
        RT_COMPARE_TEXT(group.name, "long_sword");
        QCOMPARE_EQ(group.submodels.at(1).meshes, std::vector{1});
        QVERIFY(group.submodels.at(0).meshes.empty());
    }

    void collapsesLowestWeightBonesOverLimit() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        BoneIndex parent = rig.roles.at("head");
        for (int index = 0; index < 220; ++index) {
            parent = rig.model.skeleton.add({std::format("hair{}", index), parent}, {.translation = {0, -0.001F, 0}});
            addBoneMesh(rig.model, parent, index % 20 == 0 ? 1 : 2);
        }
        const PortedRig ported(rig);
        QCOMPARE(ported.compiled.bones.size(), size_t{255});
        QVERIFY(!studio::findBone(ported.compiled.bones, "hair20"));
        RT_COMPARE_TEXT(ported.plan.bones[ported.getBone("hair21").parent].name, "hair19");
        QVERIFY(contains(joinText(ported.plan.report.merged, "\n"), "over the limit"));
        QCOMPARE(PortedRig(rig, {.boneLimit = 127}).compiled.bones.size(), size_t{127});
    }

    void mergesFourthInfluenceIntoRelatedBone() {
        PortSkeleton skeleton{.bones = {{"chest"}, {"arm", 0}, {"neck", 0}, {"twist", 1}}, .driverBones = {0, 1, 2, 1}};
        std::vector<studio::StudioMesh> meshes{
            {.positions = {{1, 0, 0}, {1, 0, 0}},
             .influenceStarts = {0, 4, 6},
             .influences = {{0, 0.4F}, {1, 0.3F}, {2, 0.1F}, {3, 0.2F}, {2, 0.04F}, {0, 0.96F}}}};
        PortReport report;
        limitMeshWeights(meshes, skeleton, report);
        const std::span<const BoneWeight> influences = meshes[0].getInfluences(0);
        QCOMPARE(influences.size(), size_t{3});
        QCOMPARE(influences[0].bone, 1);
        QCOMPARE(influences[0].weight, 0.5F);
        QCOMPARE(influences[2].weight, 0.1F);
        QCOMPARE(meshes[0].getInfluences(1).size(), size_t{1});
        QVERIFY(contains(report.merged.at(0), "1 vertex"));
    }

    void fitsHitboxesToSkin() {
        PortedRig ported(addProxyMesh(buildFamilyRig()));
        ReadContext context{ported.files, ported.diagnostics};
        const GameModel game = unwrap(readQcForGame(ported.plan.paths.qc, std::nullopt, context));
        QCOMPARE(game.hitboxes.size(), size_t{15});
        const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(game.rig.bones);
        const auto isHit = [&](const Vector3f& point) {
            return std::ranges::any_of(game.hitboxes, [&](const mdl::MdlHitbox& box) {
                return box.boxInBone.exteriorDistance(modelFromBone[box.bone].inverse() * point.cast<double>()) < 0.5;
            });
        };
        const std::vector<Vector3f>& skin = ported.compiled.meshes.at(0).positions;
        QCOMPARE_GT(std::ranges::count_if(skin, isHit), 0.97 * static_cast<double>(skin.size()));
        QVERIFY(!isHit({16, 0, 42}) && !isHit({0, -12, 45}) && !isHit({0, 0, 8}));
    }

    void excludesCapeFromChestHitbox() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        addBoneMesh(rig.model, rig.roles.at("upperChest"), 400);
        for (Mesh& cape : std::span(rig.model.meshes).last(400)) {
            cape.skin.joints[0].boneFromMesh.translation() = Vector3f(0, -1.1F, -0.2F);
        }
        const auto getChestLine = [](const PortedRig& ported) {
            const std::string& qc = ported.getFileBytes("hero.qc");
            const size_t start = qc.find("$hbox 2");
            return qc.substr(start, qc.find('\n', start) - start);
        };
        RT_COMPARE_TEXT(getChestLine(PortedRig(rig)), getChestLine(PortedRig(addProxyMesh(buildFamilyRig()))));
    }

    void disablesCollisionForOverlappingHulls() {
        const studio::StudioSkeleton bones{{"trunk"}, {"a", 0}, {"between", 0}, {"b", 2}, {"c", 0}};
        const auto createCube = [](BoneIndex bone, double x, double yawRadians = 0) {
            std::vector<Vector3d> corners;
            for (int corner = 0; corner < 8; ++corner) {
                const Vector3d offset =
                    2 * Eigen::Vector3i(corner % 2, corner / 2 % 2, corner / 4).cast<double>() - Vector3d::Ones();
                corners.emplace_back(Vector3d(x, 0, 0) + Eigen::AngleAxisd(yawRadians, Vector3d::UnitZ()) * offset);
            }
            return RagdollPart{.bone = bone, .hull = fitConvexHull(corners, 0.01).value()};
        };
        std::vector parts{createCube(0, 0), createCube(1, -1.1), createCube(3, 1.1), createCube(4, 9)};
        QVERIFY(findCollisionPairs(parts, bones).empty());
        parts[2] = createCube(3, 1.1, 0.78);
        const std::vector<std::pair<BoneIndex, BoneIndex>> expectedPairs{{1, 4}, {3, 4}};
        QCOMPARE_EQ(findCollisionPairs(parts, bones), expectedPairs);
    }

    void rejectsMissingLegs() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        addBoneMesh(rig.model, rig.roles.at("head"));
        rig.model.bodyGroups = {{"body", {{"none", {}}, {"whole", {0}}}}};
        RT_COMPARE_TEXT(getErrorCode(computeCanonicalPose(rig.model, createLabeledMap(rig))), "port.no-legs");
    }

    void positionsPelvisBetweenHipJoints() {
        LabeledRig rig = buildFamilyRig();
        Skeleton& skeleton = rig.model.skeleton;
        const BoneIndex hips = rig.roles.at("hips");
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            skeleton.bindPose[bone].translation.y() += bone == hips                          ? -0.3F
                                                       : skeleton.bones[bone].parent == hips ? 0.3F
                                                                                             : 0;
        }
        skeleton.nodePose = skeleton.bindPose;
        const PortedRig ported(addProxyMesh(rig));
        const auto getJoint = [&](const char* name) {
            return Vector3d(ported.getBone(name).modelFromBone.translation());
        };
        QVERIFY(getJoint("Pelvis").isApprox((getJoint("L_Thigh") + getJoint("R_Thigh")) / 2));
    }

    void mergesDuplicateArmatureButNotJointHelpers() {
        LabeledRig rig = addProxyMesh(buildHumanoid(minimalHumanoid));
        Skeleton& skeleton = rig.model.skeleton;
        const BoneIndex count = skeleton.size();
        for (BoneIndex bone = 0; bone < count; ++bone) {
            const BoneIndex parent = skeleton.bones[bone].parent;
            skeleton.add({skeleton.bones[bone].name + ".001", parent == noBone ? noBone : count + parent},
                         Transform(skeleton.bindPose[bone]));
        }
        const BoneIndex knee = rig.roles.at("leftLowerLeg");
        addBoneMesh(rig.model, count + knee);
        addBoneMesh(rig.model,
                    skeleton.add({"kneecap", skeleton.bones[knee].parent}, Transform(skeleton.bindPose[knee])));
        const PortedRig ported(rig);
        const studio::StudioMesh& mesh = ported.compiled.meshes.at(0);
        RT_COMPARE_TEXT(
            ported.compiled.bones[mesh.getInfluences(mesh.indices[mesh.indices.size() - 4]).front().bone].name,
            "ValveBiped.Bip01_L_Calf");
        RT_COMPARE_TEXT(ported.plan.bones[ported.getBone("kneecap").parent].name, "ValveBiped.Bip01_L_Thigh");
        QVERIFY(contains(ported.joinReport(), "duplicate armature"));
    }

    void drivesForearmHelpersByHandRoll() {
        LabeledRig rig = addProxyMesh(buildFamilyRig());
        const Vector3f wrist = rig.model.skeleton.bindPose[rig.roles.at("leftHand")].translation;
        addBoneMesh(rig.model, rig.model.skeleton.add({"fore twist", rig.roles.at("leftLowerArm")},
                                                      {.translation = 0.6F * wrist}));
        PortedRig ported(rig);
        ReadContext context{ported.files, ported.diagnostics};
        const GameModel game = unwrap(readQcForGame(ported.plan.paths.qc, std::nullopt, context));
        const std::map<std::string, double> expectedFractions{{"ValveBiped.Twist_L_Forearm1", 0.6},
                                                              {"ValveBiped.Twist_R_Forearm1", 0.5},
                                                              {"ValveBiped.Twist_R_Forearm2", 1}};
        QCOMPARE(game.rig.helpers.size(), expectedFractions.size());
        for (const vrd::HelperBone& helper : game.rig.helpers) {
            const auto& bones = game.rig.bones;
            QVERIFY(bones[helper.control].name.ends_with("Hand"));
            const vrd::HelperTrigger& rest = helper.triggers.at(0);
            const vrd::HelperTrigger& rolled = helper.triggers.at(1);
            QCOMPARE_LT(
                computeAngleRadians(rest.control.toRotationMatrix(), bones[helper.control].parentFromBone.linear()),
                1e-3);
            QCOMPARE_LT(
                computeAngleRadians(rest.rotation.toRotationMatrix(), bones[helper.bone].parentFromBone.linear()),
                1e-3);
            RT_COMPARE_NEAR(rolled.rotation.angularDistance(rest.rotation) /
                                rolled.control.angularDistance(rest.control),
                            expectedFractions.at(bones[helper.bone].name), 0.03);
        }
    }

    void selectsBetterFittingAnimations() {
        for (const PlayerAnimations& set : playerAnimations) {
            const LabeledRig rig =
                labelValveBones(toModel({.bones = loadStockSkeleton(*findStockSet(set.referenceId))}, FileFormat::Smd));
            QCOMPARE(PortedRig(addProxyMesh(rig), {.settings = {.reference = "auto"}}).plan.referenceId,
                     set.referenceId);
        }
    }

    void warnsOfShortLegs() {
        const LabeledRig rig = addProxyMesh(buildFamilyRig());
        QVERIFY(findByCode(PortedRig(rig, {.height = 30}).diagnostics, "port.short-legs"));
        QVERIFY(!findByCode(PortedRig(rig, {.height = 55}).diagnostics, "port.short-legs"));
    }

    void limitsElbowHyperextension() {
        const PortedRig ported(addProxyMesh(applyAPose(buildFamilyRig())));
        QVERIFY(contains(ported.getFileBytes("hero.qc"), "\"ValveBiped.Bip01_L_Forearm\" z limit -120 25 0"));
    }
};

RT_TEST_CLASS(PortSkeletonTest);

}  // namespace rigtailor::test

#include "PortSkeletonTest.moc"
