#include "tests/core/editing/EditFixture.h"

#include "core/animation/Sampling.h"
#include "core/editing/EditFile.h"
#include "core/model/Invariants.h"
#include "core/model/Skinning.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <nlohmann/json.hpp>

#include <random>

namespace rigtailor::test {
namespace {

Vector3f generateVector(std::mt19937& random, float magnitude) {
    const auto generate = [&] { return magnitude * (static_cast<float>(random() % 2001) / 1000 - 1); };
    return {generate(), generate(), generate()};
}

Skeleton createEditSkeleton(unsigned seed) {
    const Skeleton source = randomizeBoneAxes(buildFamilyRig("mixamo"), seed).model.skeleton;
    const Transform armature{makeRotation(Vector3f::UnitX(), 90), Vector3f::Zero(), Vector3f::Constant(0.01F)};
    Skeleton skeleton;
    skeleton.add({.name = "Armature", .isJoint = false}, armature);
    for (auto [bone, local] : std::views::zip(source.bones, source.bindPose)) {
        const Quaternionf parentRotation =
            bone.parent == noBone ? armature.rotation.conjugate() : Quaternionf::Identity();
        skeleton.add({bone.name.substr(bone.name.find(':') + 1), bone.parent + 1},
                     {parentRotation * local.rotation, parentRotation * local.translation * 100});
    }
    skeleton.add({"LeftTwist", *skeleton.find("LeftForeArm")}, {.translation = {1, 2, 3}});
    skeleton.nodePose[*skeleton.find("Head")].rotation *= makeRotation({1, 2, 3}, 20);
    return skeleton;
}

Mesh createTriangleMesh(std::string name, std::span<const Vector3f> centers, std::mt19937& random) {
    Mesh mesh{.name = std::move(name), .morphs = {{"Smile"}}};
    for (size_t vertex = 0; vertex < 3 * centers.size(); ++vertex) {
        mesh.positions.emplace_back(centers[vertex / 3] + generateVector(random, 0.04F));
        mesh.normals.emplace_back(Vector3f::UnitZ());
        mesh.tangents.emplace_back(1, 0, 0, 1);
        mesh.uvs.emplace_back(0, 0);
        mesh.indices.push_back(static_cast<std::uint32_t>(vertex));
        mesh.morphs[0].positionDeltas.push_back(generateVector(random, 0.02F));
    }
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
    return mesh;
}

void addEditMeshes(Model& model, std::mt19937& random) {
    const Skeleton& skeleton = model.skeleton;
    const std::vector<Affine3f> frames = toModelSpace(skeleton, skeleton.bindPose);
    std::vector<Vector3f> centers;
    Skin skin{.influencesPerVertex = 2};
    for (BoneIndex bone = 1; bone < skeleton.size(); ++bone) {
        centers.emplace_back(frames[bone].translation());
        skin.joints.push_back({bone, frames[bone].inverse()});
        const BoneIndex parent = skeleton.bones[bone].parent;
        for (int corner = 0; corner < 3; ++corner) {
            skin.jointIndices.append_range(std::array<std::uint16_t, 2>{
                static_cast<std::uint16_t>(bone - 1), static_cast<std::uint16_t>(std::max(parent - 1, 0))});
            skin.weights.append_range(parent == 0 ? std::array{1.0F, 0.0F} : std::array{0.7F, 0.3F});
        }
    }
    model.meshes.push_back(createTriangleMesh("Body", centers, random));
    model.meshes.back().skin = std::move(skin);
    model.meshes.push_back(createTriangleMesh("Sword", std::array{Vector3f(0, 0.2F, 0)}, random));
    model.meshes.back().skin = {
        {{getBone(model, "RightHand"), Affine3f(Eigen::Scaling(100.0F))}}, 1, {0, 0, 0}, {1, 1, 1}, true};
    model.meshes.push_back(createTriangleMesh("Crate", std::array{Vector3f(1, 0.5F, 0)}, random));
}

template <class Value>
Track<Value> createTrack(Interpolation interpolation, const auto& generateValue, const auto& generateTangent) {
    Track<Value> track{{0, 0.13F, 0.3F}, {}, interpolation};
    const bool isCubic = interpolation == Interpolation::CubicSpline;
    for (size_t index = 0; index < (isCubic ? 9 : 3); ++index) {
        track.values.push_back(isCubic && index % 3 != 1 ? Value(generateTangent()) : Value(generateValue()));
    }
    return track;
}

Clip createEditClip(const Model& model, std::string name, Interpolation interpolation, std::mt19937& random) {
    Clip clip{.name = std::move(name), .duration = 0.3F, .morphs = {{1, 0, {{0, 0.3F}, {0, 1}}}}};
    for (const char* boneName : {"Hips", "Spine1", "LeftArm", "LeftForeArm", "RightHand", "RightLeg"}) {
        const BoneIndex bone = getBone(model, boneName);
        const Transform& local = model.skeleton.bindPose[bone];
        clip.bones.push_back(
            {bone,
             createTrack<Vector3f>(
                 interpolation, [&] { return (local.translation + generateVector(random, 3)).eval(); },
                 [&] { return generateVector(random, 10); }),
             createTrack<Quaternionf>(
                 interpolation, [&] { return local.rotation * makeRotation(generateVector(random, 1), 40); },
                 [&] { return Quaternionf(0, 0.3F, -0.2F, 0.5F); }),
             createTrack<Vector3f>(
                 interpolation, [&] { return Vector3f::Constant(1 + generateVector(random, 0.1F).x()).eval(); },
                 [&] { return Vector3f(0.2F, 0.2F, 0.2F); })});
    }
    return clip;
}

std::vector<Vector3f> computeModelPoints(const Model& model, const Pose& pose, float directionLength) {
    const std::vector<Affine3f> frames = toModelSpace(model.skeleton, pose);
    std::vector<Vector3f> points;
    for (Mesh mesh : model.meshes) {
        for (int pass = 0; pass < 2; ++pass) {
            std::vector<Vector3f> positions(mesh.positions.size());
            std::vector<Vector3f> directions(mesh.positions.size());
            skinMesh(mesh, computeJointMatrices(mesh.skin, frames), std::vector(mesh.morphs.size(), 1.0F), positions,
                     directions);
            for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
                points.append_range(std::array<Vector3f, 2>{positions[vertex],
                                                            positions[vertex] + directionLength * directions[vertex]});
                mesh.normals[vertex] = mesh.tangents.at(vertex).head<3>();
            }
        }
    }
    for (const Attachment& attachment : model.attachments) {
        points.push_back(frames[attachment.bone] * attachment.boneFromAttachment.translation);
    }
    for (const SceneObject& object : model.sceneObjects) {
        const Affine3f frame =
            (object.bone == noBone ? Affine3f::Identity() : frames[object.bone]) * object.boneFromObject.matrix();
        points.emplace_back(frame.translation() + directionLength * frame.linear().col(2).normalized());
    }
    for (const SpringCollider& collider : model.springRig.colliders) {
        points.push_back(frames[collider.bone] * collider.centerInBone);
        points.push_back(frames[collider.bone] * collider.tailInBone.value());
    }
    for (const SpringBone& spring : model.springRig.springBones) {
        if (const SpringJoint& joint = spring.joints.back(); joint.tipInBone) {
            points.push_back(frames[joint.bone] * *joint.tipInBone);
        }
    }
    return points;
}

float measurePoseError(const Model& before, const Pose& oldPose, const Model& after, const Pose& newPose,
                       const Affine3f& transform) {
    constexpr float directionLength = 0.02F;
    const std::vector<Vector3f> expected = computeModelPoints(before, oldPose, directionLength);
    const float scale = transform.linear().col(0).norm();
    const std::vector<Vector3f> actual = computeModelPoints(after, newPose, scale * directionLength);
    float error = expected.size() == actual.size() ? 0 : std::numeric_limits<float>::infinity();
    for (const auto& [oldPoint, newPoint] : std::views::zip(expected, actual)) {
        const float distance = (transform * oldPoint - newPoint).norm() / scale;
        error = std::isnan(distance) ? std::numeric_limits<float>::infinity() : std::max(error, distance);
    }
    return error;
}

float measureFrames(const Model& before, const Model& after, const auto& measurePoses) {
    float error = 0;
    for (size_t index = 0; index < before.clips.size(); ++index) {
        const Clip& clip = before.clips[index];
        for (int frame = 0; frame < animation::countFrames(clip); ++frame) {
            const float time = animation::getFrameTime(clip, frame);
            error = std::max(error, measurePoses(animation::samplePose(before.skeleton, clip, time),
                                                 animation::samplePose(after.skeleton, after.clips.at(index), time)));
        }
    }
    return error;
}

}  // namespace

Model createEditRig(unsigned seed) {
    std::mt19937 random(seed);
    Model model{.skeleton = createEditSkeleton(seed)};
    addEditMeshes(model, random);
    model.clips = {createEditClip(model, "Linear", Interpolation::Linear, random),
                   createEditClip(model, "Step", Interpolation::Step, random),
                   createEditClip(model, "Cubic", Interpolation::CubicSpline, random)};
    const Transform placement{makeRotation({1, 1, 0}, 30), {3, 4, 5}};
    model.attachments = {{"eyes", getBone(model, "Head"), placement}};
    model.sceneObjects = {
        {.name = "Camera", .camera = CameraLens(), .bone = getBone(model, "Head"), .boneFromObject = placement},
        {.name = "Lamp", .light = LightSource{.range = 2}, .boneFromObject = {placement.rotation, {0, 2, 1}}}};
    model.ikChains = {
        {"rfoot", {getBone(model, "RightUpLeg"), getBone(model, "RightLeg"), getBone(model, "RightFoot")}}};
    model.springRig = {
        {{.name = "finger",
          .joints = {{.bone = getBone(model, "LeftHandIndex1"), .radius = 1},
                     {.bone = getBone(model, "LeftHandIndex2"), .radius = 1, .tipInBone = Vector3f(1, 2, 0)}},
          .colliderGroups = {0}}},
        {{getBone(model, "LeftForeArm"), {1, 2, 3}, Vector3f(4, 5, 6), 5}},
        {{"arm", {0}}}};
    model.expressions = {{.name = "happy", .bindings = {{0, 0}, {1, 0}}}};
    unwrap(checkInvariants(model, {}));
    return model;
}

editing::Edit parseEditText(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return unwrap(editing::parseEdits(Json::parse("[" + text + "]"))).front();
}

Model applyEditText(Model model, const std::string& text, Diagnostics* diagnostics) {
    Diagnostics warnings;
    unwrap(editing::applyEdit(model, parseEditText(text), diagnostics != nullptr ? *diagnostics : warnings));
    unwrap(checkInvariants(model, {}));
    unwrap(warnings.empty() ? Status() : Status(warnings.front()));
    return model;
}

BoneIndex getBone(const Model& model, std::string_view name) {
    return unwrap(editing::resolveBone(model.skeleton, "name", name));
}

Affine3f getBindFrame(const Model& model, std::string_view name) {
    return toModelSpace(model.skeleton, model.skeleton.bindPose)[getBone(model, name)];
}

float measureBindError(const Model& before, const Model& after, const Affine3f& transform) {
    return measurePoseError(before, before.skeleton.bindPose, after, after.skeleton.bindPose, transform);
}

float measureMotionError(const Model& before, const Model& after, const Affine3f& transform) {
    const auto measurePoses = [&](const Pose& oldPose, const Pose& newPose) {
        return measurePoseError(before, oldPose, after, newPose, transform);
    };
    return std::max({measureBindError(before, after, transform),
                     measurePoses(before.skeleton.nodePose, after.skeleton.nodePose),
                     measureFrames(before, after, measurePoses)});
}

float measureJointError(const Model& before, const Model& after) {
    return measureFrames(before, after, [&](const Pose& oldPose, const Pose& newPose) {
        const std::vector<Affine3f> expected = toModelSpace(before.skeleton, oldPose);
        const std::vector<Affine3f> actual = toModelSpace(after.skeleton, newPose);
        float error = 0;
        for (const auto& [bone, frame] : std::views::zip(after.skeleton.bones, actual)) {
            if (const auto oldBone = before.skeleton.find(bone.name)) {
                error = std::max(error, (expected[*oldBone].translation() - frame.translation()).norm());
            }
        }
        return error;
    });
}

}  // namespace rigtailor::test
