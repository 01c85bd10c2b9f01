#include "core/editing/EditCache.h"
#include "core/editing/weights/WeightEdits.h"
#include "core/humanoid/Matcher.h"
#include "core/model/Skinning.h"
#include "tests/bench/harness/Timing.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::bench {
namespace {

using namespace editing;

constexpr int benchBoneCount = 250;
constexpr int benchVertexCount = 100'002;
constexpr int benchClipCount = 50;
constexpr int benchKeyCount = 61;

/// Returns a mesh with four influences per vertex.
Mesh createBenchMesh(const Skeleton& skeleton) {
    const std::vector<Affine3f> frames = toModelSpace(skeleton, skeleton.bindPose);
    Mesh mesh{.name = "Body", .parts = {{0, benchVertexCount}}, .skin = {.influencesPerVertex = 4}};
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        mesh.skin.joints.push_back({bone, frames[bone].inverse()});
    }
    for (int vertex = 0; vertex < benchVertexCount; ++vertex) {
        const int bone = vertex * skeleton.size() / benchVertexCount;
        mesh.positions.emplace_back(frames[bone].translation() + 0.03F * Vector3f::Random());
        mesh.normals.emplace_back(Vector3f::UnitZ());
        mesh.uvs.emplace_back(0, 0);
        mesh.indices.push_back(vertex);
        for (int influence = 0; influence < 4; ++influence) {
            mesh.skin.jointIndices.push_back(static_cast<std::uint16_t>((bone + influence) % skeleton.size()));
            mesh.skin.weights.push_back(0.4F - 0.1F * static_cast<float>(influence));
        }
    }
    return mesh;
}

/// Returns a humanoid whose two-second clips have translation, rotation and scale keys for every bone in every frame.
Model createBenchModel() {
    const test::LabeledRig body = test::buildFamilyRig();
    Model model = test::addHairAndSkirt(body, 37, (benchBoneCount - body.model.skeleton.size() + 36) / 37).model;
    for (Bone& bone : model.skeleton.bones) {
        bone.name.erase(0, bone.name.find(':') + 1);
    }
    model.meshes.push_back(createBenchMesh(model.skeleton));
    Clip clip{.name = "Clip", .duration = 2};
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        BoneTracks& tracks = clip.bones.emplace_back(bone);
        for (int key = 0; key < benchKeyCount; ++key) {
            tracks.rotation.times.push_back(static_cast<float>(key) / 30);
            tracks.rotation.values.push_back(test::makeRotation({1, 2, 3}, static_cast<float>(key) / 4));
            tracks.translation.values.push_back(model.skeleton.bindPose[bone].translation);
            tracks.scale.values.emplace_back(Vector3f::Ones());
        }
        tracks.translation.times = tracks.scale.times = tracks.rotation.times;
    }
    model.clips.assign(benchClipCount, clip);
    return model;
}

Edit createMove(const char* bone, const Vector3f& position) {
    return {.type = EditType::MoveJoint, .bone = bone, .position = position, .isMirrored = true};
}

EditStack createBenchStack() {
    using enum EditType;
    return {{.type = Transform, .height = 1.8F, .rotationDegrees = Vector3f(0, 180, 0), .isGrounded = true},
            {.type = ApplyScale},
            {.type = Transform, .rotationDegrees = Vector3f(0, 180, 0)},
            {.type = AddRoot, .name = "Origin"},
            {.type = AddBone, .parent = "RightHand", .name = "Socket", .position = Vector3f(-0.8F, 1.4F, 0)},
            {.type = Rename, .bone = "Socket", .name = "Weapon"},
            {.type = Reparent, .bone = "Weapon", .parent = "Spine2"},
            {.type = Reparent, .bone = "LeftToeBase", .parent = "LeftLeg"},
            {.type = Delete, .bones = {"LeftHandPinky2", "RightHandPinky2"}},
            createMove("LeftLeg", {0.1F, 0.5F, 0.02F}),
            createMove("LeftForeArm", {0.45F, 1.45F, 0}),
            {.type = Symmetrize, .sourceSide = humanoid::Side::Left},
            {.type = Orient,
             .aimAxis = SignedAxis::PositiveY,
             .upAxis = SignedAxis::PositiveZ,
             .upDirection = Vector3f::UnitZ()},
            {.type = Roll, .bone = "LeftArm", .isMirrored = true, .angleDegrees = 90},
            {.type = Roll, .bone = "LeftUpLeg", .angleDegrees = 30},
            {.type = SetRestPose, .pose = "a"},
            {.type = Delete, .bones = {"Weapon"}},
            {.type = Rename, .pattern = "^Left", .replacement = "L_"},
            {.type = Rename, .scheme = humanoid::NamingScheme::Unreal},
            {.type = Transform, .scale = 0.9F}};
}

void timeEditing() {
    const auto model = std::make_shared<const Model>(createBenchModel());
    const EditStack stack = createBenchStack();
    const std::string size =
        std::format("{} vertices, {} bones, {} clips", benchVertexCount, model->skeleton.size(), benchClipCount);
    const auto printTime = [](std::string_view label, std::string_view remark, const auto& work) {
        printRow(label, 1000 * measureSeconds([&] { doNotOptimize(work()); }), "ms", remark);
    };
    Diagnostics diagnostics;
    printTime("20 edits, as by `edit`", size + "; target: under 500 ms",
              [&] { return test::unwrap(applyEdits(*model, stack, diagnostics)); });
    printTime("20 edits, as by a reload", "target: under 500 ms",
              [&] { return test::unwrap(EditCache(model).computeResult(stack)); });

    EditCache cache(model);
    const Model& edited = *test::unwrap(cache.computeResult(stack))->model;
    EditStack extended = stack;
    extended.push_back(createMove("calf_l", {0.1F, 0.45F, 0}));
    printTime("append a mirrored move_joint", {},
              [&] { return test::unwrap(EditCache(cache).computeResult(extended)); });
    printTime("undo to a cached result", {}, [&] { return cache.findResult(stack); });

    const Symmetry symmetry = findSymmetry(edited, humanoid::matchHumanoid(edited).map);
    const BoneIndex bone = *findBone(edited.skeleton, "calf_l");
    const JointDragPreview preview(edited.skeleton, bone, symmetry.mirrorBones[bone], symmetry);
    const Mesh& mesh = edited.meshes.front();
    std::vector<Vector3f> positions(benchVertexCount);
    std::vector<Vector3f> normals(benchVertexCount);
    printTime("joint drag, with skinning", "target: under 16 ms", [&] {
        const auto frame = preview.computeFrame({0.1F, 0.45F, 0}, edited.skeleton.bindPose);
        skinMesh(mesh, computeJointMatrices(mesh.skin, frame.modelFromSkinBone), {}, positions, normals);
        return positions.back();
    });
    WeightBrush brush(edited);
    printTime("brush dab, radius 0.1 m", "on the head; target: under 16 ms", [&] {
        brush.beginStroke(bone, {.radius = 0.1F});
        return brush.addDab(
            toModelSpace(edited.skeleton, edited.skeleton.bindPose)[*edited.skeleton.find("head")].translation());
    });
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    rigtailor::bench::timeEditing();
}
