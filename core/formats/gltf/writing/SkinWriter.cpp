#include "core/formats/gltf/writing/SkinWriter.h"

#include "core/model/MeshSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// The inverse bind matrices that a group of meshes requires.
struct BindMatrices {
    Affine3f modelFromMesh = Affine3f::Identity();  ///< In the bind pose; determines unweighted joints' matrices.
    std::map<BoneIndex, Affine3f> boneFromMesh;
    const SourceObject* sourceNode = nullptr;  ///< Of the first mesh.
};

BindMatrices collectBindMatrices(const Skin& skin, std::span<const Affine3f> modelFromBone) {
    BindMatrices required;
    std::vector<std::uint8_t> isWeighted(skin.joints.size());
    for (size_t influenceIndex = 0; influenceIndex < skin.weights.size(); ++influenceIndex) {
        isWeighted[skin.jointIndices[influenceIndex]] |= skin.weights[influenceIndex] > 0 ? 1 : 0;
    }
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
        if (isWeighted[joint] != 0) {
            required.boneFromMesh.try_emplace(skin.joints[joint].bone, skin.joints[joint].boneFromMesh);
        }
    }
    const auto& [topBone, topFromMesh] = *required.boneFromMesh.begin();
    required.modelFromMesh = modelFromBone[topBone] * topFromMesh;
    return required;
}

bool canShareSkin(const BindMatrices& a, const BindMatrices& b) {
    return isSameTransform(a.modelFromMesh, b.modelFromMesh, 1e-3F) &&
           std::ranges::all_of(b.boneFromMesh, [&](const auto& entry) {
               const auto other = a.boneFromMesh.find(entry.first);
               return other == a.boneFromMesh.end() || isSameTransform(other->second, entry.second);
           });
}

/// Whether `model` is a glTF scene of rigid meshes, whose joints a reader infers again.
bool isSceneWithoutSkins(const Model& model) {
    const SourceObject* source = findSource(model.formatData);
    return source != nullptr && listItems(*source->definition, {"skins"}).empty() && !model.meshes.empty() &&
           std::ranges::all_of(model.skeleton.bones,
                               [](const Bone& bone) { return findSource(bone.formatData) != nullptr; });
}

/// Returns the name, extras and extensions of the skin of `node`, and its `skeleton` if that is still the common root
/// of `joints`.
json copySkinDefinition(OutputDocument& output, const SourceObject* node, std::span<const int> joints) {
    if (node == nullptr) {
        return json::object();
    }
    json skin = output.copyDefinition(*node->file,
                                      findItem(*node->file->root, {"skins"}, getInteger(*node->definition, {"skin"})));
    const int sourceRoot = getInteger(skin, {"skeleton"});
    skin.erase("skeleton");
    const Skeleton& skeleton = output.model.skeleton;
    const auto found = std::ranges::find_if(skeleton.bones, [&](const Bone& bone) {
        const SourceObject* source = findSource(bone.formatData);
        return source != nullptr && source->file == node->file && source->index == sourceRoot;
    });
    const auto root = static_cast<BoneIndex>(found - skeleton.bones.begin());
    if (found != skeleton.bones.end() && std::ranges::all_of(joints, [&](BoneIndex joint) {
            return joint == root || skeleton.isAncestor(root, joint);
        })) {
        skin["skeleton"] = root;
    }
    return skin;
}

}  // namespace

WrittenSkins writeSkins(OutputDocument& output) {
    const Model& model = output.model;
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    WrittenSkins written;
    std::vector<BindMatrices> skins;
    for (const Mesh& mesh : model.meshes) {
        if (mesh.skin.isRigid || mesh.skin.joints.empty() || mesh.indices.empty()) {
            written.skinOfMesh.push_back(-1);
            continue;
        }
        BindMatrices required = collectBindMatrices(mesh.skin, modelFromBone);
        required.sourceNode = findSource(mesh.formatData);
        const auto shared = std::ranges::find_if(skins, [&](const auto& skin) { return canShareSkin(skin, required); });
        written.skinOfMesh.push_back(static_cast<int>(shared - skins.begin()));
        if (shared == skins.end()) {
            skins.push_back(std::move(required));
        } else {
            shared->boneFromMesh.merge(required.boneFromMesh);
        }
    }
    if (skins.empty() && isSceneWithoutSkins(model)) {
        written.jointIndexOfBone.assign(model.skeleton.size(), -1);
        return written;
    }
    std::vector<int> joints;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        const auto usesBone = [&](const BindMatrices& skin) { return skin.boneFromMesh.contains(bone); };
        const bool isJoint = model.skeleton.bones[bone].isJoint || std::ranges::any_of(skins, usesBone);
        written.jointIndexOfBone.push_back(isJoint ? static_cast<int>(joints.size()) : -1);
        if (isJoint) {
            joints.push_back(bone);
        }
    }
    if (skins.empty() && !joints.empty()) {
        skins.emplace_back();
    }
    for (const BindMatrices& skin : skins) {
        std::vector<Affine3f> matrices;
        for (const BoneIndex bone : joints) {
            const Affine3f boneFromModel = invertTransform(modelFromBone[bone]).value_or(Affine3f::Identity());
            const auto found = skin.boneFromMesh.find(bone);
            matrices.push_back(found != skin.boneFromMesh.end() ? found->second : boneFromModel * skin.modelFromMesh);
        }
        json definition = copySkinDefinition(output, skin.sourceNode, joints);
        definition["joints"] = joints;
        definition["inverseBindMatrices"] = output.buffer.addMatrices(matrices);
        output.appendObject({}, "skins", std::move(definition));
    }
    return written;
}

}  // namespace rigtailor::gltf
