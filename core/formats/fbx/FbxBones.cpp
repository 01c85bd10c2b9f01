#include "core/formats/fbx/FbxBones.h"

#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx/FbxClips.h"
#include "core/formats/fbx/FbxSceneObjects.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::fbx {
namespace {

std::vector<bool> findAnimatedBones(const Model& model) {
    std::vector<bool> isAnimated(model.skeleton.bones.size());
    for (const Clip& clip : model.clips) {
        for (const BoneTracks& tracks : clip.bones) {
            isAnimated[tracks.bone] = true;
        }
    }
    return isAnimated;
}

/// Marks animated nodes, and all null nodes of a `model` without meshes, as joints. Used for rigid parts and clips.
void promoteToJoints(const FbxNodes& nodes, const std::vector<bool>& isAnimated, Model& model) {
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        const std::string_view kind = nodes.nodes[bone].object->subclass;
        model.skeleton.bones[bone].isJoint =
            (kind == "Null" && model.meshes.empty()) || ((kind == "Null" || kind == "Mesh") && isAnimated[bone]);
    }
}

std::vector<bool> findRequiredBones(const Model& model, const std::vector<bool>& isAnimated) {
    std::vector<bool> isRequired(isAnimated.size());
    std::vector<bool> hasRigidMesh(isAnimated.size());
    for (const Mesh& mesh : model.meshes) {
        for (const SkinJoint& joint : mesh.skin.joints) {
            (mesh.skin.isRigid ? hasRigidMesh : isRequired)[joint.bone] = true;
        }
    }
    for (BoneIndex bone = model.skeleton.size() - 1; bone >= 0; --bone) {
        const bool isJoint = model.skeleton.bones[bone].isJoint;
        isRequired[bone] = isRequired[bone] || isJoint || (hasRigidMesh[bone] && isAnimated[bone]);
        if (const BoneIndex parent = model.skeleton.bones[bone].parent; parent != noBone) {
            isRequired[parent] = isRequired[parent] || isRequired[bone];
            hasRigidMesh[parent] = hasRigidMesh[parent] || hasRigidMesh[bone];
        }
    }
    return isRequired;
}

void moveSkinToKeptBones(const Skeleton& fullSkeleton, std::span<const BoneIndex> keptIndex, Mesh& mesh) {
    Skin& skin = mesh.skin;
    for (auto& [bone, boneFromMesh] : skin.joints) {
        for (; bone != noBone && keptIndex[bone] == noBone; bone = fullSkeleton.bones[bone].parent) {
            boneFromMesh = fullSkeleton.bindPose[bone].matrix() * boneFromMesh;
        }
        bone = bone == noBone ? noBone : keptIndex[bone];
    }
    if (skin.joints[0].bone == noBone) {
        // This is the identity, unless the mesh had a scale near zero and could not be transformed earlier.
        transformVertices(mesh, skin.joints[0].boneFromMesh);
        skin = {};
    }
}

/// Whether the tracks of the scene object `node` apply unchanged to the node that the FBX writer creates for it.
bool canRetainTracks(const FbxNodes& nodes, std::span<const BoneIndex> keptIndex, BoneIndex node) {
    const FbxNode& source = nodes.nodes[node];
    return !nodes.isLeftHanded && (source.parent == noBone || keptIndex[source.parent] != noBone) &&
           source.rest[2].minCoeff() > 0 && source.object->findInputs("Model").empty() &&
           source.object->findPropertyInput("LookAtProperty") == nullptr;
}

/// Copies the tracks of nodes that are not bones to the format data of their clips, or counts them as unread.
void retainObjectTracks(const FbxNodes& nodes, std::span<const BoneIndex> keptIndex,
                        const std::map<BoneIndex, size_t>& objectOfNode, Model& model) {
    const auto bindPose = std::make_shared<const Pose>(model.skeleton.bindPose);
    const auto isKept = [&](const BoneTracks& tracks) { return keptIndex[tracks.bone] != noBone; };
    for (Clip& clip : model.clips) {
        const bool isClipKept = !clip.morphs.empty() || std::ranges::any_of(clip.bones, isKept);
        auto data = std::make_shared<ClipData>();
        data->format = FileFormat::Fbx;
        data->bindPose = bindPose;
        data->duration = clip.duration;
        for (const BoneTracks& tracks : clip.bones) {
            if (isKept(tracks) || nodes.nodes[tracks.bone].object->subclass == "Mesh") {
                continue;
            }
            const auto found = objectOfNode.find(tracks.bone);
            if (isClipKept && found != objectOfNode.end() && canRetainTracks(nodes, keptIndex, tracks.bone)) {
                const SceneObject& object = model.sceneObjects[found->second];
                data->objects.push_back({found->second, object.name, object.boneFromObject, tracks});
                ++data->features["object animation"];
            } else {
                ++model.unreadFeatures["object animation"];
            }
        }
        if (!data->objects.empty()) {
            clip.formatData = std::move(data);
        }
    }
}

}  // namespace

Skeleton buildFbxSkeleton(const FbxNodes& nodes, const SourceLocation& location, Diagnostics& diagnostics) {
    Pose pose;
    for (const FbxNode& node : nodes.nodes) {
        pose.push_back(node.computeLocalTransform(node.rest));
    }
    if (!nodes.resolveInheritance(pose)) {
        diagnostics.push_back(makeNonUniformScaleWarning(location, "the saved pose"));
    }
    Skeleton skeleton;
    for (const auto& [node, transform] : std::views::zip(nodes.nodes, pose)) {
        const FbxObject& object = *node.object;
        const std::string_view kind = object.subclass;
        const bool isUnderJoint = node.parent != noBone && skeleton.bones[node.parent].isJoint;
        const bool isJoint = kind == "LimbNode" || kind == "Limb" || kind == "Root" || (kind == "Null" && isUnderJoint);
        std::string name = object.name.empty() ? std::format("Node{}", skeleton.size()) : std::string(object.name);
        const FbxSpaceConversion conversion = nodes.getSpaceConversion(skeleton.size());
        skeleton.add({std::move(name), node.parent, isJoint, object.readCustomProperties()},
                     {conversion.convertRotation(transform.rotation),
                      conversion.convertTranslation(transform.translation), transform.scale * conversion.scaleFactor});
    }
    return skeleton;
}

void keepOnlyRigBones(const FbxNodes& nodes, Model& model) {
    const std::vector<bool> isAnimated = findAnimatedBones(model);
    if (std::ranges::none_of(model.skeleton.bones, &Bone::isJoint)) {
        promoteToJoints(nodes, isAnimated, model);
    }
    for (const BoneIndex bone : model.declaredRoles | std::views::values) {
        model.skeleton.bones[bone].isJoint = true;
    }
    const std::vector<bool> isRequired = findRequiredBones(model, isAnimated);
    const Skeleton fullSkeleton = std::exchange(model.skeleton, {});
    std::vector<BoneIndex> keptIndex(fullSkeleton.bones.size(), noBone);
    for (BoneIndex index = 0; index < fullSkeleton.size(); ++index) {
        if (isRequired[index]) {
            Bone bone = fullSkeleton.bones[index];
            bone.parent = bone.parent == noBone ? noBone : keptIndex[bone.parent];
            keptIndex[index] = model.skeleton.add(std::move(bone), fullSkeleton.bindPose[index]);
            model.skeleton.nodePose.back() = fullSkeleton.nodePose[index];
        }
    }
    for (BoneIndex& bone : model.declaredRoles | std::views::values) {
        bone = keptIndex[bone];
    }
    const std::map<BoneIndex, size_t> objectOfNode = addFbxSceneObjects(nodes, fullSkeleton, keptIndex, model);
    retainObjectTracks(nodes, keptIndex, objectOfNode, model);
    for (Mesh& mesh : model.meshes) {
        moveSkinToKeptBones(fullSkeleton, keptIndex, mesh);
    }
    for (Clip& clip : model.clips) {
        std::ranges::for_each(clip.bones, [&](BoneTracks& tracks) { tracks.bone = keptIndex[tracks.bone]; });
        std::erase_if(clip.bones, [](const BoneTracks& tracks) { return tracks.bone == noBone; });
    }
    std::erase_if(model.clips, [](const Clip& clip) { return clip.bones.empty() && clip.morphs.empty(); });
}

}  // namespace rigtailor::fbx
