#include "core/formats/gltf/reading/MeshBinding.h"

#include "core/formats/gltf/document/GltfErrors.h"
#include "core/model/BindPose.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::gltf {
namespace {

Result<SkinBinding> readSkinBinding(const Document& document, int index, std::span<const BoneIndex> boneOfNode,
                                    AccessorReader& accessors) {
    const SkinDefinition& skin = document.gltf.skins[index];
    std::vector<float> matrices;
    if (skin.inverseBindMatrices >= 0) {
        RT_TRY(matrices, accessors.readFloats(skin.inverseBindMatrices, 16));
        if (matrices.size() < skin.joints.size() * 16) {
            return makeParseError(document.location, "Skin {} has {} joints, but {} inverse bind matrices", index,
                                  skin.joints.size(), matrices.size() / 16);
        }
    }
    SkinBinding binding{.isWeighted = std::vector<bool>(skin.joints.size())};
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
        SkinJoint& added = binding.joints.emplace_back(SkinJoint{boneOfNode[skin.joints[joint]]});
        if (!matrices.empty()) {
            added.boneFromMesh.affine() = Eigen::Matrix4f(&matrices[joint * 16]).topRows<3>();
        }
    }
    return binding;
}

void attachToNearestBone(Mesh& mesh, int node, const NodeTree& tree, std::span<const BoneIndex> boneOfNode,
                         std::span<const Affine3f> modelFromBone) {
    Affine3f boneFromMesh = Affine3f::Identity();
    for (; node >= 0 && boneOfNode[node] == noBone; node = tree.parents[node]) {
        boneFromMesh = tree.parentFromNode[node].matrix() * boneFromMesh;
    }
    if (node < 0) {
        transformVertices(mesh, boneFromMesh);
        return;
    }
    mesh.skin = {.joints = {{boneOfNode[node], boneFromMesh}},
                 .influencesPerVertex = 1,
                 .jointIndices = std::vector<std::uint16_t>(mesh.positions.size(), 0),
                 .weights = std::vector<float>(mesh.positions.size(), 1),
                 .isRigid = true};
    moveIntoModelSpace(mesh, modelFromBone[boneOfNode[node]] * boneFromMesh);
}

/// A glTF skin index and the indices of the meshes that use it.
struct SkinUse {
    int skin = 0;
    std::vector<int> meshes;
    size_t vertexCount = 0;
};

/// Returns the used skins by descending vertex count: a body's bind matrices are more reliable than an accessory's.
std::vector<SkinUse> collectSkinUses(const Document& document, std::span<const BoneIndex> boneOfNode,
                                     std::span<const int> nodeOfMesh, const Model& model) {
    std::vector<SkinUse> uses(document.gltf.skins.size());
    for (int skin = 0; skin < std::ssize(uses); ++skin) {
        uses[skin].skin = skin;
    }
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
        if (model.meshes[mesh].skin.influencesPerVertex > 0) {
            SkinUse& use = uses[document.gltf.nodes[nodeOfMesh[mesh]].skin];
            use.meshes.push_back(mesh);
            use.vertexCount += model.meshes[mesh].positions.size();
        }
    }
    std::erase_if(uses, [&](const SkinUse& use) {
        const std::vector<int>& joints = document.gltf.skins[use.skin].joints;
        return std::ranges::any_of(joints, [&](int node) { return boneOfNode[node] == noBone; });
    });
    std::ranges::stable_sort(uses, std::greater{}, &SkinUse::vertexCount);
    return uses;
}

void markWeightedJoints(const Skin& skin, std::vector<bool>& isWeighted) {
    for (size_t influenceIndex = 0; influenceIndex < skin.weights.size(); ++influenceIndex) {
        if (skin.weights[influenceIndex] > 0) {
            isWeighted[skin.jointIndices[influenceIndex]] = true;
        }
    }
}

}  // namespace

Status bindMeshes(const Document& document, const NodeTree& tree, std::span<const BoneIndex> boneOfNode,
                  std::span<const int> nodeOfMesh, AccessorReader& accessors, Model& model) {
    std::vector<SkinUse> boundSkins;
    std::vector<SkinBinding> bindings;
    for (SkinUse& use : collectSkinUses(document, boneOfNode, nodeOfMesh, model)) {
        RT_TRY(SkinBinding binding, readSkinBinding(document, use.skin, boneOfNode, accessors));
        for (const int mesh : use.meshes) {
            model.meshes[mesh].skin.joints = binding.joints;
            markWeightedJoints(model.meshes[mesh].skin, binding.isWeighted);
        }
        if (!use.meshes.empty()) {
            binding.modelFromMeshNode = tree.modelFromNode[nodeOfMesh[use.meshes.front()]];
        }
        if (document.gltf.skins[use.skin].inverseBindMatrices >= 0) {
            bindings.push_back(std::move(binding));
            boundSkins.push_back(std::move(use));
        }
    }
    const std::vector<Affine3f> modelFromMesh = solveBindPose(model.skeleton, bindings);
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (size_t skin = 0; skin < boundSkins.size(); ++skin) {
        for (const int index : boundSkins[skin].meshes) {
            Mesh& mesh = model.meshes[index];
            moveIntoModelSpace(mesh, modelFromMesh[skin]);
            for (size_t joint = 0; joint < mesh.skin.joints.size(); ++joint) {
                // The inverse bind matrix of an unweighted joint may be a placeholder or non-finite.
                if (auto& [bone, boneFromMesh] = mesh.skin.joints[joint]; !bindings[skin].isWeighted[joint]) {
                    boneFromMesh = invertTransform(modelFromBone[bone]).value_or(Affine3f::Identity());
                }
            }
        }
    }
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        if (model.meshes[mesh].skin.joints.empty()) {
            attachToNearestBone(model.meshes[mesh], nodeOfMesh[mesh], tree, boneOfNode, modelFromBone);
        }
    }
    return {};
}

}  // namespace rigtailor::gltf
