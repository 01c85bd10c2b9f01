#include "core/formats/gltf/reading/SpringReader.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

constexpr Limit springJointLimit{"spring joints and their collider groups", 1'000'000};

const json& findSpringDefinitions(const json& root) {
    const json& extension = findMember(root, {"extensions", "VRMC_springBone"});
    return extension.is_null() ? findMember(root, {"extensions", "VRM", "secondaryAnimation"}) : extension;
}

/// VRM 0 stores its vectors in Unity's axes, where Z is reversed.
Vector3f readUnityVector(const json& owner, const char* key, float fallbackY) {
    return {getFloat(owner, {key, "x"}, 0), getFloat(owner, {key, "y"}, fallbackY), 0 - getFloat(owner, {key, "z"}, 0)};
}

class SpringRigReader {
public:
    SpringRigReader(std::shared_ptr<const SourceFile> file, std::span<const BoneIndex> boneOfNode, Model& model)
        : m_file(std::move(file)), m_definitions(findSpringDefinitions(*m_file->root)), m_boneOfNode(boneOfNode),
          m_model(model), m_rig(model.springRig) {}

    void readVrm1() {
        std::vector<int> colliderIndices;
        for (const json& collider : listItems(m_definitions, {"colliders"})) {
            const json& capsule = findMember(collider, {"shape", "capsule"});
            const json& shape = capsule.is_null() ? findMember(collider, {"shape", "sphere"}) : capsule;
            colliderIndices.push_back(addCollider(
                {findBone(collider, {"node"}), getVector(shape, {"offset"}, Vector3f(0, 0, 0)),
                 capsule.is_null() ? std::nullopt : std::optional(getVector(shape, {"tail"}, Vector3f(0, 0, 0))),
                 getFloat(shape, {"radius"}, 0), createSource(m_file, collider)}));
        }
        for (const json& definition : listItems(m_definitions, {"colliderGroups"})) {
            SpringColliderGroup& group = addColliderGroup(definition);
            for (const int collider : readIndexList(definition, "colliders", colliderIndices.size())) {
                group.colliders.push_back(colliderIndices[collider]);
            }
            std::erase(group.colliders, -1);
        }
        for (const json& definition : listItems(m_definitions, {"springs"})) {
            SpringBone spring = createSpring(definition, "name");
            spring.formatData = createSource(m_file, definition);
            for (const json& joint : listItems(definition, {"joints"})) {
                SpringJoint& added = spring.joints.emplace_back(parseJoint(joint, "stiffness"));
                added.bone = findBone(joint, {"node"});
                added.gravityDirection = getVector(joint, {"gravityDir"}, added.gravityDirection);
                added.formatData = createSource(m_file, joint);
            }
            if (std::erase_if(spring.joints, [](const SpringJoint& joint) { return joint.bone == noBone; }) > 0) {
                ++m_model.unreadFeatures["spring joint"];
            }
            if (!spring.joints.empty()) {
                m_rig.springBones.push_back(std::move(spring));
            }
        }
    }

    Status readVrm0(const SourceLocation& location) {
        for (const json& definition : listItems(m_definitions, {"colliderGroups"})) {
            SpringColliderGroup& group = addColliderGroup(definition);
            for (const json& collider : listItems(definition, {"colliders"})) {
                group.colliders.push_back(addCollider({.bone = findBone(definition, {"node"}),
                                                       .centerInBone = readUnityVector(collider, "offset", 0),
                                                       .radius = getFloat(collider, {"radius"}, 0)}));
            }
            std::erase(group.colliders, -1);
        }
        const auto children = m_model.skeleton.buildChildLists();
        size_t elementCount = 0;
        for (const auto& [index, group] : std::views::enumerate(listItems(m_definitions, {"boneGroups"}))) {
            const SpringBone prototype = createSpring(group, "comment");
            SpringJoint joint = parseJoint(group, "stiffiness");
            joint.gravityDirection = readUnityVector(group, "gravityDir", -1);
            for (const int root : readIndexList(group, "bones", m_boneOfNode.size())) {
                // All descendants are simulated. A chain follows first children, and each other child starts a chain.
                for (std::vector starts{m_boneOfNode[root]}; !starts.empty();) {
                    const auto source = createSource<SourceSpring>(m_file, group, static_cast<int>(index));
                    source->isGroupRoot = starts.back() == m_boneOfNode[root];
                    SpringBone& spring = m_rig.springBones.emplace_back(prototype);
                    spring.formatData = source;
                    followChain(joint, children, starts, spring);
                    elementCount += spring.joints.size() + spring.colliderGroups.size() + spring.name.size() / 64;
                    RT_CHECK(checkLimit(springJointLimit, elementCount, location));
                }
            }
        }
        return {};
    }

private:
    BoneIndex findBone(const json& owner, KeyPath keys) const {
        const int node = getIndex(owner, keys, m_boneOfNode.size());
        return node >= 0 ? m_boneOfNode[node] : noBone;
    }

    /// Returns the items of the array `key` that are in [0, `count`).
    static std::vector<int> readIndexList(const json& owner, const char* key, size_t count) {
        std::vector<int> indices;
        for (const json& item : listItems(owner, {key})) {
            indices.push_back(getIndex(item, {}, count));
        }
        std::erase(indices, -1);
        return indices;
    }

    static SpringJoint parseJoint(const json& definition, const char* stiffnessKey) {
        return {.radius = getFloat(definition, {"hitRadius"}, 0),
                .stiffness = getFloat(definition, {stiffnessKey}, 1),
                .drag = getFloat(definition, {"dragForce"}, 0.5F),
                .gravityPower = getFloat(definition, {"gravityPower"}, 0)};
    }

    /// Returns the collider's index, or -1 if it has no bone.
    int addCollider(SpringCollider collider) {
        if (collider.bone == noBone) {
            ++m_model.unreadFeatures["spring collider"];
            return -1;
        }
        m_rig.colliders.push_back(std::move(collider));
        return static_cast<int>(m_rig.colliders.size()) - 1;
    }

    SpringColliderGroup& addColliderGroup(const json& definition) {
        const auto index = static_cast<int>(m_rig.colliderGroups.size());
        return m_rig.colliderGroups.emplace_back(SpringColliderGroup{
            .name = getString(definition, {"name"}), .formatData = createSource(m_file, definition, index)});
    }

    SpringBone createSpring(const json& definition, const char* nameKey) const {
        return {.name = getString(definition, {nameKey}),
                .colliderGroups = readIndexList(definition, "colliderGroups", m_rig.colliderGroups.size()),
                .center = findBone(definition, {"center"})};
    }

    /// Removes the last of `starts`, adds copies of `joint` to `spring` from that bone down to a leaf, and appends the
    /// branches to `starts`.
    void followChain(SpringJoint joint, const std::vector<std::vector<BoneIndex>>& children,
                     std::vector<BoneIndex>& starts, SpringBone& spring) const {
        joint.bone = starts.back();
        starts.pop_back();
        for (; !children[joint.bone].empty(); joint.bone = children[joint.bone].front()) {
            spring.joints.push_back(joint);
            starts.append_range(children[joint.bone] | std::views::drop(1));
        }
        const Transform& leaf = m_model.skeleton.nodePose[joint.bone];
        joint.tipInBone = leaf.rotation.conjugate() * leaf.translation.normalized() * implicitSpringTailLength;
        spring.joints.push_back(joint);
    }

    std::shared_ptr<const SourceFile> m_file;
    const json& m_definitions;
    std::span<const BoneIndex> m_boneOfNode;
    Model& m_model;
    SpringRig& m_rig;
};

}  // namespace

std::vector<int> listSpringNodes(const json& root) {
    std::vector<int> nodes;
    json definitions = findSpringDefinitions(root);
    const size_t nodeCount = listItems(root, {"nodes"}).size();
    for (const char* path : {"colliders/[]/node", "colliderGroups/[]/node", "springs/[]/center",
                             "springs/[]/joints/[]/node", "boneGroups/[]/center", "boneGroups/[]/bones/[]"}) {
        filterPath(definitions, path, [&](const json& node) {
            nodes.push_back(getIndex(node, {}, nodeCount));
            return true;
        });
    }
    std::erase(nodes, -1);
    return nodes;
}

Status readSpringRig(const std::shared_ptr<const SourceFile>& file, std::span<const BoneIndex> boneOfNode,
                     const SourceLocation& location, Model& model) {
    SpringRigReader reader(file, boneOfNode, model);
    if (findMember(*file->root, {"extensions", "VRMC_springBone"}).is_null()) {
        return reader.readVrm0(location);
    }
    reader.readVrm1();
    return {};
}

}  // namespace rigtailor::gltf
