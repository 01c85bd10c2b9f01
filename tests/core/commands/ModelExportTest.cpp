#include "core/operations/ModelExport.h"

#include "core/animation/Sampling.h"
#include "core/builtin/RetargetSample.h"
#include "core/editing/Edit.h"
#include "core/humanoid/BodyFrame.h"
#include "core/humanoid/Matcher.h"
#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"
#include "core/operations/ClipLibrary.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class ModelExportTest : public QObject, SessionFixture {
    Q_OBJECT

    struct Export {
        Model model;  ///< The written file, read again.
        FeatureCounts dropped;
        Diagnostics diagnostics;
        size_t fileCount = 0;
    };

    Export exportModel(const Model& model, std::string_view name, const operations::ExportOptions& options = {},
                       const ProjectModel& settings = {}) const {
        operations::Context context({}, {});
        const fs::path output = m_directory.getPath(name);
        const FilePlan plan = unwrap(operations::planModelExport(context, model, settings, output, options));
        unwrap(commitFiles(plan));
        return {*unwrap(openAsset(output)).model, context.dropped.value(), context.diagnostics, plan.size()};
    }

    static std::string getExportError(const Model& model, const char* name,
                                      const operations::ExportOptions& options = {}) {
        operations::Context context({}, {});
        return getErrorCode(operations::planModelExport(context, model, {}, name, options));
    }

    static Model createModelWithHiddenMesh() {
        Model model = createChainModel();
        model.format = FileFormat::Fbx;
        model.meshes.push_back(Mesh(model.meshes.front()));
        model.meshes.back().name = "Hidden";
        model.meshes.back().isHidden = true;
        return model;
    }

    /// Returns a VRM 0 file whose nodes are the humanoid joints of `avatar`, a VRM 1 model, rotated to face -Z.
    static std::string createVrm0Text(const Model& avatar) {
        const auto joints = humanoid::computeJointPositions(avatar.skeleton, avatar.skeleton.nodePose);
        Json root{{"asset", {{"version", "2.0"}}}};
        for (BoneIndex bone = 0; bone < avatar.skeleton.size(); ++bone) {
            const BoneIndex parent = avatar.skeleton.bones[bone].parent;
            const Vector3f offset = parent == noBone ? joints[bone] : Vector3f(joints[bone] - joints[parent]);
            root["nodes"][bone]["name"] = avatar.skeleton.bones[bone].name;
            root["nodes"][bone]["translation"] = {-offset.x(), offset.y(), -offset.z()};
            if (parent != noBone) {
                root["nodes"][parent]["children"].push_back(bone);
            }
        }
        for (const auto& [role, bone] : avatar.declaredRoles) {
            if (!role.contains("Thumb")) {
                root["extensions"]["VRM"]["humanoid"]["humanBones"].push_back({{"bone", role}, {"node", bone}});
            }
        }
        return root.dump();
    }

    static Model editModel(const Model& model, const editing::EditStack& edits) {
        Diagnostics diagnostics;
        return unwrap(editing::applyEdits(model, edits, diagnostics));
    }

    /// Returns `avatar` after one edit of each kind that rotates bones.
    static Model rotateAvatar(const Model& avatar) {
        using editing::EditType;
        const std::string arm = avatar.skeleton.bones[avatar.declaredRoles.at("leftLowerArm")].name;
        const editing::EditStack edits{{.type = EditType::SetRestPose, .pose = "a"},
                                       {.type = EditType::Roll, .bone = arm, .angleDegrees = 40.0F},
                                       {.rotationDegrees = Vector3f(0, 30, 0)}};
        return editModel(avatar, edits);
    }

    static void compareRestJoints(const Model& actual, const Model& expected) {
        const auto actualJoints = humanoid::computeJointPositions(actual.skeleton, actual.skeleton.nodePose);
        const auto expectedJoints = humanoid::computeJointPositions(expected.skeleton, expected.skeleton.nodePose);
        for (const auto& [role, bone] : expected.declaredRoles) {
            RT_COMPARE_NEAR((actualJoints[actual.declaredRoles.at(role)] - expectedJoints[bone]).norm(), 0, 1e-4);
        }
    }

    Model createAvatar() const {
        Model model = buildFamilyRig().model;
        model.meshes = {createBoneTriangles(model.skeleton)};
        return exportModel(model, "source.vrm").model;
    }

    Model createVrm0Avatar() const {
        const fs::path path = m_directory.getPath("vrm0.gltf");
        FilePlan plan;
        plan.push_back({.path = path, .bytes = createVrm0Text(createAvatar())});
        unwrap(commitFiles(plan));
        return *unwrap(openAsset(path)).model;
    }

private slots:
    void restoresTPoseAndFacingOfEditedVrm1() {
        const Model avatar = createAvatar();
        const Export result = exportModel(rotateAvatar(avatar), "edited.vrm");
        QVERIFY(result.dropped.contains("edited bone rest pose") && result.dropped.contains("edited model rotation"));
        QVERIFY(!result.dropped.contains("edited bone orientation"));
        compareRestJoints(result.model, avatar);
        const Skeleton& skeleton = result.model.skeleton;
        const auto positions =
            computePosedPositions(result.model.meshes.at(0), toModelSpace(skeleton, skeleton.nodePose));
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
            RT_COMPARE_NEAR((positions[vertex] - avatar.meshes[0].positions.at(vertex)).norm(), 0, 1e-4);
        }
    }

    void normalizesNodesOfEditedVrm0() {
        const Model avatar = createVrm0Avatar();
        QCOMPARE(exportModel(avatar, "unedited.vrm").dropped, FeatureCounts());
        const Export result = exportModel(rotateAvatar(avatar), "edited.vrm");
        QCOMPARE(result.dropped.at("edited bone orientation"), size_t{1});
        compareRestJoints(result.model, avatar);
        for (const Transform& transform : result.model.skeleton.nodePose) {
            QVERIFY(transform.matrix().linear().isIdentity(1e-6F));
        }
    }

    void normalizesAddedBonesOfVrm0() {
        using editing::EditType;
        const Model avatar = createVrm0Avatar();
        const std::string head = avatar.skeleton.bones[avatar.declaredRoles.at("head")].name;
        const editing::EditStack edits{
            {.type = EditType::AddBone, .parent = head, .name = "Horn", .position = Vector3f(0, 2, 0)},
            {.type = EditType::AddBone, .parent = "Horn", .name = "Tip", .position = Vector3f(0.3F, 2.2F, 0)},
            {.type = EditType::Roll, .bone = "Horn", .angleDegrees = 60.0F}};
        const Export result = exportModel(editModel(avatar, edits), "added.vrm");
        QCOMPARE(result.dropped.at("edited bone orientation"), size_t{1});
        for (const Transform& transform : result.model.skeleton.nodePose) {
            QVERIFY(transform.matrix().linear().isIdentity(1e-6F));
        }
    }

    void keepsPositionOfAvatarRotatedAboutY() {
        const Model avatar = createAvatar();
        const editing::Edit translation{.position = Vector3f(1, 2, 3)};
        editing::Edit rotation = translation;
        rotation.rotationDegrees = Vector3f(0, 90, 0);
        const Export result = exportModel(editModel(avatar, editing::EditStack{rotation}), "rotated.vrm");
        QVERIFY(result.dropped.contains("edited model rotation"));
        compareRestJoints(result.model, editModel(avatar, editing::EditStack{translation}));
    }

    void rejectsAvatarRotatedAboutX() {
        const editing::EditStack edits{{.position = Vector3f(0, 0.5F, 0)}, {.rotationDegrees = Vector3f(5, 0, 0)}};
        const Model avatar = editModel(createAvatar(), edits);
        RT_COMPARE_TEXT(getExportError(avatar, "tilted.vrm"), "export.vrm-tilted");
        QVERIFY(!exportModel(avatar, "tilted.glb").dropped.contains("edited model rotation"));
    }

    void keepsSavedPoseOfOtherBonesInEditedVrm() {
        LabeledRig rig = buildFamilyRig();
        rig.model.skeleton.add({.name = "Prop", .parent = rig.roles.at("head")}, {.translation = Vector3f(0, 0.2F, 0)});
        rig.model.meshes = {createBoneTriangles(rig.model.skeleton)};
        Model avatar = exportModel(rig.model, "source.vrm").model;
        Transform& saved = avatar.skeleton.nodePose[avatar.skeleton.find("Prop").value()];
        saved.translation.x() += 0.5F;
        const editing::EditStack edits{{.type = editing::EditType::SetRestPose, .pose = "a"}};
        const Model result = exportModel(editModel(avatar, edits), "edited.vrm").model;
        compareRestJoints(result, avatar);
        const Transform& written = result.skeleton.nodePose[result.skeleton.find("Prop").value()];
        QVERIFY(isSameTransform(written.matrix(), saved.matrix(), 1e-4F));
    }

    void reportsMissingMapsOfGltfInFbx() {
        const fs::path path = m_directory.getPath("missing.gltf");
        exportModel(createChainModel(), "chain.gltf");
        Json root = Json::parse(m_directory.readFile("chain.gltf"));
        root["images"][0]["uri"] = "missing.png";
        root["textures"][0]["source"] = 0;
        root["materials"][0]["normalTexture"]["index"] = 0;
        root["materials"][0]["emissiveTexture"]["index"] = 0;
        root["materials"][0]["emissiveFactor"] = {1, 1, 1};
        root["meshes"][0]["primitives"][0]["material"] = 0;
        FilePlan plan;
        plan.push_back({.path = path, .bytes = root.dump()});
        unwrap(commitFiles(plan));
        const Model model = *unwrap(openAsset(path)).model;
        const Export fbx = exportModel(model, "missing.fbx");
        QCOMPARE(fbx.dropped.at("missing texture"), size_t{2});
        QVERIFY(fbx.model.materials.at(0).emissiveColor.isZero());
        QVERIFY(!exportModel(model, "missing.glb").dropped.contains("missing texture"));
    }

    void reportsMorphTracksOfAnimationOnlyGltf() {
        Model model = createChainModel();
        model.meshes[0].morphs = {{"smile", model.meshes[0].positions}};
        model.clips[0].morphs = {{.weight = {.times = {0.0F}, .values = {1.0F}}}};
        QCOMPARE(exportModel(model, "a.glb", {.isAnimationOnly = true}).dropped, (FeatureCounts{{"morph track", 1}}));
    }

    void reportsNothingForLosslessExport() {
        for (const char* name : {"chain.glb", "chain.gltf", "chain.fbx"}) {
            const Export result = exportModel(createChainModel(), name);
            QCOMPARE(result.dropped, FeatureCounts());
            QCOMPARE(findByCode(result.diagnostics, "export.dropped"), nullptr);
            QCOMPARE(result.model.clips.size(), 1U);
        }
    }

    void omitsHiddenMeshUnlessFormatHasVisibility() {
        const Model model = createModelWithHiddenMesh();
        const Export glb = exportModel(model, "default.glb");
        QCOMPARE(glb.model.meshes.size(), 1U);
        QCOMPARE(glb.dropped, (FeatureCounts{{"hidden mesh", 1}}));
        QVERIFY(findByCode(glb.diagnostics, "export.dropped"));

        const Export complete = exportModel(model, "all.glb", {.includesAllMeshes = true});
        QCOMPARE(computeMeshVisibility(complete.model), (std::vector{true, true}));
        QCOMPARE(complete.dropped, FeatureCounts());

        const Export fbx = exportModel(model, "default.fbx");
        QCOMPARE(computeMeshVisibility(fbx.model), (std::vector{true, false}));
        QCOMPARE(fbx.dropped, FeatureCounts());
    }

    void reportsOnlyUnrequestedOmissions() {
        Model model = createChainModel();
        model.clips.push_back(createRotationClip(0, makeRotation(Vector3f::UnitX(), 30)));
        model.clips.back().name = "Second";
        QCOMPARE(exportModel(model, "all.bvh").dropped, (FeatureCounts{{"clip", 1}, {"mesh", 1}}));
        const Export animation = exportModel(model, "animation.fbx", {.isAnimationOnly = true});
        QCOMPARE(animation.dropped, FeatureCounts());
        QCOMPARE(animation.model.meshes.size(), 0U);
        QCOMPARE(animation.model.clips.size(), 2U);
    }

    void reportsFeaturesThatFormatLacks() {
        Model model = createChainModel();
        model.sceneObjects = {{.name = "Camera", .camera = CameraLens()}};
        model.springRig.springBones = {{.name = "Tail", .joints = {{1}, {2}}}};
        model.unreadFeatures = {{"constraint", 3}};
        model.metadata.forbidsModification = true;
        const Export glb = exportModel(model, "a.glb");
        QCOMPARE(glb.dropped, (FeatureCounts{{"constraint", 3}, {"spring bone", 1}}));
        QVERIFY(findByCode(glb.diagnostics, "model.license-restricted"));
        QCOMPARE(exportModel(model, "a.smd").dropped.at("camera"), 1U);
    }

    void writesVrmInTPoseFacingForward() {
        LabeledRig rig = transformRig(applyAPose(buildFamilyRig()), {makeRotation(Vector3f::UnitY(), 90)});
        rig.model.meshes = {createBoneTriangles(rig.model.skeleton)};
        const Model avatar = exportModel(rig.model, "avatar.vrm").model;
        QCOMPARE(avatar.format, FileFormat::Vrm);
        const auto joints = humanoid::computeJointPositions(avatar.skeleton, avatar.skeleton.nodePose);
        const Vector3f arm =
            joints[avatar.declaredRoles.at("leftHand")] - joints[avatar.declaredRoles.at("leftUpperArm")];
        RT_COMPARE_NEAR(arm.normalized().x(), 1, 1e-3);
        RT_COMPARE_TEXT(getExportError(createChainModel(), "chain.vrm"), "export.not-humanoid");
    }

    void keepsClipsUprightIfBindPoseIsHorizontal() {
        Model model = buildFamilyRig().model;
        model.clips = {createRotationClip(0, model.skeleton.nodePose[0].rotation)};
        const auto tilt = makeRotation(Vector3f::UnitX(), 90);
        for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
            if (Transform& bind = model.skeleton.bindPose[bone]; model.skeleton.bones[bone].parent == noBone) {
                bind.rotation = tilt * bind.rotation;
                bind.translation = tilt * bind.translation;
            }
        }
        model.meshes = {createBoneTriangles(model.skeleton)};
        const Model avatar = exportModel(model, "upright.vrm").model;
        const Skeleton& skeleton = avatar.skeleton;
        for (const Pose& pose : {skeleton.nodePose, animation::samplePose(skeleton, avatar.clips.at(0), 1)}) {
            const auto joints = humanoid::computeJointPositions(skeleton, pose);
            const Vector3f torso = joints[avatar.declaredRoles.at("head")] - joints[avatar.declaredRoles.at("hips")];
            QCOMPARE_GT(torso.normalized().y(), 0.9F);
        }
    }

    void reportsMorphTracksOfAnimationSmds() {
        const Model model = createChainModel();
        Clip clip = model.clips.at(0);
        clip.morphs.push_back({.weight = {.times = {0.0F}, .values = {1.0F}}});
        operations::Context context({}, {});
        const fs::path output = m_directory.getPath("clips");
        const FilePlan plan = unwrap(operations::planClipLibrary(context, model, {}, {clip, clip}, output, {}));
        QCOMPARE(plan.size(), size_t{2});
        QCOMPARE(context.dropped.value(), (FeatureCounts{{"morph track", 2}}));
    }

    void reparentsSpineUnderHipsInVrm() {
        LabeledRig rig = buildFamilyRig();
        rig.model.declaredRoles = rig.roles;
        Skeleton& skeleton = rig.model.skeleton;
        const BoneIndex spine = rig.roles.at("spine");
        skeleton.bindPose[spine] = Transform::fromMatrix(toModelSpace(skeleton, skeleton.bindPose)[spine]);
        skeleton.nodePose = skeleton.bindPose;
        skeleton.bones[spine].parent = noBone;
        const Model avatar = exportModel(rig.model, "sibling.vrm").model;
        QVERIFY(avatar.skeleton.isAncestor(avatar.declaredRoles.at("hips"), avatar.declaredRoles.at("spine")));
    }

    void writesCorrectedMapIntoVrm() {
        const Model avatar = exportModel(builtin::buildSampleSource(), "avatar.vrm").model;
        QVERIFY(avatar.declaredRoles.contains("leftToes"));
        const ProjectModel settings{.map = StoredMap{.overrides = {{"leftToes", ""}}}};
        QVERIFY(!exportModel(avatar, "corrected.vrm", {}, settings).model.declaredRoles.contains("leftToes"));
    }

    void appliesPresets() {
        Model model = createChainModel();
        model.skeleton.add({"Prop"}, {.scale = Vector3f::Constant(0.01F)});
        const Skeleton skeleton =
            exportModel(model, "a.fbx", {.preset = operations::ExportPreset::Unreal}).model.skeleton;
        QCOMPARE(std::ranges::count(skeleton.bones, noBone, &Bone::parent), 1);
        QCOMPARE(skeleton.size(), model.skeleton.size() + 1);
        RT_COMPARE_NEAR(skeleton.bindPose[skeleton.find("Prop").value()].scale.x(), 1, 1e-5);
        RT_COMPARE_TEXT(getExportError(model, "a.glb", {.preset = operations::ExportPreset::Unity}),
                        "export.preset-extension");
    }

    void repliesWithDroppedFeatures() {
        exportModel(createModelWithHiddenMesh(), "source.fbx");
        const auto result =
            runCommand("model.convert", {{"path", getPath("source.fbx")}, {"out", getPath("result.glb")}});
        RT_COMPARE_TEXT(Json::parse(result.replyJson)["dropped"].dump(), R"([{"feature":"hidden mesh","count":1}])");
    }
};

RT_TEST_CLASS(ModelExportTest);

}  // namespace rigtailor::test

#include "ModelExportTest.moc"
