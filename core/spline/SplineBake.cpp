#include "core/spline/SplineBake.h"

#include "core/animation/ClipBuilding.h"
#include "core/base/Limits.h"
#include "core/spline/ChainDrive.h"
#include "core/spline/RigNodes.h"
#include "core/spline/SplineJumps.h"
#include "core/spline/SplineKeys.h"
#include "core/spline/StripedTube.h"

namespace rigtailor::spline {
namespace {

/// A bone's transform on every frame.
struct BakedBone {
    BoneIndex bone = noBone;
    std::vector<Transform> frames;
    SplineFrame skinFrame;             ///< The rest frame, which defines the axes of `skinScales`.
    std::vector<Vector3f> skinScales;  ///< Empty for a node without skin weights.
};

/// The bone layout of a bake. The rig's nodes occupy `nodeCount` bone indices starting at `firstNode`.
struct BakeLayout {
    BoneIndex firstNode = 0;
    size_t nodeCount = 0;
    std::vector<BakedBone> bones;  ///< The rig's nodes, then the model's chain.
};

Transform computeLocalTransform(std::span<const RigNode> nodes, size_t index) {
    const RigNode& node = nodes[index];
    return node.frame.toLocalTransform(node.parent < 0 ? SplineFrame() : nodes[node.parent].frame);
}

/// Adds the missing rig nodes to `skeleton`; the tube already has its skin joints.
BakeLayout buildBakeLayout(const SplineRig& rig, bool includesRigNodes, Skeleton& skeleton) {
    const std::vector<RigNode> nodes = buildRigNodes(rig, solveSpline(rig, {}));
    const bool isTube = rig.chain.bones.empty();
    const size_t jointCount = isTube ? rig.joints.size() : 0;
    BakeLayout layout{isTube ? 0 : skeleton.size(), includesRigNodes ? nodes.size() : jointCount};
    for (size_t index = 0; index < layout.nodeCount; ++index) {
        const RigNode& node = nodes[index];
        const BoneIndex bone = layout.firstNode + static_cast<int>(index);
        if (bone == skeleton.size()) {
            skeleton.add({node.name, node.parent < 0 ? noBone : layout.firstNode + node.parent, false},
                         computeLocalTransform(nodes, index));
        }
        layout.bones.push_back({.bone = bone, .skinFrame = node.frame});
    }
    const std::vector<SplineFrame> rest = computeRestBoneFrames(rig);
    for (size_t index = 0; index < rig.chain.bones.size(); ++index) {
        layout.bones.push_back({.bone = rig.chain.bones[index], .skinFrame = rest[rig.chain.jointByBone[index]]});
    }
    return layout;
}

void recordFrame(const SplineRig& rig, const SplineSolution& solution, const Skeleton& skeleton, BakeLayout& layout) {
    const std::vector<RigNode> nodes = buildRigNodes(rig, solution);
    for (size_t index = 0; index < layout.nodeCount; ++index) {
        layout.bones[index].frames.push_back(computeLocalTransform(nodes, index));
        if (index < rig.joints.size()) {
            layout.bones[index].skinScales.emplace_back(nodes[index].frame.scale.cast<float>());
        }
    }
    if (rig.chain.bones.empty()) {
        return;
    }
    const std::vector<SplineFrame> frames = computeDrivenBoneFrames(rig, solution);
    const Pose pose = computeDrivenPose(rig, skeleton, frames);
    for (size_t index = 0; index < rig.chain.bones.size(); ++index) {
        BakedBone& baked = layout.bones[layout.nodeCount + index];
        baked.frames.push_back(pose[baked.bone]);
        baked.skinScales.emplace_back(frames[rig.chain.jointByBone[index]].scale.cast<float>());
    }
}

BoneTracks buildRigidTracks(const BakedBone& baked, const std::vector<float>& times) {
    BoneTracks tracks{baked.bone};
    for (size_t frame = 0; frame < times.size(); ++frame) {
        animation::appendKey(tracks.translation, times[frame], baked.frames[frame].translation);
        animation::appendKey(tracks.rotation, times[frame], baked.frames[frame].rotation);
    }
    return tracks;
}

bool hasSkinScale(const BakedBone& baked) {
    return std::ranges::any_of(baked.skinScales, [](const Vector3f& scale) { return !scale.isOnes(1e-4F); });
}

BoneTracks addVolumeNode(Model& model, const BakedBone& baked, const Affine3f& modelFromBone,
                         const std::vector<float>& times) {
    Skeleton& skeleton = model.skeleton;
    const Transform boneFromNode = Transform::fromMatrix(modelFromBone.inverse() * baked.skinFrame.toRigidMatrix());
    Bone bone{skeleton.bones[baked.bone].name, baked.bone, skeleton.bones[baked.bone].isJoint};
    while (skeleton.find(bone.name)) {
        bone.name += "_volume";
    }
    const BoneIndex node = skeleton.add(std::move(bone), boneFromNode);
    const Affine3f nodeFromBone = boneFromNode.matrix().inverse();
    for (Mesh& mesh : model.meshes) {
        for (SkinJoint& joint : mesh.skin.joints) {
            if (joint.bone == baked.bone) {
                joint = {node, nodeFromBone * joint.boneFromMesh};
            }
        }
    }
    BoneTracks tracks{.bone = node, .scale = {times}};
    for (const Vector3f& scale : baked.skinScales) {
        tracks.scale.values.emplace_back(boneFromNode.scale.cwiseProduct(scale));
    }
    return tracks;
}

}  // namespace

Result<Model> bakeSpline(const SplineRig& rig, const SplineAnimation& animation, const Model* model,
                         const SplineBakeOptions& options, Diagnostics& diagnostics, const JobControl& job) {
    Model baked = model ? *model : buildStripedTube(rig);
    baked.skeleton.nodePose = baked.skeleton.bindPose;
    BakeLayout layout = buildBakeLayout(rig, options.includesRigNodes, baked.skeleton);
    const int frameCount = getLastKeyFrame(animation) + 1;
    RT_CHECK(checkLimit(limits::clipSamples, static_cast<std::uint64_t>(frameCount) * baked.skeleton.bones.size(), {}));

    std::vector<float> times;
    SplineSolution solution;
    for (int frame = 0; frame < frameCount; ++frame) {
        RT_CHECK(job.reportProgress(static_cast<double>(frame) / frameCount, "Baking the spline"));
        times.push_back(static_cast<float>(frame / animation.framesPerSecond));
        solveSpline(rig, sampleSplinePose(animation, frame), solution);
        recordFrame(rig, solution, baked.skeleton, layout);
    }
    Clip clip{animation.clipName, times.back(), static_cast<float>(animation.framesPerSecond)};
    const std::vector<Affine3f> modelFromBone = toModelSpace(baked.skeleton, baked.skeleton.bindPose);
    bool losesSquash = false;
    for (const BakedBone& bone : layout.bones) {
        clip.bones.push_back(buildRigidTracks(bone, times));
        if (options.supportsScale && hasSkinScale(bone)) {
            clip.bones.push_back(addVolumeNode(baked, bone, modelFromBone[bone.bone], times));
        }
        losesSquash = losesSquash || std::ranges::any_of(bone.skinScales, [&](Vector3f scale) {
                          scale[rig.options.aimAxis] = 1;
                          return !options.supportsScale && !scale.isOnes(1e-4F);
                      });
    }
    if (losesSquash) {
        diagnostics.push_back(makeWarning("spline.squash-lost", {},
                                          "An SMD has no scale, so squash and the controls' scale are lost: the "
                                          "bones stretch, but keep their thickness. Bake to GLB to keep them."));
    }
    reportSplineJumps(rig, animation, diagnostics);
    baked.clips = {std::move(clip)};
    return baked;
}

}  // namespace rigtailor::spline
