#include "core/source/ModelConversion.h"

#include "core/animation/ClipBuilding.h"
#include "core/model/MeshSpace.h"
#include "core/source/SourceAxes.h"

#include <algorithm>
#include <numeric>

namespace rigtailor::source {
namespace {

using namespace studio;

Transform convertToMeters(const Isometry3d& transform, const Matrix3d& rotation = Matrix3d::Identity()) {
    return {Eigen::Quaterniond(Matrix3d(rotation * transform.linear())).normalized().cast<float>(),
            (rotation * transform.translation() * metersPerSourceUnit).cast<float>()};
}

Transform convertBone(const StudioBone& bone, const Isometry3d& parentFromBone, const Matrix3d& rootRotation) {
    return bone.parent == noBone ? convertToMeters(parentFromBone, rootRotation) : convertToMeters(parentFromBone);
}

Skin buildSkin(const StudioMesh& mesh, std::span<const Affine3f> modelFromBone) {
    Skin skin{.unweightedVertices = mesh.unweightedVertices};
    if (mesh.influences.empty()) {
        return skin;
    }
    std::vector<int> jointOfBone(modelFromBone.size(), -1);
    for (const BoneWeight& influence : mesh.influences) {
        jointOfBone[influence.bone] = 0;
    }
    for (BoneIndex bone = 0; bone < std::ssize(jointOfBone); ++bone) {
        if (jointOfBone[bone] == 0) {
            jointOfBone[bone] = static_cast<int>(skin.joints.size());
            skin.joints.push_back({bone, modelFromBone[bone].inverse(Eigen::Isometry)});
        }
    }
    size_t stride = 0;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        stride = std::max(stride, mesh.getInfluences(vertex).size());
    }
    skin.influencesPerVertex = static_cast<int>(stride);
    skin.jointIndices.resize(stride * mesh.positions.size());
    skin.weights.resize(stride * mesh.positions.size());
    std::vector<BoneWeight> influences;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        influences.clear();
        for (const auto& [bone, weight] : mesh.getInfluences(vertex)) {
            influences.push_back({jointOfBone[bone], weight});
        }
        setVertexWeights(skin, vertex, influences);
    }
    return skin;
}

Morph convertFlex(const StudioFlex& flex, size_t vertexCount, const Eigen::Matrix3f& rotation) {
    Morph morph{flex.name, std::vector<Vector3f>(vertexCount, Vector3f::Zero())};
    for (const FlexDelta& delta : flex.deltas) {
        morph.positionDeltas[delta.vertex] = rotation * delta.position * static_cast<float>(metersPerSourceUnit);
        if (!delta.normal.isZero(0)) {
            morph.normalDeltas.resize(vertexCount, Vector3f::Zero());
            morph.normalDeltas[delta.vertex] = rotation * delta.normal;
        }
    }
    return morph;
}

Mesh convertMesh(const StudioMesh& studio, const Eigen::Matrix3f& rotation, std::span<const Affine3f> modelFromBone) {
    Mesh mesh{.name = studio.name,
              .positions = studio.positions,
              .normals = studio.normals,
              .uvs = studio.uvs,
              .indices = studio.indices,
              .parts = studio.parts,
              .skin = buildSkin(studio, modelFromBone)};
    mesh.normals.resize(mesh.positions.size(), Vector3f::Zero());
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        mesh.positions[vertex] = rotation * mesh.positions[vertex] * static_cast<float>(metersPerSourceUnit);
        mesh.normals[vertex] = rotation * mesh.normals[vertex];
    }
    for (Vector2f& uv : mesh.uvs) {
        uv.y() = 1 - uv.y();
    }
    repairNormals(mesh, 1e-12F);
    for (const StudioFlex& flex : studio.flexes) {
        mesh.morphs.push_back(convertFlex(flex, mesh.positions.size(), rotation));
    }
    return mesh;
}

Clip convertClip(const StudioClip& studio, const StudioSkeleton& bones, const Matrix3d& rootRotation) {
    const auto getTime = [&](size_t frame) {
        return static_cast<float>(static_cast<double>(frame) / studio.framesPerSecond);
    };
    Clip clip{.name = studio.isDelta ? studio.name + " (delta)" : studio.name,
              .duration = studio.frames.empty() ? 0 : getTime(studio.frames.size() - 1),
              .framesPerSecond = static_cast<float>(studio.framesPerSecond)};
    for (BoneIndex bone = 0; bone < std::ssize(bones) && !studio.frames.empty(); ++bone) {
        BoneTracks tracks{bone};
        animation::reserveKeys(tracks.translation, studio.frames.size());
        animation::reserveKeys(tracks.rotation, studio.frames.size());
        for (size_t frame = 0; frame < studio.frames.size(); ++frame) {
            const Transform key = convertBone(bones[bone], studio.frames[frame][bone], rootRotation);
            animation::appendKey(tracks.translation, getTime(frame), key.translation);
            animation::appendKey(tracks.rotation, getTime(frame), key.rotation);
        }
        clip.bones.push_back(std::move(tracks));
    }
    return clip;
}

/// Matches the accelerations of `jiggle` with a VRM spring that is simulated at 60 steps per second.
void addJiggleSpring(Model& model, const StudioJiggleBone& jiggle) {
    if (jiggle.hasBaseMotion) {
        ++model.unreadFeatures["jiggle base spring"];
    }
    if (!jiggle.isFlexible && !jiggle.isRigid) {
        return;
    }
    if (jiggle.hasAxisConstraint) {
        ++model.unreadFeatures["jiggle axis constraint"];
    }
    constexpr double stepSeconds = 1.0 / 60;
    const double length = jiggle.length * metersPerSourceUnit;
    const double stiffness = std::clamp(std::midpoint(jiggle.yawStiffness, jiggle.pitchStiffness), 0.0, 1000.0);
    const double damping = std::clamp(std::midpoint(jiggle.yawDamping, jiggle.pitchDamping), 0.0, 10.0);
    const SpringJoint joint{
        .bone = jiggle.bone,
        .stiffness = jiggle.isFlexible ? static_cast<float>(stiffness * std::abs(length) * stepSeconds) : 0,
        .drag = jiggle.isFlexible ? static_cast<float>(damping * stepSeconds) : 0,
        .gravityPower = static_cast<float>(std::abs(jiggle.tipMass) * metersPerSourceUnit * stepSeconds),
        .gravityDirection = Vector3f(0, jiggle.tipMass < 0 ? 1 : -1, 0),
        .tipInBone = Vector3f(0, 0, static_cast<float>(length)),
        .maxAngle = std::optional<float>(jiggle.maxAngle)};
    model.springRig.springBones.push_back({model.skeleton.bones[jiggle.bone].name, {joint}});
}

}  // namespace

Matrix3d getYUpFromZUp() {
    return (Matrix3d() << 1, 0, 0, 0, 0, 1, 0, -1, 0).finished();
}

Model toModel(const StudioModel& studio, FileFormat format) {
    const Matrix3d rotation = studio.isYUp ? Matrix3d::Identity() : getYUpFromZUp();
    Model model{.format = format, .bodyGroups = studio.bodyGroups, .ikChains = studio.ikChains};
    if (studio.isYUp) {
        model.formatData = std::make_shared<const YUpSourceData>();
    }
    for (const StudioBone& bone : studio.bones) {
        model.skeleton.add({bone.name.empty() ? std::format("bone {}", model.skeleton.size()) : bone.name, bone.parent},
                           convertBone(bone, bone.parentFromBone, rotation));
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (const StudioMesh& mesh : studio.meshes) {
        model.meshes.push_back(convertMesh(mesh, rotation.cast<float>(), modelFromBone));
    }
    for (const std::string& name : studio.materials) {
        model.materials.push_back({name});
    }
    for (const StudioClip& clip : studio.clips) {
        model.clips.push_back(convertClip(clip, studio.bones, rotation));
    }
    for (const StudioAttachment& attachment : studio.attachments) {
        model.attachments.push_back({attachment.name, attachment.bone, convertToMeters(attachment.boneFromAttachment)});
    }
    for (const StudioJiggleBone& jiggle : studio.jiggleBones) {
        addJiggleSpring(model, jiggle);
    }
    return model;
}

}  // namespace rigtailor::source
