#pragma once

#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx_writer/SceneEncoder.h"

namespace rigtailor::fbx::writer {

struct NodeDescription {
    std::string_view name;
    std::string_view subclass;
    ObjectId parentId = sceneRootId;
    Transform parentFromNode;
    const Properties* properties = nullptr;
    bool isVisible = true;
    NodePivots pivots;  ///< They do not change `parentFromNode`, because the stored translation compensates for them.
    std::string_view culling = "CullingOff";
};

/// Writes `properties` as user-defined entries of the open Properties70 record.
void writeCustomProperties(SceneEncoder& scene, const Properties& properties);

/// Writes a Model object and connects it to its parent. A "Null" or "LimbNode" also gets its node attribute.
ObjectId writeNode(SceneEncoder& scene, const NodeDescription& node);

/// Writes the node attribute of the "LodGroup" node `nodeId`. `levels` is the ascending level of each child in
/// `settings`, whose distances are multiplied by `lengthFactor`.
void writeLodAttribute(SceneEncoder& scene, ObjectId nodeId, std::span<const int> levels, const LodSettings& settings,
                       double lengthFactor);

/// Returns the transform of the node of `object`, relative to its bone.
Transform computeObjectNodeTransform(const SceneObject& object);

/// Writes an empty, a camera or a light. A node has one attribute, so a light on a camera becomes its child.
ObjectId writeSceneObject(SceneEncoder& scene, const SceneObject& object, std::string_view name, ObjectId parentId);

}  // namespace rigtailor::fbx::writer
