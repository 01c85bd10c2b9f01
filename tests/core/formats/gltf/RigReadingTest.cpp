#include "core/animation/Sampling.h"
#include "tests/core/formats/gltf/GltfBuilder.h"
#include "tests/support/RigBuilder.h"

#include <format>

namespace rigtailor::test {
namespace {

constexpr const char* rotationZ90 = "[0, 0, 0.70710678, 0.70710678]";

Vector3f getBindPosition(const Model& model, std::string_view bone) {
    return toModelSpace(model.skeleton, model.skeleton.bindPose)[model.skeleton.find(bone).value()].translation();
}

/// Returns the bone names with non-joints in parentheses, such as "(Armature) base middle".
std::string formatBoneList(const Model& model) {
    std::string list;
    for (const Bone& bone : model.skeleton.bones) {
        list += (list.empty() ? "" : " ") + (bone.isJoint ? bone.name : "(" + bone.name + ")");
    }
    return list;
}

/// Returns the strip's bind transforms (Y = 0, 1 and 2) premultiplied by `meshFromRig`.
std::vector<Affine3f> transformStripJoints(const Affine3f& meshFromRig) {
    return {meshFromRig, meshFromRig * Eigen::Translation3f(0, 1, 0), meshFromRig * Eigen::Translation3f(0, 2, 0)};
}

}  // namespace

class RigReadingTest : public QObject {
    Q_OBJECT

    GltfBuilder m_file;

private slots:
    void init() { m_file = GltfBuilder::createSkinnedStrip(); }

    void readsASkinnedStripInBothContainers() {
        for (const auto& [bytes, format] :
             {std::pair{m_file.toGlb(), FileFormat::Glb}, {m_file.toGltf(), FileFormat::Gltf}}) {
            const Model model = unwrap(openGltfBytes(bytes));
            QCOMPARE(model.format, format);
            RT_COMPARE_TEXT(formatBoneList(model), "base middle tip");
            RT_COMPARE_TEXT(model.clips.at(0).name, "bend");
            QCOMPARE(model.clips[0].duration, 1.0F);
            const Pose pose = animation::samplePose(model.skeleton, model.clips[0], 1);
            RT_COMPARE_POINT(computePosedVertices(model, pose)[5], -1, 2, 0);
        }
    }

    void separatesNodePoseFromBindPose() {
        m_file.setJson("/nodes/0/translation", "[5, 0, 0]");
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        m_file.setJson("/nodes/2/children", "[4]");
        m_file.setJson("/nodes/4", R"({"name": "socket", "translation": [0, 0.5, 0]})");
        const Model model = m_file.readModel();
        RT_COMPARE_POINT(getBindPosition(model, "tip"), 0, 2, 0);
        RT_COMPARE_POINT(getBindPosition(model, "socket"), 0, 2.5, 0);
        RT_COMPARE_POINT(computePosedVertices(model, model.skeleton.bindPose)[5], 1, 2, 0);
        RT_COMPARE_POINT(computePosedVertices(model, model.skeleton.nodePose)[5], 4, 2, 0);
    }

    void usesNodePoseForUniformSkinTransform() {
        m_file.setJson("/nodes/4",
                       R"({"name": "stand", "children": [0], "matrix": [0,0,-2,0, 0,2,0,0, 2,0,0,0, 1,0,3,1]})");
        const Model model = m_file.readModel();
        RT_COMPARE_TEXT(formatBoneList(model), "(stand) base middle tip");
        RT_COMPARE_POINT(getBindPosition(model, "tip"), 1, 4, 3);
        RT_COMPARE_POINT(model.meshes[0].positions[5], 1, 4, 1);
        RT_COMPARE_POINT(model.meshes[0].normals[5], 1, 0, 0);
        RT_COMPARE_POINT(computePosedVertices(model, model.skeleton.bindPose)[5], 1, 4, 1);
    }

    void transformsPosedSkinByMeshNode() {
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        m_file.setJson("/nodes/4", R"({"children": [0, 3], "translation": [0, 0, 7]})");
        RT_COMPARE_POINT(getBindPosition(m_file.readModel(), "tip"), 0, 2, 7);
    }

    void appliesArmatureTransformOnce() {
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        m_file.setJson("/nodes/4", R"({"children": [0, 3], "translation": [0, 0, 7]})");
        m_file.setInverseBindMatrices(0, transformStripJoints(Affine3f(Eigen::Translation3f(0, 0, 7))));
        RT_COMPARE_POINT(getBindPosition(m_file.readModel(), "tip"), 0, 2, 7);
    }

    void recoversQuantizationScale() {
        m_file.setJson("/extensionsRequired", R"(["KHR_mesh_quantization"])");
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        const std::vector<std::int16_t> positions{0, 0, 0, 64, 0, 0, 0, 64, 0, 64, 64, 0, 0, 128, 0, 64, 128, 0};
        m_file.setAttribute("POSITION", m_file.addAccessor(3, positions));
        m_file.setInverseBindMatrices(0, transformStripJoints(Affine3f(Eigen::Scaling(64.0F))));
        const Model model = m_file.readModel();
        RT_COMPARE_POINT(getBindPosition(model, "tip"), 0, 2, 0);
        RT_COMPARE_POINT(model.meshes[0].positions[5], 1, 2, 0);
    }

    void ignoresPlaceholderMatrixOfUnweightedJoint() {
        m_file.setJson("/nodes/1/translation", "[0.5, 1, 0]");
        std::vector<std::uint8_t> joints(24, 0);
        std::fill(joints.begin() + 12, joints.end(), 2);
        m_file.setAttribute("JOINTS_0", m_file.addAccessor(4, joints));
        RT_COMPARE_POINT(getBindPosition(m_file.readModel(), "middle"), 0, 1, 0);

        std::vector<Affine3f> transforms = transformStripJoints(Affine3f::Identity());
        transforms[1].setIdentity();
        m_file.setInverseBindMatrices(0, transforms);
        const Model model = m_file.readModel();
        RT_COMPARE_POINT(getBindPosition(model, "middle"), 0.5, 1, 0);
        RT_COMPARE_POINT(getBindPosition(model, "tip"), 0, 2, 0);
    }

    void bindsInTheNodePoseWithoutMatrices() {
        m_file.eraseJson("/skins/0/inverseBindMatrices");
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        const Model model = m_file.readModel();
        RT_COMPARE_POINT(getBindPosition(model, "tip"), -1, 1, 0);
        RT_COMPARE_POINT(computePosedVertices(model, model.skeleton.bindPose)[5], -3, 2, 0);
    }

    void alignsSecondSkinWithFirst() {
        m_file.setJson("/nodes/1/rotation", rotationZ90);
        m_file.setJson("/nodes/4", R"({"name": "coat", "mesh": 0, "skin": 1})");
        m_file.setJson("/skins/1/joints", "[0, 1, 2]");
        m_file.setInverseBindMatrices(1, transformStripJoints(Affine3f(Eigen::Translation3f(0, 0, -3))));
        const Model model = m_file.readModel();
        RT_COMPARE_POINT(getBindPosition(model, "tip"), 0, 2, 0);
        RT_COMPARE_POINT(model.meshes.at(1).positions[5], 1, 2, 3);
        RT_COMPARE_POINT(computePosedVertices(model, model.skeleton.nodePose, 1)[5], -1, 2, 3);
    }

    void sortsBonesAndAssignsDefaultNames() {
        m_file = GltfBuilder();
        m_file.setJson("/nodes",
                       R"([{"name": "twin"}, {"children": [0]}, {"name": "twin", "children": [1]}, {"name": "far"}])");
        m_file.setJson("/skins/0/joints", "[0, 1, 2]");
        const Model model = m_file.readModel();
        RT_COMPARE_TEXT(formatBoneList(model), "twin node_1 twin");
        QCOMPARE(model.skeleton.bones[2].parent, 1);
    }

    void infersJointsWithoutSkin() {
        m_file = GltfBuilder();
        m_file.setJson("/nodes", R"([{"name": "Armature", "children": [1]}, {"name": "hips", "children": [2]},
                               {"name": "end"}, {"name": "Camera", "camera": 0}])");
        RT_COMPARE_TEXT(formatBoneList(m_file.readModel()), "Armature hips end");
        m_file.addChannel(1, "translation", {0}, {0, 1, 0});
        m_file.addChannel(3, "translation", {0}, {0, 1, 0});
        const Model model = m_file.readModel();
        RT_COMPARE_TEXT(formatBoneList(model), "(Armature) hips end");
        RT_COMPARE_TEXT(model.clips.at(0).name, "clip_0");
    }

    void attachesUnskinnedMeshToParentBone() {
        m_file.setJson("/nodes/2/children", "[3]");
        m_file.setJson("/nodes/3", R"({"name": "sword", "mesh": 0, "translation": [0, 0, 1]})");
        const Model model = m_file.readModel();
        RT_COMPARE_TEXT(formatBoneList(model), "base middle tip");
        QVERIFY(model.meshes.at(0).skin.isRigid);
        RT_COMPARE_POINT(model.meshes[0].positions[1], 1, 2, 1);
        const Pose pose = animation::samplePose(model.skeleton, model.clips[0], 1);
        RT_COMPARE_POINT(computePosedVertices(model, pose)[1], -1, 2, 1);
    }

    void readsEachInterpolation() {
        m_file.addChannel(0, "translation", {0, 2}, {0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0},
                          "CUBICSPLINE");
        m_file.addChannel(2, "scale", {0, 1.5}, {1, 1, 1, 2, 2, 2}, "STEP");
        const Model model = m_file.readModel();
        const Pose pose = animation::samplePose(model.skeleton, model.clips[0], 1);
        QCOMPARE(model.clips[0].duration, 2.0F);
        RT_COMPARE_POINT(pose[0].translation, 1, 1, 0);
        RT_COMPARE_POINT(pose[2].scale, 1, 1, 1);
        RT_COMPARE_NEAR(measureAngle(pose[1].rotation, makeRotation(Vector3f::UnitZ(), 90)), 0, 0.1);
    }

    void resolvesAnimationPointer() {
        m_file.setJson("/extensionsRequired", R"(["KHR_animation_pointer"])");
        m_file.setJson("/animations/0/channels/0/target", R"({"path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/2/rotation"}}})");
        const Model model = m_file.readModel();
        const Pose pose = animation::samplePose(model.skeleton, model.clips[0], 1);
        RT_COMPARE_NEAR(measureAngle(pose[2].rotation, makeRotation(Vector3f::UnitZ(), 90)), 0, 0.1);
    }

    void warnsOfIgnoredExtension() {
        m_file.setJson("/extensionsUsed", R"(["MSFT_lod"])");
        Diagnostics diagnostics;
        QVERIFY(openGltfBytes(m_file.toGlb(), &diagnostics).has_value());
        QVERIFY(contains(diagnostics.at(0).message, "MSFT_lod"));
    }

    void keepsDiscontinuityAndStartsAtZero() {
        m_file.addChannel(0, "translation", {-1, 0, 0}, {0, 0, 0, 1, 0, 0, 9, 0, 0});
        const Model model = m_file.readModel();
        QCOMPARE(model.clips[0].duration, 2.0F);
        RT_COMPARE_POINT(animation::samplePose(model.skeleton, model.clips[0], 0.5)[0].translation, 0.5, 0, 0);
        RT_COMPARE_POINT(animation::samplePose(model.skeleton, model.clips[0], 1.001F)[0].translation, 9, 0, 0);
    }

    void infersFrameRateFromKeyTimes() {
        QCOMPARE(m_file.readModel().clips[0].framesPerSecond, 30.0F);
        m_file.addChannel(0, "translation", {0, 0.042F, 0.083F, 0.125F, 1}, std::vector<float>(15));
        QCOMPARE(m_file.readModel().clips[0].framesPerSecond, 24.0F);
    }

    void convertsHumanoidRolesToVrm1Names() {
        const std::map<std::string, BoneIndex> roles{{"hips", 0}, {"leftThumbMetacarpal", 1}, {"leftThumbProximal", 2}};
        const char* vrm1Bones =
            R"({"hips": {"node": 0}, "leftThumbMetacarpal": {"node": 1}, "leftThumbProximal": {"node": 2}})";
        const char* vrm0Bones = R"([{"bone": "hips", "node": 0}, {"bone": "leftThumbProximal", "node": 1},
                                {"bone": "leftThumbIntermediate", "node": 2}, {"bone": "jaw", "node": -1}])";
        for (const auto& [extension, bones, format] : {std::tuple{"VRM", vrm0Bones, FileFormat::Vrm},
                                                       {"VRMC_vrm", vrm1Bones, FileFormat::Vrm},
                                                       {"VRMC_vrm_animation", vrm1Bones, FileFormat::Vrma}}) {
            m_file.eraseJson("/skins");
            m_file.eraseJson("/nodes/3/skin");
            m_file.setJson("/extensions", "{}");
            m_file.setJson(std::format("/extensions/{}/humanoid/humanBones", extension), bones);
            const Model model = m_file.readModel();
            QCOMPARE(model.format, format);
            RT_COMPARE_TEXT(formatBoneList(model), "base middle tip");
            QCOMPARE(model.declaredRoles, roles);
        }
    }

    void opensOnlyTheDefaultScene() {
        m_file.setJson("/nodes/4", R"({"name": "elsewhere", "mesh": 0})");
        m_file.setJson("/scenes", R"([{"nodes": [4]}, {"nodes": [0, 3]}])");
        m_file.setJson("/scene", 1);
        Diagnostics diagnostics;
        const Model model = m_file.readModel(&diagnostics);
        QCOMPARE(model.meshes.size(), 1);
        RT_COMPARE_TEXT(model.meshes[0].name, "strip");
        QVERIFY(findByCode(diagnostics, "gltf.other-scenes"));
    }
};

RT_TEST_CLASS(RigReadingTest);

}  // namespace rigtailor::test

#include "RigReadingTest.moc"
