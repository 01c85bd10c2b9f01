#include "core/animation/Sampling.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/formats/studio/StudioLimits.h"
#include "core/model/Skinning.h"
#include "core/source/CompilerNames.h"
#include "core/source/ModelConversion.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

constexpr float smdFramesPerSecond = 30;

/// studiomdl treats the text after a dot as an extension, which would merge "Material.001" and "Material.002".
std::string sanitizeMaterialName(std::string_view name) {
    std::string sanitized = toSmdMaterialName(name);
    std::ranges::replace(sanitized, '.', '_');
    return sanitized;
}

template <class Named>
std::vector<std::string> collectNames(const std::vector<Named>& items) {
    return items | std::views::transform(&Named::name) | std::ranges::to<std::vector>();
}

/// Converts `modelFromBone` to Source units and axes, discarding scale.
Isometry3d toSourceTransform(const Affine3f& modelFromBone) {
    const Matrix3d rotation = getYUpFromZUp().transpose();
    Isometry3d rigid = Isometry3d::Identity();
    const Transform decomposed = Transform::fromMatrix(modelFromBone);
    rigid.linear() = rotation * decomposed.rotation.cast<double>().normalized().toRotationMatrix();
    rigid.translation() = rotation * modelFromBone.translation().cast<double>() / metersPerSourceUnit;
    return rigid;
}

/// Returns local transforms. Bones beyond the size of `modelFromBone` stay at the origin.
StudioPose toStudioPose(const StudioSkeleton& bones, std::span<const Affine3f> modelFromBone) {
    StudioPose pose(bones.size(), Isometry3d::Identity());
    std::ranges::transform(modelFromBone, pose.begin(), toSourceTransform);
    for (size_t bone = bones.size(); bone-- > 0;) {
        if (bones[bone].parent != noBone) {
            pose[bone] = pose[bones[bone].parent].inverse() * pose[bone];
        }
    }
    return pose;
}

StudioMesh toStudioMesh(const Mesh& mesh, std::span<const Affine3f> modelFromBone, BoneIndex staticRoot) {
    const Skin& skin = mesh.skin;
    StudioMesh studio{.name = mesh.name,
                      .positions = mesh.positions,
                      .normals = mesh.normals,
                      .uvs = mesh.uvs,
                      .indices = mesh.indices,
                      .parts = mesh.parts,
                      .unweightedVertices = skin.unweightedVertices};
    const std::vector<Affine3f> modelFromMesh = computeJointMatrices(skin, modelFromBone);
    skinMesh(mesh, modelFromMesh, {}, studio.positions, studio.normals);
    studio.uvs.resize(mesh.positions.size(), Vector2f(0, 1));
    const Eigen::Matrix3f rotation = getYUpFromZUp().transpose().cast<float>();
    const auto stride = static_cast<size_t>(skin.influencesPerVertex);
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        studio.positions[vertex] = rotation * studio.positions[vertex] / static_cast<float>(metersPerSourceUnit);
        studio.normals[vertex] = rotation * studio.normals[vertex];
        studio.uvs[vertex].y() = 1 - studio.uvs[vertex].y();
        std::map<BoneIndex, float> weights;
        for (size_t index = vertex * stride; index < (vertex + 1) * stride && skin.weights[index] > 0; ++index) {
            weights[skin.joints[skin.jointIndices[index]].bone] += skin.weights[index];
        }
        if (skin.joints.empty()) {
            weights[staticRoot] = 1;
        }
        for (const auto& [bone, weight] : weights) {
            studio.influences.push_back({bone, weight});
        }
        studio.influenceStarts.push_back(static_cast<std::uint32_t>(studio.influences.size()));
    }
    for (size_t first = 0; first < studio.indices.size() && stride > 0; first += 3) {
        if (modelFromMesh[skin.jointIndices[studio.indices[first] * stride]].linear().determinant() < 0) {
            std::swap(studio.indices[first + 1], studio.indices[first + 2]);
        }
    }
    return studio;
}

bool hasAnimatedScale(const Clip& clip, const Skeleton& skeleton) {
    return std::ranges::any_of(clip.bones, [&](const BoneTracks& tracks) {
        return std::ranges::any_of(tracks.scale.times, [&](float time) {
            return !animation::sampleTrack(tracks.scale, time).isApprox(skeleton.bindPose[tracks.bone].scale, 1e-3F);
        });
    });
}

Status addSampledClips(const Model& model, StudioModel& studio) {
    double sampleCount = 0;
    for (const Clip& clip : model.clips) {
        sampleCount += (double{clip.duration} * smdFramesPerSecond + 1) * static_cast<double>(studio.bones.size());
    }
    RT_CHECK(checkLimit(limits::studioSamples, static_cast<std::uint64_t>(std::min(sampleCount, 1e18)), {}));
    for (const Clip& clip : model.clips) {
        studio.clips.push_back({clip.name, smdFramesPerSecond});
        for (int frame = 0; frame < animation::countFrames(clip.duration, smdFramesPerSecond); ++frame) {
            const float time = animation::getFrameTime(frame, clip.duration, smdFramesPerSecond);
            const Pose pose = animation::samplePose(model.skeleton, clip, time);
            studio.clips.back().frames.push_back(toStudioPose(studio.bones, toModelSpace(model.skeleton, pose)));
        }
    }
    return {};
}

void reportSmdLosses(const Model& model, const StudioModel& studio, Diagnostics& diagnostics) {
    std::vector<std::string> dropped;
    if (studio.meshes.size() < model.meshes.size()) {
        dropped.emplace_back("the other submodels of body groups");
    }
    if (std::ranges::any_of(model.meshes, [](const Mesh& mesh) { return !mesh.morphs.empty(); })) {
        dropped.emplace_back("morphs");
    }
    if (std::ranges::any_of(model.clips, [&](const Clip& clip) { return hasAnimatedScale(clip, model.skeleton); })) {
        dropped.emplace_back("animated scale (joints still follow it)");
    }
    if (!dropped.empty()) {
        diagnostics.push_back(
            makeInfo("smd.left-out", {}, "An SMD cannot store {}. Export glTF to keep all.", formatList(dropped)));
    }
}

}  // namespace

Result<StudioModel> fromModel(const Model& model, Diagnostics& diagnostics) {
    std::vector<Bone> bones = model.skeleton.bones;
    const BoneIndex staticRoot = model.skeleton.size();
    if (bones.empty() || std::ranges::any_of(model.meshes, [](const Mesh& mesh) { return mesh.skin.joints.empty(); })) {
        bones.push_back({"static_root"});
    }
    StudioModel studio{
        .materials = makeCompilerNames(collectNames(model.materials), sanitizeMaterialName, "material", diagnostics),
        .ikChains = model.ikChains};
    for (std::string& name : makeCompilerNames(collectNames(bones), toSmdBoneName, "bone", diagnostics)) {
        studio.bones.push_back({std::move(name), bones[studio.bones.size()].parent});
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    const StudioPose bindPose = toStudioPose(studio.bones, modelFromBone);
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        studio.bones[bone].parentFromBone = bindPose[bone];
    }
    const std::vector<bool> isVisible = computeMeshVisibility(model);
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        if (isVisible[mesh]) {
            studio.meshes.push_back(toStudioMesh(model.meshes[mesh], modelFromBone, staticRoot));
        }
    }
    for (const Attachment& attachment : model.attachments) {
        const Affine3f& owner = modelFromBone[attachment.bone];
        studio.attachments.push_back(
            {attachment.name, attachment.bone,
             toSourceTransform(owner).inverse() * toSourceTransform(owner * attachment.boneFromAttachment.matrix())});
    }
    RT_CHECK(addSampledClips(model, studio));
    reportSmdLosses(model, studio, diagnostics);
    return studio;
}

}  // namespace rigtailor::source
