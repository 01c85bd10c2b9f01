#include "core/model/Invariants.h"

#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <limits>

namespace rigtailor::test {
namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

Model buildCompleteModel() {
    Model model = createChainModel();
    Mesh& mesh = model.meshes[0];
    mesh.morphs = {{"Smile", mesh.positions}};
    mesh.attributes = {{"_RIGID", 1, std::vector<float>(mesh.positions.size())}};
    model.clips[0].morphs = {{0, 0, {{0, 1}, {0, 1}}}};
    model.materials = {{.name = "Skin", .texture = 0}};
    model.textures = {{"skin", "bytes"}};
    model.bodyGroups = {{"Body", {{"Shown", {0}}}}};
    model.attachments = {{"eyes", 2}};
    model.ikChains = {{"arm", {0, 1, 2}}};
    model.declaredRoles = {{"hips", 0}};
    return model;
}

struct ModelCorruption {
    const char* expectedMessage;
    void (*apply)(Model&);
};

const ModelCorruption modelCorruptions[] = {
    {"has no name", [](Model& m) { m.skeleton.bones[1].name.clear(); }},
    {"'Bone1' has a parent", [](Model& m) { m.skeleton.bones[1].parent = 1; }},
    {"'Bone1' has a parent", [](Model& m) { m.skeleton.bones[1].parent = -2; }},
    {"poses that do not match", [](Model& m) { m.skeleton.nodePose.pop_back(); }},
    {"'Bone2' has a transform", [](Model& m) { m.skeleton.bindPose[2].translation.x() = notANumber; }},
    {"'Bone2' has a transform", [](Model& m) { m.skeleton.nodePose[2].rotation.w() = 2; }},
    {"too large", [](Model& m) { m.skeleton.bindPose[0].scale.x() = m.skeleton.bindPose[1].scale.x() = 1e30F; }},
    {"not finite", [](Model& m) { m.meshes[0].positions[4].y() = notANumber; }},
    {"normals", [](Model& m) { m.meshes[0].normals.pop_back(); }},
    {"texture coordinates", [](Model& m) { m.meshes[0].uvs.assign(1, Vector2f::Zero()); }},
    {"vertex that does not exist", [](Model& m) { m.meshes[0].indices[0] = 9; }},
    {"do not cover", [](Model& m) { m.meshes[0].parts.clear(); }},
    {"do not cover", [](Model& m) { m.meshes[0].parts = {{0, 4}, {4, 5}}; }},
    {"material that does not exist", [](Model& m) { m.meshes[0].parts[0].material = 1; }},
    {"bone that does not exist", [](Model& m) { m.meshes[0].skin.joints[0].bone = 3; }},
    {"inverse bind", [](Model& m) { m.meshes[0].skin.joints[0].boneFromMesh(0, 3) = notANumber; }},
    {"weights that do not match", [](Model& m) { m.meshes[0].skin.influencesPerVertex += 1; }},
    {"weights that do not match", [](Model& m) { m.meshes[0].skin.unweightedVertices = {9}; }},
    {"joint that does not exist", [](Model& m) { m.meshes[0].skin.jointIndices[0] = 3; }},
    {"add up", [](Model& m) { m.meshes[0].skin.weights[0] = 0.9F; }},
    {"add up", [](Model& m) { m.meshes[0].skin.weights[0] = notANumber; }},
    {"negative", [](Model& m) { m.meshes[0].skin.weights[0] = -1; }},
    {"rigidly", [](Model& m) { m.meshes[0].skin.isRigid = true; }},
    {"morph that does not match", [](Model& m) { m.meshes[0].morphs[0].positionDeltas.pop_back(); }},
    {"attribute", [](Model& m) { m.meshes[0].attributes[0].components = 2; }},
    {"duration", [](Model& m) { m.clips[0].duration = -1; }},
    {"frame rate", [](Model& m) { m.clips[0].framesPerSecond = 0; }},
    {"bone twice", [](Model& m) { m.clips[0].bones.push_back({m.clips[0].bones[0].bone}); }},
    {"do not ascend", [](Model& m) { m.clips[0].bones[0].rotation.times[1] = 0; }},
    {"do not ascend", [](Model& m) { m.clips[0].morphs[0].weight.times[0] = -1; }},
    {"match its keys", [](Model& m) { m.clips[0].bones[0].rotation.interpolation = Interpolation::CubicSpline; }},
    {"unit length", [](Model& m) { m.clips[0].bones[0].rotation.values[0].w() = 0; }},
    {"morph that does not exist", [](Model& m) { m.clips[0].morphs[0].morph = 1; }},
    {"material 'Skin'", [](Model& m) { m.textures.clear(); }},
    {"body group 'Body'", [](Model& m) { m.bodyGroups[0].submodels[0].meshes = {1}; }},
    {"attachment 'eyes'", [](Model& m) { m.attachments[0].bone = noBone; }},
    {"IK chain 'arm'", [](Model& m) { m.ikChains[0].joints[2] = 3; }},
    {"role 'hips'", [](Model& m) { m.declaredRoles["hips"] = 3; }},
};

}  // namespace

class InvariantsTest : public QObject {
    Q_OBJECT
private slots:
    void acceptsValidAndEmptyModels() {
        RT_COMPARE_TEXT(getErrorCode(checkInvariants(buildCompleteModel(), {})), "ok");
        RT_COMPARE_TEXT(getErrorCode(checkInvariants({}, {})), "ok");
    }

    void reportsEachViolation() {
        for (const ModelCorruption& corruption : modelCorruptions) {
            Model model = buildCompleteModel();
            corruption.apply(model);
            const Status status = checkInvariants(model, {"rig.glb"});
            QVERIFY2(getErrorCode(status) == "model.invalid", corruption.expectedMessage);
            QVERIFY2(contains(status.error().message, corruption.expectedMessage), status.error().message.c_str());
            QCOMPARE(status.error().location.file, "rig.glb");
        }
    }

    void enforcesLimits() {
        RT_COMPARE_TEXT(getErrorCode(checkInvariants({.skeleton = createBoneChain(1024)}, {})), "ok");
        RT_COMPARE_TEXT(getErrorCode(checkInvariants({.skeleton = createBoneChain(1025)}, {})), "input.limit");
        Model tooManyBones;
        for (int bone = 0; bone <= 16'384; ++bone) {
            tooManyBones.skeleton.add({"Root"}, {});
        }
        RT_COMPARE_TEXT(getErrorCode(checkInvariants(tooManyBones, {})), "input.limit");
        Model tooManyFrames = createChainModel();
        tooManyFrames.clips[0].duration = 1e38F;
        RT_COMPARE_TEXT(getErrorCode(checkInvariants(tooManyFrames, {})), "input.limit");
    }
};

RT_TEST_CLASS(InvariantsTest);

}  // namespace rigtailor::test

#include "InvariantsTest.moc"
