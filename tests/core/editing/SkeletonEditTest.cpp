#include "core/animation/Sampling.h"
#include "core/humanoid/Matcher.h"
#include "core/model/Skinning.h"
#include "tests/core/editing/EditFixture.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

Vector3f getBindPosition(const Model& model, std::string_view name) {
    return getBindFrame(model, name).translation();
}

Vector3f getBindDirection(const Model& model, std::string_view from, std::string_view to) {
    return (getBindPosition(model, to) - getBindPosition(model, from)).normalized();
}

std::string getParentName(const Model& model, std::string_view name) {
    const BoneIndex parent = model.skeleton.bones[getBone(model, name)].parent;
    return parent == noBone ? "" : model.skeleton.bones[parent].name;
}

/// Adds an unanimated copy of the skeleton with an extra joint "Cape", and a copy of the body that is skinned to it.
Model addDuplicateArmature(Model model, bool keepsNames) {
    const int count = model.skeleton.size();
    for (BoneIndex bone = 0; bone < count; ++bone) {
        Bone copy = model.skeleton.bones[bone];
        copy.name = keepsNames ? copy.name + ".001" : std::format("Joint{}", bone);
        copy.parent = copy.parent == noBone ? noBone : copy.parent + count;
        model.skeleton.add(std::move(copy), Transform(model.skeleton.bindPose[bone]));
    }
    model.skeleton.add({"Cape", getBone(model, "Spine2") + count}, {.translation = {20, 20, 20}});
    model.meshes.push_back(Mesh(model.meshes.front()));
    for (SkinJoint& joint : model.meshes.back().skin.joints) {
        joint.bone += count;
    }
    return model;
}

}  // namespace

class SkeletonEditTest : public QObject {
    Q_OBJECT

    const Model m_rig = createEditRig();

private slots:
    void transformsWithoutAddingScale() {
        const Model result = applyEditText(m_rig, "{'op': 'transform', 'scale': 3, 'rotation_deg': [20, 0, 90]}");
        const Affine3f expected(makeRotation(Vector3f::UnitZ(), 90) * makeRotation(Vector3f::UnitX(), 20) *
                                Eigen::Scaling(3.0F));
        QCOMPARE_LT(measureMotionError(m_rig, result, expected), editTolerance);
        for (const auto& [before, after] : std::views::zip(m_rig.skeleton.bindPose, result.skeleton.bindPose)) {
            QVERIFY(before.scale == after.scale);
        }
        QVERIFY(result.meshes[1].positions[0].isApprox(expected * m_rig.meshes[1].positions[0], 1e-5F));
        RT_COMPARE_NEAR(result.springRig.colliders[0].radius, 15, 1e-4);
        RT_COMPARE_NEAR(result.sceneObjects[1].light->range.value(), 6, 1e-5);
        QVERIFY(result.springRig.springBones[0].joints[0].gravityDirection == -Vector3f::UnitY());
        QVERIFY(result.clips[2].bones[0].rotation.interpolation == Interpolation::CubicSpline);
    }

    void scalesToHeightAndGrounds() {
        const Model result =
            applyEditText(m_rig, "{'op': 'transform', 'height': 1.25, 'rotation_deg': [60, 30, 0], 'ground': true}");
        const AlignedBox3f bounds = computePosedBounds(result, toModelSpace(result.skeleton, result.skeleton.bindPose));
        RT_COMPARE_NEAR(bounds.min().y(), 0, 1e-5);
        RT_COMPARE_NEAR(bounds.max().y(), 1.25, 1e-5);
    }

    void appliesMirroredAndNonUniformScale() {
        Model source = m_rig;
        for (Pose* pose : {&source.skeleton.bindPose, &source.skeleton.nodePose}) {
            (*pose)[getBone(source, "LeftShoulder")].scale = {1, -1, 1};
            (*pose)[getBone(source, "LeftToeBase")].scale = {1.3F, 0.8F, 1};
        }
        const Model result = applyEditText(source, "{'op': 'apply_scale'}");
        QCOMPARE_LT(measureMotionError(source, result), editTolerance);
        for (const Transform& local : result.skeleton.bindPose) {
            QVERIFY(local.scale.isOnes(1e-5F));
        }
        RT_COMPARE_NEAR(result.springRig.colliders[0].radius, 0.05, 1e-6);
    }

    void warnsOfShearAndKeepsBindPose() {
        Model source = m_rig;
        source.attachments.clear();
        for (Pose* pose : {&source.skeleton.bindPose, &source.skeleton.nodePose}) {
            (*pose)[getBone(source, "LeftShoulder")].scale = {1.5F, 1, 1};
        }
        for (const char* edit : {"{'op': 'apply_scale'}", "{'op': 'reparent', 'bone': 'LeftArm', 'parent': 'Hips'}"}) {
            Diagnostics diagnostics;
            const Model result = applyEditText(source, edit, &diagnostics);
            QVERIFY(findByCode(diagnostics, "edit.approximated"));
            QCOMPARE_LT(measureBindError(source, result), editTolerance);
            QCOMPARE_LT((getBindPosition(source, "LeftHand") - getBindPosition(result, "LeftHand")).norm(),
                        editTolerance);
        }
    }

    void keepsZeroScale() {
        Model source = createChainModel();
        source.skeleton.bindPose[1].scale.setZero();
        source.skeleton.nodePose[1].scale.setZero();
        const Model result = applyEditText(source, "{'op': 'transform', 'scale': 2}");
        QVERIFY(result.skeleton.bindPose[1].scale.isZero());
        QVERIFY(getBindPosition(result, "Bone2").isApprox(Vector3f(0, 2, 0)));
    }

    void addsRootBelowArmatureNode() {
        const Model result = applyEditText(m_rig, "{'op': 'add_root', 'name': 'Root'}");
        RT_COMPARE_TEXT(getParentName(result, "Hips"), "Root");
        RT_COMPARE_TEXT(getParentName(result, "Root"), "Armature");
        QVERIFY((100 * getBindFrame(result, "Root").affine()).isIdentity(1e-5F));
        QCOMPARE_LT(measureMotionError(m_rig, result), editTolerance);
        QCOMPARE(result.ikChains[0].joints[1], getBone(result, "RightLeg"));
        QVERIFY(result.clips[2].bones.back().rotation.interpolation == Interpolation::CubicSpline);
    }

    void addsBoneAtPosition() {
        const Model result =
            applyEditText(m_rig, "{'op': 'add_bone', 'name': 'Socket', 'parent': 'RightHand', 'position': [1, 2, 3]}");
        QVERIFY(getBindPosition(result, "Socket").isApprox(Vector3f(1, 2, 3), 1e-5F));
        RT_COMPARE_TEXT(getParentName(result, "Socket"), "RightHand");
    }

    void renamesByNamePatternAndScheme() {
        Model source = m_rig;
        const BoneIndex twist = getBone(source, "LeftTwist");
        const BoneIndex hand = getBone(source, "LeftHand");
        source.skeleton.bones[twist].name = "LeftHand";
        RT_COMPARE_TEXT(editing::formatBoneReference(source.skeleton, twist), "LeftHand#2");
        QCOMPARE(getBone(applyEditText(source, "{'op': 'rename', 'bone': 'LeftHand#2', 'name': 'Other'}"), "Other"),
                 twist);
        const std::string pattern = "{'op': 'rename', 'pattern': '^(L|R)(?:eft|ight)(.*)', 'replacement': '$2$$.$1'}";
        QCOMPARE(getBone(applyEditText(m_rig, pattern), "Hand$.L"), hand);
        QCOMPARE(getBone(applyEditText(m_rig, "{'op': 'rename', 'scheme': 'unreal'}"), "hand_l"), hand);
        source.meshes[0].name = "head";
        RT_COMPARE_TEXT(applyEditText(source, "{'op': 'rename', 'scheme': 'vrm'}").meshes[0].name, "head");
        const std::string overridden = "{'op': 'rename', 'scheme': 'vrm', 'roles': {'jaw': 'LeftTwist'}}";
        QCOMPARE(getBone(applyEditText(m_rig, overridden), "jaw"), twist);
    }

    void deletesBonesAndMovesWhatIsAttached() {
        const Model withoutTwist = applyEditText(m_rig, "{'op': 'delete', 'bones': ['LeftTwist']}");
        QCOMPARE(withoutTwist.meshes[0].skin.joints.size(), m_rig.meshes[0].skin.joints.size() - 1);
        QCOMPARE_LT(measureMotionError(m_rig, withoutTwist), editTolerance);

        Model source = m_rig;
        source.declaredRoles = {{"hips", getBone(source, "Hips")},
                                {"head", getBone(source, "Head")},
                                {"leftFoot", getBone(source, "LeftFoot")}};
        Diagnostics diagnostics;
        const Model result = applyEditText(
            source,
            "{'op': 'delete', 'bones': ['LeftArm', 'LeftForeArm', 'RightHand', 'RightLeg', 'Head', 'LeftHandIndex1']}",
            &diagnostics);
        RT_COMPARE_TEXT(getParentName(result, "LeftHand"), "LeftShoulder");
        QCOMPARE_LT(measureBindError(source, result), editTolerance);
        QCOMPARE_LT(measureJointError(source, result), editTolerance);
        QCOMPARE(result.attachments[0].bone, getBone(result, "Neck"));
        QCOMPARE(result.springRig.springBones[0].joints.size(), 1);
        QCOMPARE(result.declaredRoles.size(), 2);
        QCOMPARE(result.declaredRoles.at("leftFoot"), getBone(result, "LeftFoot"));
        QVERIFY(result.ikChains.empty() && contains(findByCode(diagnostics, "edit.objects-removed")->message, "rfoot"));
    }

    void keepsBindPoseOfInconsistentSkin() {
        Model source = m_rig;
        source.meshes[0].skin.joints.back().boneFromMesh.pretranslate(Vector3f(5, 0, 0));
        QCOMPARE_LT(measureBindError(source, applyEditText(source, "{'op': 'delete', 'bones': ['LeftTwist']}")),
                    editTolerance);
    }

    void reparentsWithFormatDataAndSplitsSpring() {
        Model source = m_rig;
        const auto formatData = std::make_shared<const FormatData>();
        source.skeleton.bones[getBone(source, "LeftHandIndex2")].formatData = formatData;
        const Model result =
            applyEditText(source, "{'op': 'reparent', 'bone': 'LeftHandIndex2', 'parent': 'LeftTwist'}");
        RT_COMPARE_TEXT(getParentName(result, "LeftHandIndex2"), "LeftTwist");
        QCOMPARE_LT(measureMotionError(source, result), editTolerance);
        QCOMPARE(result.skeleton.bones[getBone(result, "LeftHandIndex2")].formatData, formatData);
        QCOMPARE(result.springRig.springBones.size(), 2);
    }

    void reparentsStepTracksAsSteps() {
        const Model result = applyEditText(m_rig, "{'op': 'reparent', 'bone': 'LeftHand', 'parent': 'RightLeg'}");
        QCOMPARE_LT(measureMotionError(m_rig, result), editTolerance);
        QVERIFY(result.clips[1].bones.back().rotation.interpolation == Interpolation::Step);
    }

    void movesJointLikeItsPreview() {
        const Model result = applyEditText(
            m_rig, "{'op': 'move_joint', 'bone': 'LeftForeArm', 'position': [0.4, 1.5, 0.05], 'mirror': true}");
        QVERIFY(getBindPosition(result, "RightForeArm").isApprox(Vector3f(-0.4F, 1.5F, 0.05F), 1e-5F));
        QVERIFY(getBindPosition(result, "LeftHand").isApprox(getBindPosition(m_rig, "LeftHand"), 1e-5F));
        QCOMPARE_LT(measureBindError(m_rig, result), editTolerance);

        const editing::Symmetry symmetry = editing::findSymmetry(m_rig, humanoid::matchHumanoid(m_rig).map);
        const BoneIndex bone = getBone(m_rig, "LeftForeArm");
        const auto frame =
            editing::JointDragPreview(m_rig.skeleton, bone, symmetry.mirrorBones[bone], symmetry)
                .computeFrame({0.4F, 1.5F, 0.05F}, animation::samplePose(m_rig.skeleton, m_rig.clips[0], 0.2F));
        const auto expected =
            toModelSpace(result.skeleton, animation::samplePose(result.skeleton, result.clips[0], 0.2F));
        QVERIFY(frame.modelFromBone.back().isApprox(expected.back(), 1e-5F));
        for (const auto& [previewed, edited] :
             std::views::zip(computePosedPositions(m_rig.meshes[0], frame.modelFromSkinBone),
                             computePosedPositions(result.meshes[0], expected))) {
            QCOMPARE_LT((previewed - edited).norm(), editTolerance);
        }
    }

    void symmetrizesAboutOffCenterRotatedPlane() {
        Model offCenter = m_rig;
        for (Pose* pose : {&offCenter.skeleton.bindPose, &offCenter.skeleton.nodePose}) {
            pose->front().translation = {0.5F, 0, 0.2F};
        }
        const Model symmetric = applyEditText(offCenter, "{'op': 'transform', 'rotation_deg': [0, 35, 0]}");
        const Model displaced =
            applyEditText(symmetric, "{'op': 'move_joint', 'bone': 'RightLeg', 'position': [0.4, 0.5, 0]}");
        QCOMPARE_LT(measureJointError(symmetric, applyEditText(displaced, "{'op': 'symmetrize', 'from': 'left'}")),
                    editTolerance);
    }

    void pairsUnnamedBonesByPosition() {
        const Model model{.skeleton = buildTestSkeleton(
                              {{"a"}, {"b", "a", {1, 1, 0}}, {"c", "a", {-1, 1, 0}}, {"d", "c", {-1, 0, 0}}})};
        const editing::Symmetry symmetry = editing::findSymmetry(model, {});
        QCOMPARE(symmetry.mirrorBones, (std::vector{noBone, 2, 1, noBone}));
        QVERIFY(symmetry.sides[1] == humanoid::Side::Left);
    }

    void orientsTowardMainChild() {
        const Model result =
            applyEditText(m_rig, "{'op': 'orient', 'aim_axis': '-x', 'up_axis': '+y', 'up_direction': [0, 0, 1]}");
        QCOMPARE_LT(measureMotionError(m_rig, result), editTolerance);
        for (const auto& [bone, child] :
             {std::pair("Hips", "Spine"), std::pair("Spine2", "Neck"), std::pair("LeftForeArm", "LeftHand"),
              std::pair("LeftHand", "LeftHandMiddle1")}) {
            const Eigen::Matrix3f axes = 100 * getBindFrame(result, bone).linear();
            QVERIFY2((-axes.col(0)).isApprox(getBindDirection(result, bone, child), 1e-4F) && axes(2, 1) > 0.9F, bone);
        }
        QVERIFY(
            getBindFrame(result, "LeftTwist").linear().isApprox(getBindFrame(result, "LeftForeArm").linear(), 1e-5F));
    }

    void rollsMirrorBoneByOppositeAngle() {
        const Model result = applyEditText(m_rig, "{'op': 'roll', 'bone': 'LeftArm', 'angle_deg': 70, 'mirror': true}");
        QCOMPARE_LT(measureMotionError(m_rig, result), editTolerance);
        for (const auto& [side, degrees] : {std::pair<std::string, float>("Left", 70), {"Right", -70}}) {
            const Quaternionf rotation = makeRotation(getBindDirection(m_rig, side + "Arm", side + "ForeArm"), degrees);
            QVERIFY(getBindFrame(result, side + "Arm")
                        .linear()
                        .isApprox(rotation * getBindFrame(m_rig, side + "Arm").linear(), 1e-4F));
        }
    }

    void setsRestPoseAndKeepsJointMotion() {
        Model source = m_rig;
        source.skeleton.nodePose = source.skeleton.bindPose;
        const Model aPose = applyEditText(source, "{'op': 'set_rest_pose', 'pose': 'a'}");
        QVERIFY(getBindDirection(aPose, "RightArm", "RightHand").isApprox(Vector3f(-1, -1, 0).normalized(), 1e-3F));
        QCOMPARE_LT(measureJointError(source, aPose), editTolerance);
        const BoneIndex arm = getBone(source, "RightArm");
        QVERIFY(aPose.skeleton.nodePose[arm].rotation == aPose.skeleton.bindPose[arm].rotation);
        QVERIFY((getBindFrame(aPose, "RightHand") * aPose.meshes[1].skin.joints[0].boneFromMesh)
                    .affine()
                    .isIdentity(1e-4F));
        const Model tPose = applyEditText(aPose, "{'op': 'set_rest_pose', 'pose': 't'}");
        QVERIFY(getBindDirection(tPose, "LeftArm", "LeftHand").isApprox(Vector3f::UnitX(), 1e-3F));

        Model posed = m_rig;
        posed.skeleton.bindPose = animation::samplePose(m_rig.skeleton, m_rig.clips[2], 4 / 30.0F);
        QCOMPARE_LT(measureBindError(posed, applyEditText(m_rig, "{'op': 'set_rest_pose', 'pose': 'Cubic@4'}")),
                    editTolerance);
        const Model rotated = applyEditText(m_rig, "{'op': 'set_rest_pose', 'rotations': {'RightArm': [0, 3, 0, 4]}}");
        QVERIFY(rotated.skeleton.bindPose[arm].rotation.isApprox(Quaternionf(0.8F, 0, 0.6F, 0)));
    }

    void mergesArmaturesByNameOrPosition() {
        Model expected = m_rig;
        expected.meshes.push_back(m_rig.meshes.front());
        for (const bool keepsNames : {true, false}) {
            const Model source = addDuplicateArmature(m_rig, keepsNames);
            Model withLargerBody = source;
            withLargerBody.meshes.push_back(m_rig.meshes.front());
            withLargerBody.meshes.back().name = "Copy";
            const Model result = applyEditText(applyEditText(withLargerBody, "{'op': 'merge_armatures'}"),
                                               "{'op': 'delete_mesh', 'meshes': ['Copy']}");
            QCOMPARE(result.skeleton.size(), m_rig.skeleton.size() + 1);
            RT_COMPARE_TEXT(getParentName(result, "Cape"), "Spine2");
            QVERIFY(getBindFrame(result, "Cape").isApprox(getBindFrame(source, "Cape"), 1e-5F));
            QCOMPARE_LT(measureMotionError(expected, result), editTolerance);
        }
    }

    void keepsIkTargetsWhenMerging() {
        Model source = m_rig;
        const Affine3f armatureFromModel = getBindFrame(source, "Armature").inverse();
        source.skeleton.add({"FootTarget", 0},
                            {.translation = armatureFromModel * getBindPosition(source, "LeftFoot")});
        Diagnostics diagnostics;
        QCOMPARE(applyEditText(source, "{'op': 'merge_armatures'}", &diagnostics).skeleton.size(),
                 source.skeleton.size());
        QVERIFY(findByCode(diagnostics, "edit.no-effect"));
    }

    void deletesMeshWithItsBindings() {
        const Model result = applyEditText(m_rig, "{'op': 'delete_mesh', 'meshes': ['Body']}");
        RT_COMPARE_TEXT(result.meshes.at(result.clips[0].morphs.at(0).mesh).name, "Sword");
        QCOMPARE(result.expressions[0].bindings.size(), 1);
    }

    void rejectsInvalidEdits_data() {
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("expected");
        for (const auto& [edit, expected] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"7", "must be an object"},
                 {"{'op': 'explode'}", "'op' is \"explode\""},
                 {"{'op': 'apply_scale', 'mirror': false}", "'mirror' is false"},
                 {"{'op': 'add_bone', 'name': 'A', 'position': [0, 0, 0]}", "'parent' is missing"},
                 {"{'op': 'add_root', 'name': 'Hips'}", "'name' is \"Hips\""},
                 {"{'op': 'add_root', 'name': 'A\\nB'}", "control character"},
                 {"{'op': 'transform', 'scale': 0}", "'scale' must be"},
                 {"{'op': 'transform', 'scale': 2, 'height': 1}", "not both"},
                 {"{'op': 'rename', 'bone': 'Hips'}", "'name' is missing"},
                 {"{'op': 'rename', 'pattern': '(', 'replacement': ''}", "'pattern' is \"(\""},
                 {"{'op': 'rename', 'pattern': 'Left', 'replacement': '$1'}", "only 0 groups"},
                 {"{'op': 'rename', 'pattern': 'Left', 'replacement': 'Right'}", "the same name"},
                 {"{'op': 'rename', 'pattern': '^Hips$', 'replacement': ''}", "blank"},
                 {"{'op': 'delete', 'bones': ['Tail']}", "\"Tail\""},
                 {"{'op': 'delete', 'bones': ['Armature', 'Hips']}", "no kept ancestor"},
                 {"{'op': 'reparent', 'bone': 'Spine', 'parent': 'Head'}", "cycle"},
                 {"{'op': 'orient', 'aim_axis': '+y', 'up_axis': '-y', 'up_direction': [0, 0, 1]}",
                  "'up_axis' is \"-y\""},
                 {"{'op': 'orient', 'aim_axis': '+y', 'up_axis': '+z', 'up_direction': [0, 0, 0]}", "'up_direction'"},
                 {"{'op': 'symmetrize', 'from': 'center'}", "center"},
                 {"{'op': 'set_rest_pose', 'pose': 'Run@0'}", "no clip 'Run'"},
                 {"{'op': 'set_rest_pose', 'pose': 'Step@10'}", "frames 0 to 9"},
                 {"{'op': 'set_rest_pose', 'rotations': {'Hips': [0, 0, 0, 0]}}", "zero length"},
                 {"{'op': 'delete_mesh', 'meshes': ['Hat']}", "no mesh 'Hat'"}}) {
            QTest::newRow(edit) << edit << expected;
        }
    }

    void rejectsInvalidEdits() {
        QFETCH(const QString, edit);
        QFETCH(const QString, expected);
        QString message;
        try {
            applyEditText(m_rig, edit.toStdString());
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        QVERIFY2(message.contains(expected) && message.contains("[edit.invalid]"), qPrintable(message));
    }

    void rejectsOverflow() {
        Diagnostics diagnostics;
        const editing::EditStack edits(8, parseEditText("{'op': 'transform', 'scale': 1e6}"));
        RT_COMPARE_TEXT(getErrorCode(editing::applyEdits(m_rig, edits, diagnostics)), "edit.invalid");
    }
};

RT_TEST_CLASS(SkeletonEditTest);

}  // namespace rigtailor::test

#include "SkeletonEditTest.moc"
