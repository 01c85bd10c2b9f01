#include "core/formats/fbx_writer/SceneWriter.h"

#include "core/base/Text.h"
#include "core/formats/fbx_writer/DeformerWriter.h"
#include "core/formats/fbx_writer/GeometryWriter.h"
#include "core/formats/fbx_writer/MaterialWriter.h"
#include "core/formats/fbx_writer/MeshPlacement.h"
#include "core/formats/fbx_writer/NodeWriter.h"
#include "core/model/MeshSpace.h"
#include "core/model/SurfaceBaking.h"

#include <algorithm>
#include <set>

namespace rigtailor::fbx::writer {
namespace {

struct LodGroupLayout {
    std::map<int, std::vector<size_t>> meshesOfLevel;
    BoneIndex parent = noBone;  ///< The bone of all its meshes, if they are rigid and have the same one.
    size_t nameIndex = 0;       ///< The index of its node name. One name per level follows.
};

BoneIndex getRigidBone(const Mesh& mesh) {
    return mesh.skin.isRigid && mesh.skin.joints.size() == 1 ? mesh.skin.joints[0].bone : noBone;
}

/// Returns the Culling value of the node of `mesh`. A node has one, so any double-sided material disables culling.
std::string_view selectCulling(const Mesh& mesh, std::span<const Material> materials) {
    if (const MeshData* data = findMeshData(mesh)) {
        return data->culling.empty() ? std::string_view("CullingOff") : std::string_view(data->culling);
    }
    const bool isDoubleSided = std::ranges::any_of(
        mesh.parts, [&](const MeshPart& part) { return part.material >= 0 && materials[part.material].isDoubleSided; });
    return isDoubleSided ? "CullingOff" : "CullingOnCCW";
}

/// A node that meshes can be children of.
struct MeshParent {
    ObjectId id = sceneRootId;
    Affine3f boneFromParent = Affine3f::Identity();
};

class SceneWriter {
public:
    SceneWriter(SceneEncoder& scene, const Model& model, WriteReport& report)
        : m_scene(scene), m_model(model), m_report(report),
          m_modelFromBone(toModelSpace(model.skeleton, model.skeleton.bindPose)) {}

    AnimationTargets writeObjects(const fs::path& output) {
        planMeshParents();
        assignNodeNames(output);
        writeBones();
        m_materialIds = writeMaterials(m_scene, m_model, output, m_report);
        m_targets.morphChannelIds.resize(m_model.meshes.size());
        const std::vector<bool> isVisible = computeMeshVisibility(m_model);
        writeSceneObjects();
        for (size_t index = 0; index < m_model.meshes.size(); ++index) {
            if (const Mesh& mesh = m_model.meshes[index]; mesh.lodGroup.empty() && !mesh.indices.empty()) {
                writeMesh(index, resolveMeshParent(index), isVisible[index]);
            }
        }
        for (const LodGroupLayout& group : m_lodGroups | std::views::values) {
            writeLodGroup(group, isVisible);
        }
        writeBindPose();
        return std::move(m_targets);
    }

private:
    ObjectId getBoneId(BoneIndex bone) const { return bone == noBone ? sceneRootId : m_targets.boneIds[bone]; }
    bool isSkinned(size_t mesh) const {
        return m_meshParents[mesh] == noBone && !m_model.meshes[mesh].skin.joints.empty();
    }

    /// A rigid mesh is skinned instead if its LOD group cannot be a child of its bone.
    void planMeshParents() {
        for (size_t index = 0; index < m_model.meshes.size(); ++index) {
            if (const Mesh& mesh = m_model.meshes[index]; !mesh.lodGroup.empty() && !mesh.indices.empty()) {
                const auto [entry, isNew] = m_lodGroups.try_emplace(mesh.lodGroup);
                LodGroupLayout& group = entry->second;
                group.parent = isNew || group.parent == getRigidBone(mesh) ? getRigidBone(mesh) : noBone;
                group.meshesOfLevel[mesh.lodLevel].push_back(index);
            }
        }
        for (const Mesh& mesh : m_model.meshes) {
            const auto group = m_lodGroups.find(mesh.lodGroup);
            m_meshParents.push_back(group == m_lodGroups.end() ? getRigidBone(mesh) : group->second.parent);
        }
    }

    /// Engines bind animation by node name, so all nodes share one namespace, in which bones take precedence.
    void assignNodeNames(const fs::path& output) {
        const std::vector<Bone>& bones = m_model.skeleton.bones;
        m_names.append_range(bones | std::views::transform(&Bone::name));
        m_names.append_range(m_model.meshes | std::views::transform(&Mesh::name));
        m_names.append_range(m_model.sceneObjects | std::views::transform(&SceneObject::name));
        for (auto& [name, group] : m_lodGroups) {
            group.nameIndex = m_names.size();
            m_names.push_back(name);
            for (size_t level = 0; level < group.meshesOfLevel.size(); ++level) {
                m_names.push_back(std::format("{}_LOD{}", name, level));
            }
        }
        m_names = makeObjectNames(std::move(m_names), "Node");
        std::vector<std::string> changes;
        for (size_t bone = 0; bone < bones.size(); ++bone) {
            if (m_names[bone] != bones[bone].name) {
                changes.push_back(std::format("'{}' as '{}'", bones[bone].name, m_names[bone]));
            }
        }
        if (!changes.empty()) {
            m_report.diagnostics.push_back(makeWarning("fbx.renamed", {output},
                                                       "FBX bone names must be unique UTF-8 without '::', so the file "
                                                       "has {}. To choose other names, rename the bones.",
                                                       formatList(changes)));
        }
    }

    /// Returns whether each bone is a LimbNode. Blender cannot bind a skin to a Null, or to a joint below a Null that
    /// is itself below a joint, so such bones are included.
    std::vector<bool> findLimbNodes() const {
        const std::vector<Bone>& bones = m_model.skeleton.bones;
        std::vector<bool> isLimb(bones.size());
        for (size_t mesh = 0; mesh < m_model.meshes.size(); ++mesh) {
            for (const SkinJoint& joint : m_model.meshes[mesh].skin.joints) {
                isLimb[joint.bone] = isLimb[joint.bone] || isSkinned(mesh);
            }
        }
        std::vector<bool> containsLimb(bones.size());
        for (BoneIndex bone = m_model.skeleton.size() - 1; bone >= 0; --bone) {
            isLimb[bone] = isLimb[bone] || bones[bone].isJoint;
            if (bones[bone].parent != noBone && (isLimb[bone] || containsLimb[bone])) {
                containsLimb[bones[bone].parent] = true;
            }
        }
        for (size_t bone = 0; bone < bones.size(); ++bone) {
            if (containsLimb[bone] && bones[bone].parent != noBone && isLimb[bones[bone].parent]) {
                isLimb[bone] = true;
            }
        }
        return isLimb;
    }

    void writeBones() {
        const Skeleton& skeleton = m_model.skeleton;
        const std::vector<bool> isLimb = findLimbNodes();
        for (BoneIndex index = 0; index < skeleton.size(); ++index) {
            const Bone& bone = skeleton.bones[index];
            const ObjectId id =
                writeNode(m_scene, {m_names[index], isLimb[index] ? "LimbNode" : "Null", getBoneId(bone.parent),
                                    skeleton.nodePose[index], &bone.properties});
            m_targets.boneIds.push_back(id);
            m_bindPose.emplace_back(id, m_modelFromBone[index]);
            Affine3f modelFromArmature = Affine3f::Identity();
            if (bone.parent != noBone) {
                modelFromArmature = (isLimb[bone.parent] ? m_modelFromArmature : m_modelFromBone)[bone.parent];
            }
            m_modelFromArmature.push_back(modelFromArmature);
        }
    }

    void writeSceneObjects() {
        size_t nameIndex = m_modelFromBone.size() + m_model.meshes.size();
        for (const SceneObject& object : m_model.sceneObjects) {
            const ObjectId id = writeSceneObject(m_scene, object, m_names[nameIndex++], getBoneId(object.bone));
            m_targets.objectIds.push_back(id);
            if (!object.camera && !object.light && invertTransform(object.boneFromObject.matrix())) {
                m_emptyNodes.try_emplace({object.bone, object.name}, MeshParent{id, object.boneFromObject.matrix()});
            }
        }
    }

    Affine3f getModelFromBone(BoneIndex bone) const {
        return bone == noBone ? Affine3f::Identity() : m_modelFromBone[bone];
    }

    /// Returns the empty that was the parent of mesh `index` in an FBX file, or else its bone or the scene root.
    MeshParent resolveMeshParent(size_t index) {
        const BoneIndex bone = m_meshParents[index];
        if (const MeshData* data = findMeshData(m_model.meshes[index]); data != nullptr && !data->parentName.empty()) {
            if (const auto found = m_emptyNodes.find({bone, data->parentName}); found != m_emptyNodes.end()) {
                const MeshParent& parent = found->second;
                if (isSkinned(index) && m_posedEmptyIds.insert(parent.id).second) {
                    m_bindPose.emplace_back(parent.id, parent.boneFromParent);
                }
                return parent;
            }
            if (bone == noBone) {
                ++m_report.dropped["mesh parent"];
            }
        }
        return {getBoneId(bone)};
    }

    /// Returns the transform of mesh `index` to the space of its entry in `m_meshParents`.
    Affine3f computeBoneFromMesh(size_t index) const {
        const Skin& skin = m_model.meshes[index].skin;
        if (skin.joints.empty()) {
            return Affine3f::Identity();
        }
        const SkinJoint& joint = skin.joints[skin.jointIndices[0]];
        return isSkinned(index) ? Affine3f(m_modelFromBone[joint.bone] * joint.boneFromMesh) : joint.boneFromMesh;
    }

    MeshPlacement computeMeshNode(size_t index, const Affine3f& boneFromParent) const {
        const Affine3f parentFromBone = invertTransform(boneFromParent).value_or(Affine3f::Identity());
        return computeMeshPlacement(m_model.meshes[index], getModelFromBone(m_meshParents[index]) * boneFromParent,
                                    parentFromBone * computeBoneFromMesh(index));
    }

    void writeMesh(size_t index, const MeshParent& parent, bool isVisible) {
        const Mesh& source = m_model.meshes[index];
        const MeshPlacement placement = computeMeshNode(index, parent.boneFromParent);
        const Affine3f& nodeFromMesh = placement.nodeFromMesh;
        const bool needsTransform = !isSameTransform(nodeFromMesh, Affine3f::Identity());
        std::optional<Mesh> converted;
        if (needsTransform || source.hasFlatNormals) {
            converted = source;
            if (needsTransform && isSkinned(index)) {
                moveIntoModelSpace(*converted, nodeFromMesh);
            } else if (needsTransform) {
                transformVertices(*converted, nodeFromMesh);
            }
            bakeFlatNormals(*converted);
        }
        const Mesh& mesh = converted ? *converted : source;
        const std::string& name = m_names[m_modelFromBone.size() + index];
        const ObjectId nodeId =
            writeNode(m_scene, {name, "Mesh", parent.id, placement.parentFromNode, &mesh.properties, isVisible,
                                placement.pivots, selectCulling(mesh, m_model.materials)});
        const ControlPoints points = weldControlPoints(mesh);
        const ObjectId geometryId = writeGeometry(m_scene, mesh, points, name, nodeId, m_materialIds, m_report.dropped);
        m_targets.morphChannelIds[index] = writeBlendShapes(m_scene, mesh, points, name, geometryId);
        if (isSkinned(index)) {
            const Affine3f modelFromNode = parent.boneFromParent * placement.parentFromNode.matrix();
            writeSkin(m_scene, mesh, points, name, geometryId, modelFromNode,
                      {m_targets.boneIds, m_modelFromBone, m_modelFromArmature}, m_report.dropped);
            m_bindPose.emplace_back(nodeId, modelFromNode);
        }
    }

    /// Each child of a LOD group is one level, so a level with several meshes gets a Null node.
    void writeLodGroup(const LodGroupLayout& group, const std::vector<bool>& isVisible) {
        const auto writeGroupNode = [&](size_t nameIndex, std::string_view subclass, ObjectId parentId) {
            const ObjectId id = writeNode(m_scene, {m_names[nameIndex], subclass, parentId, Transform()});
            m_bindPose.emplace_back(id, getModelFromBone(group.parent));
            return id;
        };
        const ObjectId groupId = writeGroupNode(group.nameIndex, "LodGroup", getBoneId(group.parent));
        const size_t firstMesh = group.meshesOfLevel.begin()->second.front();
        const MeshData* const data = findMeshData(m_model.meshes[firstMesh]);
        const std::vector<int> levels = group.meshesOfLevel | std::views::keys | std::ranges::to<std::vector<int>>();
        writeLodAttribute(m_scene, groupId, levels,
                          data != nullptr && data->lodSettings ? *data->lodSettings : LodSettings(),
                          computeMeshNode(firstMesh, Affine3f::Identity()).lengthFactor);
        size_t level = 0;
        for (const std::vector<size_t>& meshes : group.meshesOfLevel | std::views::values) {
            const ObjectId parentId =
                meshes.size() == 1 ? groupId : writeGroupNode(group.nameIndex + 1 + level, "Null", groupId);
            for (const size_t mesh : meshes) {
                // The group selects among its levels, so the later ones must not be hidden themselves.
                writeMesh(mesh, {parentId}, level > 0 || isVisible[mesh]);
            }
            ++level;
        }
    }

    void writeBindPose() {
        if (m_model.skeleton.bones.empty()) {
            return;
        }
        m_scene.beginObject("Pose", "Pose", "BindPose", "BindPose");
        m_scene.writeRecord("Type", "BindPose");
        m_scene.writeRecord("Version", 100);
        m_scene.writeRecord("NbPoseNodes", static_cast<int>(m_bindPose.size()));
        for (const auto& [id, modelFromNode] : m_bindPose) {
            m_scene.beginRecord("PoseNode");
            m_scene.writeRecord("Node", id);
            m_scene.writeRecord("Matrix", toFileMatrix(modelFromNode));
            m_scene.endRecord();
        }
        m_scene.endRecord();
    }

    SceneEncoder& m_scene;
    const Model& m_model;
    WriteReport& m_report;
    std::vector<Affine3f> m_modelFromBone;
    std::vector<Affine3f> m_modelFromArmature;
    std::map<std::string, LodGroupLayout> m_lodGroups;
    std::vector<BoneIndex> m_meshParents;
    std::map<std::pair<BoneIndex, std::string>, MeshParent> m_emptyNodes;  ///< By bone and name.
    std::set<ObjectId> m_posedEmptyIds;                                    ///< The empties in `m_bindPose`.
    std::vector<std::string> m_names;  ///< Of the bones, meshes, scene objects and LOD groups, in that order.
    std::vector<ObjectId> m_materialIds;
    std::vector<std::pair<ObjectId, Affine3f>> m_bindPose;
    AnimationTargets m_targets;
};

}  // namespace

AnimationTargets writeScene(SceneEncoder& scene, const Model& model, const fs::path& output, WriteReport& report) {
    return SceneWriter(scene, model, report).writeObjects(output);
}

}  // namespace rigtailor::fbx::writer
