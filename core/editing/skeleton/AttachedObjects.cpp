#include "core/editing/skeleton/AttachedObjects.h"

#include "core/humanoid/export/Rebinding.h"
#include "core/model/BoneWeight.h"
#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"

namespace rigtailor::editing {
namespace {

bool keepsSpace(const BoneRedirect& redirect) {
    return redirect.newFromOldBone.matrix().isIdentity(1e-9);
}

/// Reduces `skin.influencesPerVertex` to the largest count of nonzero weights.
void trimPaddingWeights(Skin& skin) {
    const auto oldStride = static_cast<size_t>(skin.influencesPerVertex);
    size_t stride = 1;
    for (size_t first = 0; first < skin.weights.size() && stride < oldStride; first += oldStride) {
        while (stride < oldStride && skin.weights[first + stride] > 0) {
            ++stride;
        }
    }
    if (stride >= oldStride) {
        return;
    }
    const size_t count = skin.weights.size() / oldStride * stride;
    for (size_t index = 0; index < count; ++index) {
        const size_t source = index / stride * oldStride + index % stride;
        skin.weights[index] = skin.weights[source];
        skin.jointIndices[index] = skin.jointIndices[source];
    }
    skin.weights.resize(count);
    skin.jointIndices.resize(count);
    skin.influencesPerVertex = static_cast<int>(stride);
}

/// Replaces the joint indices of `vertex` by `newIndices`, and sums the weights that then share a joint.
void remapVertexJoints(Skin& skin, size_t vertex, std::span<const int> newIndices, std::vector<BoneWeight>& scratch) {
    const size_t first = vertex * skin.influencesPerVertex;
    scratch.clear();
    bool hasMergedWeights = false;
    for (size_t index = first; index < first + skin.influencesPerVertex; ++index) {
        const int joint = skin.weights[index] > 0 ? newIndices[skin.jointIndices[index]] : 0;
        skin.jointIndices[index] = static_cast<std::uint16_t>(joint);
        if (skin.weights[index] <= 0) {
            continue;
        }
        if (const auto same = std::ranges::find(scratch, joint, &BoneWeight::bone); same != scratch.end()) {
            same->weight += skin.weights[index];
            hasMergedWeights = true;
        } else {
            scratch.push_back({joint, skin.weights[index]});
        }
    }
    if (hasMergedWeights) {
        std::fill_n(&skin.weights[first], skin.influencesPerVertex, 0.0F);
        std::fill_n(&skin.jointIndices[first], skin.influencesPerVertex, std::uint16_t{0});
        setVertexWeights(skin, vertex, scratch);
    }
}

/// Keeps one joint per bone, and none without a bone; `isRedirected` is parallel to the joints. Returns the new index
/// of each joint.
std::vector<int> selectUniqueJoints(Skin& skin, const std::vector<bool>& isRedirected) {
    const std::vector<bool> isWeighted = findWeightedJoints(skin);
    std::vector<SkinJoint> joints;
    std::vector<int> priorities;
    std::map<BoneIndex, int> indexOfBone;
    std::vector<int> newIndices(skin.joints.size());
    for (const auto& [index, joint] : std::views::enumerate(skin.joints)) {
        if (joint.bone == noBone) {
            continue;
        }
        const auto [entry, isNew] = indexOfBone.try_emplace(joint.bone, static_cast<int>(joints.size()));
        if (isNew) {
            joints.emplace_back();
            priorities.push_back(-1);
        }
        newIndices[index] = entry->second;
        const int priority = (isWeighted[index] ? 2 : 0) + (isRedirected[index] ? 0 : 1);
        if (priority > priorities[entry->second]) {
            priorities[entry->second] = priority;
            joints[entry->second] = joint;
        }
    }
    skin.joints = std::move(joints);
    return newIndices;
}

/// Merges the joints of `mesh` that share a bone. Its vertices keep their bind-pose positions, which the joint matrices
/// `oldMatrices` gave them, even if the inverse bind matrices of merged joints disagree.
void mergeSkinJoints(Mesh& mesh, const std::vector<bool>& isRedirected, std::span<const Affine3f> oldMatrices,
                     std::span<const Affine3f> modelFromBone) {
    Skin& skin = mesh.skin;
    const std::vector<int> newIndices = selectUniqueJoints(skin, isRedirected);
    if (skin.joints.empty()) {
        transformVertices(mesh, oldMatrices.front());
        skin = {};
        return;
    }
    const std::vector<Affine3f> newMatrices = computeJointMatrices(skin, modelFromBone);
    std::vector<bool> hasChanged;
    for (const auto& [oldMatrix, index] : std::views::zip(oldMatrices, newIndices)) {
        hasChanged.push_back(!isSameTransform(oldMatrix, newMatrices[index]));
    }
    std::vector<BoneWeight> scratch;
    const auto stride = static_cast<size_t>(skin.influencesPerVertex);
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const bool needsCorrection =
            std::ranges::any_of(std::views::iota(vertex * stride, (vertex + 1) * stride), [&](size_t index) {
                return skin.weights[index] > 0 && hasChanged[skin.jointIndices[index]];
            });
        const Affine3f oldBlend =
            needsCorrection ? humanoid::blendSkinMatrices(skin, oldMatrices, vertex) : Affine3f::Identity();
        remapVertexJoints(skin, vertex, newIndices, scratch);
        if (const auto inverse = needsCorrection
                                     ? invertTransform(humanoid::blendSkinMatrices(skin, newMatrices, vertex))
                                     : std::nullopt) {
            humanoid::transformVertex(mesh, vertex, *inverse * oldBlend);
        }
    }
    trimPaddingWeights(skin);
}

void redirectSkin(Mesh& mesh, std::span<const BoneRedirect> redirects, std::span<const Affine3f> modelFromBone) {
    const std::vector<Affine3f> oldMatrices = computeJointMatrices(mesh.skin, modelFromBone);
    std::vector<bool> isRedirected;
    for (SkinJoint& joint : mesh.skin.joints) {
        const BoneRedirect& redirect = redirects[joint.bone];
        isRedirected.push_back(redirect.bone != joint.bone);
        joint.bone = redirect.bone;
        if (!keepsSpace(redirect)) {
            joint.boneFromMesh = (redirect.newFromOldBone * joint.boneFromMesh.cast<double>()).cast<float>();
        }
    }
    if (std::ranges::contains(isRedirected, true)) {
        mergeSkinJoints(mesh, isRedirected, oldMatrices, modelFromBone);
    }
}

void redirectPlacement(BoneIndex& bone, Transform& boneFromObject, const BoneRedirect& redirect) {
    if (redirect.bone != bone) {
        boneFromObject = decomposeNear(redirect.newFromOldBone * toAffine3d(boneFromObject), boneFromObject);
    } else if (!keepsSpace(redirect)) {
        boneFromObject = convertPlacement(redirect.newFromOldBone, boneFromObject);
    }
    bone = redirect.bone;
}

void convertSpringShape(const Affine3d& newFromOld, float& radius, std::optional<Vector3f>& point) {
    const double scale = computeMeanScale(newFromOld.linear());
    radius *= std::abs(scale - 1) < 1e-5 ? 1 : static_cast<float>(scale);
    if (point) {
        point = (newFromOld * point->cast<double>()).cast<float>();
    }
}

void redirectSpringRig(SpringRig& rig, std::span<const BoneRedirect> redirects) {
    for (SpringBone& spring : rig.springBones) {
        spring.center = spring.center == noBone ? noBone : redirects[spring.center].bone;
        for (SpringJoint& joint : spring.joints) {
            convertSpringJoint(joint, redirects[joint.bone].newFromOldBone);
        }
    }
    for (SpringCollider& collider : rig.colliders) {
        const BoneRedirect& redirect = redirects[collider.bone];
        convertSpringShape(redirect.newFromOldBone, collider.radius, collider.tailInBone);
        collider.centerInBone = (redirect.newFromOldBone * collider.centerInBone.cast<double>()).cast<float>();
        collider.bone = redirect.bone;
    }
}

}  // namespace

void redirectAttachedObjects(Model& model, std::span<const BoneRedirect> redirects) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (Mesh& mesh : model.meshes) {
        redirectSkin(mesh, redirects, modelFromBone);
    }
    for (Attachment& attachment : model.attachments) {
        redirectPlacement(attachment.bone, attachment.boneFromAttachment, redirects[attachment.bone]);
    }
    for (SceneObject& object : model.sceneObjects) {
        if (object.bone != noBone) {
            redirectPlacement(object.bone, object.boneFromObject, redirects[object.bone]);
        }
    }
    redirectSpringRig(model.springRig, redirects);
}

void convertSpringJoint(SpringJoint& joint, const Affine3d& newFromOldBone) {
    convertSpringShape(newFromOldBone, joint.radius, joint.tipInBone);
}

Transform convertPlacement(const Affine3d& newFromOld, const Transform& transform) {
    Transform result = decomposeNear(newFromOld * toAffine3d({transform.rotation, transform.translation}), {});
    result.scale = transform.scale;
    return result;
}

void moveRigidMeshesIntoModelSpace(Model& model) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (Mesh& mesh : model.meshes) {
        if (mesh.skin.isRigid && !mesh.skin.joints.empty()) {
            moveIntoModelSpace(mesh, computeJointMatrices(mesh.skin, modelFromBone).front());
        }
    }
}

std::vector<bool> findWeightedJoints(const Skin& skin) {
    const auto stride = static_cast<size_t>(std::max(skin.influencesPerVertex, 1));
    std::vector<bool> isUnweighted(skin.weights.size() / stride);
    for (const std::uint32_t vertex : skin.unweightedVertices) {
        isUnweighted[vertex] = true;
    }
    std::vector<bool> isWeighted(skin.joints.size());
    for (size_t vertex = 0; vertex < isUnweighted.size(); ++vertex) {
        for (size_t index = vertex * stride; index < (vertex + 1) * stride && !isUnweighted[vertex]; ++index) {
            if (skin.weights[index] > 0) {
                isWeighted[skin.jointIndices[index]] = true;
            }
        }
    }
    return isWeighted;
}

}  // namespace rigtailor::editing
