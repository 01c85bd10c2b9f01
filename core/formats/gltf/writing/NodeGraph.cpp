#include "core/formats/gltf/writing/NodeGraph.h"

#include "core/formats/gltf/writing/MeshWriter.h"
#include "core/formats/gltf/writing/SourceSpace.h"
#include "core/model/MeshSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Returns the source transform of `mesh`'s node, or the identity if an edit has moved a rigid mesh relative to it. An
/// applied scale is removed.
Affine3f selectMeshNodeTransform(const Model& model, const Mesh& mesh, bool isRigid) {
    const auto* source = findSource<SourceMesh>(mesh.formatData);
    if (source == nullptr) {
        return Affine3f::Identity();
    }
    // A skinned mesh ignores its node, which therefore does not follow a transform of the model.
    const Affine3f anchorFromNode = isRigid ? SourceSpace(model, *source->file).computeAnchorFromNode(source->index)
                                            : source->file->anchorFromNode[source->index];
    const Affine3f anchorFromMesh =
        mesh.skin.joints.empty() ? Affine3f::Identity() : mesh.skin.joints.front().boneFromMesh;
    const std::optional<Affine3f> nodeFromAnchor = invertTransform(anchorFromNode);
    const bool isMoved =
        isRigid && nodeFromAnchor && !hasSourceBounds(model, mesh, *source, *nodeFromAnchor * anchorFromMesh);
    if (isMoved || dynamic_cast<const UnscaledFormatData*>(mesh.formatData.get()) == nullptr) {
        return isMoved ? Affine3f::Identity() : anchorFromNode;
    }
    const Transform transform = isRigid ? Transform::fromMatrix(anchorFromNode) : Transform();
    return Transform{transform.rotation, transform.translation}.matrix();
}

class NodeGraphBuilder {
public:
    NodeGraphBuilder(OutputDocument& output, const WrittenSkins& skins)
        : m_output(output), m_model(output.model), m_skins(skins) {}

    std::vector<OutputNode> build(const Pose& pose) && {
        for (const auto& [index, bone] : std::views::enumerate(m_model.skeleton.bones)) {
            addNode({.name = bone.name,
                     .parent = bone.parent,
                     .parentFromNode = pose[index],
                     .properties = bone.properties,
                     .source = findSource(bone.formatData),
                     .anchor = static_cast<BoneIndex>(index)});
        }
        addCommonJointRoot();
        const int firstUnlinked = static_cast<int>(m_nodes.size());
        for (int mesh = 0; mesh < std::ssize(m_model.meshes); ++mesh) {
            m_output.nodeOfMesh.push_back(m_model.meshes[mesh].indices.empty() ? -1 : addMeshNode(mesh));
        }
        for (const SceneObject& object : m_model.sceneObjects) {
            addObjectNode(object);
        }
        m_isLinked.assign(firstUnlinked, true);
        m_isLinked.resize(m_nodes.size());
        for (int node = firstUnlinked; node < std::ssize(m_nodes); ++node) {
            linkNode(node);
        }
        if (!std::ranges::equal(pose, m_model.skeleton.bindPose, isSameLocalTransform)) {
            detachTransformedSkinNodes(pose);
        }
        applyMeshVisibility();
        return std::move(m_nodes);
    }

private:
    int addNode(OutputNode node) {
        const auto index = static_cast<int>(m_nodes.size());
        if (node.source != nullptr) {
            m_output.registerObject(*node.source->file, ObjectKind::Node, node.source->index, index);
            node.isHidden =
                !getBoolean(*node.source->definition, {"extensions", "KHR_node_visibility", "visible"}, true);
        }
        m_nodes.push_back(std::move(node));
        return index;
    }

    int findNode(const SourceObject* source) {
        return source != nullptr ? m_output.resolveReference(*source->file, ObjectKind::Node, source->index) : -1;
    }

    /// Adds a common root if the joints have none, because glTF requires one for a skin.
    void addCommonJointRoot() {
        const Skeleton& skeleton = m_model.skeleton;
        std::vector<bool> containsJoint(skeleton.size());
        std::vector<BoneIndex> jointRoots;
        for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
            if (!containsJoint[bone] && m_skins.jointIndexOfBone[bone] < 0) {
                continue;
            }
            if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
                containsJoint[parent] = true;
            } else {
                jointRoots.push_back(bone);
            }
        }
        if (jointRoots.size() < 2) {
            return;
        }
        std::string name = "Armature";
        for (int number = 2; skeleton.find(name); ++number) {
            name = std::format("Armature{}", number);
        }
        const int commonRoot = addNode({.name = name});
        for (const BoneIndex root : jointRoots) {
            m_nodes[root].parent = commonRoot;
        }
    }

    /// Reuses the bone that was created for the mesh's own node, if any, so that the name stays unique.
    int addMeshNode(int index) {
        const Mesh& mesh = m_model.meshes[index];
        const SourceObject* source = findSource(mesh.formatData);
        const bool isRigid = m_skins.skinOfMesh[index] < 0;
        const BoneIndex anchor = isRigid && !mesh.skin.joints.empty() ? mesh.skin.joints.front().bone : noBone;
        int node = findNode(source);
        if (source == nullptr && anchor != noBone && !mesh.isHidden && m_skins.jointIndexOfBone[anchor] < 0) {
            node = anchor;
        }
        if (node >= 0 && m_nodes[node].mesh < 0 && m_nodes[node].name == mesh.name && (!isRigid || node == anchor)) {
            m_nodes[node].mesh = index;
            m_nodes[node].properties.merge(selectNodeProperties(mesh));
            return node;
        }
        return addNode({.name = mesh.name,
                        .properties = selectNodeProperties(mesh),
                        .source = source,
                        .mesh = index,
                        .anchor = anchor,
                        .anchorFromNode = selectMeshNodeTransform(m_model, mesh, isRigid),
                        .isRigid = isRigid});
    }

    void addObjectNode(const SceneObject& object) {
        const SourceObject* source = findSource(object.formatData);
        Affine3f anchorFromNode = object.boneFromObject.matrix();
        bool isUnmoved = false;
        if (source != nullptr) {
            // The original transform may have shear, which `boneFromObject` lacks.
            const Affine3f original = SourceSpace(m_model, *source->file).computeAnchorFromNode(source->index);
            isUnmoved = isSameLocalTransform(Transform::fromMatrix(original), object.boneFromObject);
            anchorFromNode = isUnmoved ? original : anchorFromNode;
        }
        if (const int node = findNode(source); node >= 0 && isUnmoved && m_nodes[node].object == nullptr &&
                                               isSameTransform(m_nodes[node].anchorFromNode, anchorFromNode) &&
                                               (m_nodes[node].anchor == object.bone || !m_nodes[node].isRigid)) {
            m_nodes[node].object = &object;
            m_nodes[node].anchor = object.bone;
            m_nodes[node].isRigid = true;
            return;
        }
        addNode({.name = object.name,
                 .properties = object.properties,
                 .source = source,
                 .object = &object,
                 .anchor = object.bone,
                 .anchorFromNode = anchorFromNode});
    }

    /// Returns the output node of the nearest ancestor of `source` that has one, or -1.
    int findSourceParent(const SourceObject& source) {
        const std::vector<int>& parents = source.file->tree.parents;
        for (int ancestor = parents[source.index]; ancestor >= 0; ancestor = parents[ancestor]) {
            if (const int node = m_output.resolveReference(*source.file, ObjectKind::Node, ancestor); node >= 0) {
                return node;
            }
        }
        return -1;
    }

    /// Sets the parent and the transform of a node that is not a bone, after those of its parent.
    void linkNode(int index) {
        if (m_isLinked[index]) {
            return;
        }
        m_isLinked[index] = true;
        OutputNode& node = m_nodes[index];
        node.parent = node.source != nullptr ? findSourceParent(*node.source) : -1;
        if (node.parent >= 0) {
            linkNode(node.parent);
        }
        const BoneIndex parentAnchor = node.parent >= 0 ? m_nodes[node.parent].anchor : noBone;
        node.anchor = node.isRigid ? node.anchor : parentAnchor;
        Affine3f anchorFromParent = node.parent >= 0 ? m_nodes[node.parent].anchorFromNode : Affine3f::Identity();
        if (node.source != nullptr) {
            node.parentFromNode = SourceSpace(m_model, *node.source->file).computeParentFromNode(node.source->index);
        }
        const bool isInvertible = invertTransform(node.anchorFromNode).has_value();
        if (node.mesh >= 0 && !isInvertible) {
            node.anchorFromNode.setIdentity();  // The vertices are transformed into the space of the node.
        }
        if (parentAnchor != node.anchor ||
            !isSameTransform(anchorFromParent * node.parentFromNode.matrix(), node.anchorFromNode)) {
            std::optional<Affine3f> parentFromAnchor = invertTransform(anchorFromParent);
            if (parentAnchor != node.anchor || !parentFromAnchor) {
                node.parent = node.anchor;
                parentFromAnchor = anchorFromParent = Affine3f::Identity();
            }
            node.parentFromNode = Transform::fromMatrix(*parentFromAnchor * node.anchorFromNode);
        }
        node.anchorFromNode = anchorFromParent * node.parentFromNode.matrix();
    }

    /// A reader places the bind pose of a posed skin by the mesh's node, and the vertices are already in model space.
    void detachTransformedSkinNodes(const Pose& pose) {
        const std::vector<Affine3f> modelFromBone = toModelSpace(m_model.skeleton, pose);
        std::set<int> parents;
        for (const OutputNode& node : m_nodes) {
            parents.insert(node.parent);
        }
        for (const auto& [index, node] : std::views::enumerate(m_nodes)) {
            const Affine3f modelFromAnchor = node.anchor == noBone ? Affine3f::Identity() : modelFromBone[node.anchor];
            if (!node.isRigid && !parents.contains(static_cast<int>(index)) &&
                !isSameTransform(modelFromAnchor * node.anchorFromNode, Affine3f::Identity())) {
                node.parent = -1;
                node.parentFromNode = {};
            }
        }
    }

    /// Changes the nodes' flags only where they contradict `Mesh::isHidden`.
    void applyMeshVisibility() {
        for (const bool isHidden : {false, true}) {
            for (OutputNode& node : m_nodes) {
                if (node.mesh < 0 || m_model.meshes[node.mesh].isHidden != isHidden) {
                    continue;
                }
                bool hasHiddenAncestor = false;
                for (int ancestor = node.parent; ancestor >= 0; ancestor = m_nodes[ancestor].parent) {
                    m_nodes[ancestor].isHidden = m_nodes[ancestor].isHidden && isHidden;
                    hasHiddenAncestor = hasHiddenAncestor || m_nodes[ancestor].isHidden;
                }
                node.isHidden = isHidden && (node.isHidden || !hasHiddenAncestor);
            }
        }
    }

    OutputDocument& m_output;
    const Model& m_model;
    const WrittenSkins& m_skins;
    std::vector<OutputNode> m_nodes;
    std::vector<bool> m_isLinked;
};

}  // namespace

bool hasSourceNodePose(const Skeleton& skeleton) {
    bool hasSource = false;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (const SourceObject* source = findSource(skeleton.bones[bone].formatData)) {
            hasSource = true;
            if (!isSameLocalTransform(skeleton.bindPose[bone], source->file->bindPose[source->index]) &&
                isSameLocalTransform(skeleton.nodePose[bone], source->file->tree.parentFromNode[source->index])) {
                return false;
            }
        }
    }
    return hasSource;
}

std::vector<OutputNode> buildNodeGraph(OutputDocument& output, const Pose& pose, const WrittenSkins& skins) {
    return NodeGraphBuilder(output, skins).build(pose);
}

bool isSameLocalTransform(const Transform& a, const Transform& b) {
    return isSameTransform(a.matrix(), b.matrix());
}

}  // namespace rigtailor::gltf
