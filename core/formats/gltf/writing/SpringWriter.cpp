#include "core/formats/gltf/writing/SpringWriter.h"

#include "core/formats/gltf/reading/SpringReader.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Returns the source JSON of an object of the spring rig, if it is from the output's VRM version.
json copySpringDefinition(OutputDocument& output, const FormatDataPointer& data) {
    const SourceObject* source = findSource(data);
    return output.copyDefinition(source != nullptr && source->file->vrmVersion == output.vrmVersion ? source : nullptr);
}

/// Sets the member `key` of `owner` to `value`, or removes it if `value` is empty, which the VRM 1 schemas forbid.
template <class Container>
void setUnlessEmpty(json& owner, const char* key, const Container& value) {
    owner.erase(key);
    if (!value.empty()) {
        owner[key] = value;
    }
}

void setJointParameters(const SpringJoint& joint, const char* stiffnessKey, json& owner) {
    owner["hitRadius"] = toJsonNumber(joint.radius);
    owner[stiffnessKey] = toJsonNumber(joint.stiffness);
    owner["dragForce"] = toJsonNumber(joint.drag);
    owner["gravityPower"] = toJsonNumber(joint.gravityPower);
}

/// Returns the node that the last joint of `spring` points at, and adds it unless the joint's bone has it as a child.
int addSpringEndNode(OutputDocument& output, const SpringJoint& joint, std::span<const BoneIndex> children,
                     const std::set<BoneIndex>& simulatedBones) {
    const Skeleton& skeleton = output.model.skeleton;
    const Transform& local = skeleton.bindPose[joint.bone];
    const Vector3f direction = local.translation.isZero() ? Vector3f(0, 1, 0) : local.translation.normalized();
    const Vector3f tip = joint.tipInBone.value_or(
        children.empty() ? Vector3f(local.rotation.conjugate() * direction * implicitSpringTailLength)
                         : skeleton.bindPose[children.front()].translation);
    for (const BoneIndex child : children) {
        if (!simulatedBones.contains(child) && skeleton.bindPose[child].translation.isApprox(tip, 1e-3F)) {
            return child;
        }
    }
    const int node = output.appendObject(
        {}, "nodes", {{"name", skeleton.bones[joint.bone].name + "_end"}, {"translation", toJsonArray(tip)}});
    output.root["nodes"][joint.bone]["children"].push_back(node);
    return node;
}

/// Converts the shape in VRMC_springBone_extended_collider of `definition`, which has its source node, to the edited
/// space of `bone`.
void convertExtendedCollider(const Bone& bone, json& definition) {
    const SourceObject* source = findSource(bone.formatData);
    const Affine3f currentFromSource = getRecordedEdits(bone.formatData).currentFromSource.cast<float>();
    if (source == nullptr || source->index != getInteger(definition, {"node"}) ||
        currentFromSource.matrix().isIdentity(1e-6F)) {
        return;
    }
    const Transform change = Transform::fromMatrix(currentFromSource);
    for (const std::string type : {"sphere", "capsule", "plane"}) {
        filterPath(definition, "extensions/VRMC_springBone_extended_collider/shape/" + type, [&](json& shape) {
            const auto convertPoint = [&](const char* key) {
                const Vector3f point = currentFromSource * getVector(shape, {key}, Vector3f(0, 0, 0));
                shape[key] = toJsonArray(point);
            };
            if (!shape.is_object()) {
                return true;
            }
            convertPoint("offset");
            if (type == "capsule") {
                convertPoint("tail");
            }
            if (type == "plane") {
                const Vector3f normal = change.rotation * getVector(shape, {"normal"}, Vector3f(0, 0, 1));
                shape["normal"] = toJsonArray(normal);
            } else {
                shape["radius"] =
                    toJsonNumber(getFloat(shape, {"radius"}, 0) * std::cbrt(std::abs(change.scale.prod())));
            }
            return true;
        });
    }
}

json serializeVrm1Collider(OutputDocument& output, const SpringCollider& collider) {
    json written = copySpringDefinition(output, collider.formatData);
    convertExtendedCollider(output.model.skeleton.bones[collider.bone], written);
    written["node"] = collider.bone;
    eraseMember(written, {"shape", collider.tailInBone ? "sphere" : "capsule"});
    json& shape = ensureObject(written, {"shape", collider.tailInBone ? "capsule" : "sphere"});
    shape["offset"] = toJsonArray(collider.centerInBone);
    shape["radius"] = toJsonNumber(collider.radius);
    if (collider.tailInBone) {
        shape["tail"] = toJsonArray(*collider.tailInBone);
    }
    return written;
}

void writeVrm1Springs(OutputDocument& output) {
    const auto& [springBones, colliders, colliderGroups] = output.model.springRig;
    const KeyPath path{"extensions", "VRMC_springBone"};
    if (springBones.empty() && colliders.empty() && findMember(output.root, path).is_null()) {
        return;
    }
    json& extension = ensureObject(output.root, path);
    extension.emplace("specVersion", "1.0");
    for (const char* key : {"colliders", "colliderGroups", "springs"}) {
        extension.erase(key);
    }
    for (const SpringCollider& collider : colliders) {
        extension["colliders"].push_back(serializeVrm1Collider(output, collider));
    }
    for (const SpringColliderGroup& group : colliderGroups) {
        json written = copySpringDefinition(output, group.formatData);
        setUnlessEmpty(written, "name", group.name);
        written["colliders"] = group.colliders;
        extension["colliderGroups"].push_back(std::move(written));
    }
    const auto children = output.model.skeleton.buildChildLists();
    std::set<BoneIndex> simulatedBones;
    for (const SpringBone& spring : springBones) {
        simulatedBones.insert_range(spring.joints | std::views::transform(&SpringJoint::bone));
    }
    for (const SpringBone& spring : springBones) {
        json written = copySpringDefinition(output, spring.formatData);
        const bool hasEndJoint = written.erase("joints") > 0;
        setUnlessEmpty(written, "name", spring.name);
        setUnlessEmpty(written, "colliderGroups", spring.colliderGroups);
        written.erase("center");
        if (spring.center != noBone) {
            written["center"] = spring.center;
        }
        for (const SpringJoint& joint : spring.joints) {
            json entry = copySpringDefinition(output, joint.formatData);
            entry["node"] = joint.bone;
            setJointParameters(joint, "stiffness", entry);
            entry["gravityDir"] = toJsonArray(joint.gravityDirection);
            output.countDropped("spring angle limit", joint.maxAngle ? 1 : 0);
            written["joints"].push_back(std::move(entry));
        }
        if (const SpringJoint& last = spring.joints.back(); !hasEndJoint) {
            written["joints"].push_back(
                {{"node", addSpringEndNode(output, last, children[last.bone], simulatedBones)}});
        }
        extension["springs"].push_back(std::move(written));
    }
}

/// A VRM 0 collider group holds the spheres of one bone.
json serializeVrm0ColliderGroup(OutputDocument& output, const SpringColliderGroup& group) {
    const std::vector<SpringCollider>& colliders = output.model.springRig.colliders;
    json written = copySpringDefinition(output, group.formatData);
    const SourceObject* source = findSource(group.formatData);
    const int sourceNode = getInteger(written, {"node"});
    // An empty group is kept for the indices of the others, and needs some node.
    int node =
        source != nullptr ? std::max(output.resolveReference(*source->file, ObjectKind::Node, sourceNode), 0) : 0;
    node = group.colliders.empty() ? node : colliders[group.colliders.front()].bone;
    written["node"] = node;
    written["colliders"] = json::array();
    for (const int index : group.colliders) {
        if (const SpringCollider& collider = colliders[index]; collider.bone == node && !collider.tailInBone) {
            written["colliders"].push_back(
                {{"offset", toUnityVector(collider.centerInBone)}, {"radius", toJsonNumber(collider.radius)}});
        } else {
            output.countDropped("spring collider");
        }
    }
    return written;
}

/// A VRM 0 bone group lists only roots, and simulates all their descendants with one set of parameters.
json serializeVrm0BoneGroup(OutputDocument& output, std::span<const SpringBone* const> chains) {
    const SpringBone& first = *chains.front();
    json written = copySpringDefinition(output, first.formatData);
    written["comment"] = first.name;
    written["center"] = first.center;
    written["colliderGroups"] = first.colliderGroups;
    written["gravityDir"] = toUnityVector(first.joints.front().gravityDirection);
    setJointParameters(first.joints.front(), "stiffiness", written);
    std::set<BoneIndex> simulatedBones;
    for (const SpringBone* chain : chains) {
        simulatedBones.insert_range(chain->joints | std::views::transform(&SpringJoint::bone));
    }
    written["bones"] = json::array();
    for (const SpringBone* chain : chains) {
        const auto* source = findSource<SourceSpring>(chain->formatData);
        const BoneIndex root = chain->joints.front().bone;
        if ((source != nullptr && source->isGroupRoot) ||
            !simulatedBones.contains(output.model.skeleton.bones[root].parent)) {
            written["bones"].push_back(root);
        }
    }
    return written;
}

void writeVrm0Springs(OutputDocument& output) {
    json& animation = ensureObject(output.root, {"extensions", "VRM", "secondaryAnimation"});
    animation["colliderGroups"] = json::array();
    for (const SpringColliderGroup& group : output.model.springRig.colliderGroups) {
        animation["colliderGroups"].push_back(serializeVrm0ColliderGroup(output, group));
    }
    const SourceFile& file = *findSource(output.model.formatData)->file;
    const json sourceGroups = std::exchange(animation["boneGroups"], json::array());
    std::vector<std::vector<const SpringBone*>> chainsOfGroup(listItems(sourceGroups, {}).size());
    for (const SpringBone& spring : output.model.springRig.springBones) {
        const auto* source = findSource<SourceSpring>(spring.formatData);
        const bool isInSourceGroup = source != nullptr && source->file.get() == &file;
        (isInSourceGroup ? chainsOfGroup[source->index] : chainsOfGroup.emplace_back()).push_back(&spring);
    }
    for (const auto& [index, chains] : std::views::enumerate(chainsOfGroup)) {
        if (!chains.empty()) {
            animation["boneGroups"].push_back(serializeVrm0BoneGroup(output, chains));
            continue;
        }
        // A group without bones has no chain in the model.
        json group = output.copyDefinition(file, sourceGroups[index]);
        group["bones"] = json::array();
        group["center"] = output.resolveReference(file, ObjectKind::Node, getInteger(group, {"center"}));
        filterPath(group, "colliderGroups/[]", [&](const json& colliderGroup) {
            return getIndex(colliderGroup, {}, output.model.springRig.colliderGroups.size()) >= 0;
        });
        animation["boneGroups"].push_back(std::move(group));
    }
}

}  // namespace

json toUnityVector(const Vector3f& vector) {
    return {{"x", toJsonNumber(vector.x())}, {"y", toJsonNumber(vector.y())}, {"z", toJsonNumber(0 - vector.z())}};
}

void writeSpringRig(OutputDocument& output) {
    (output.vrmVersion == VrmVersion::Vrm0 ? writeVrm0Springs : writeVrm1Springs)(output);
}

}  // namespace rigtailor::gltf
