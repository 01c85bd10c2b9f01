#pragma once

#include "core/base/Limits.h"
#include "core/formats/assimp/worker/ColladaDocument.h"

#include <assimp/scene.h>

namespace rigtailor::assimp {

struct SceneNode {
    const aiNode* source = nullptr;
    std::string name;
    int parent = -1;
    bool isJoint = false;
    bool isAnimated = false;
    bool isBone = false;
    BoneIndex bone = noBone;  ///< The node's own bone, or that of its nearest ancestor with one.
    Affine3f modelFromNode = Affine3f::Identity();
    Affine3f boneFromNode = Affine3f::Identity();
};

/// The nodes of an `aiScene`, with transforms in meters.
struct SceneGraph {
    const aiScene& scene;
    const ColladaAnnotations& annotations;  ///< Empty for other formats.
    float metersPerUnit = 1;
    Quaternionf upRotation =
        Quaternionf::Identity();                  ///< Converts the file's up axis to Y; applies to top-level nodes.
    std::vector<SceneNode> nodes;                 ///< Parents first.
    std::multimap<std::string, int> nodesByName;  ///< By Assimp's name, which bones and channels refer to.

    Affine3f convertMatrix(const aiMatrix4x4& matrix) const;
    Vector3f convertPosition(const aiVector3D& position) const;
};

/// The indices of the meshes that instantiate each COLLADA geometry ID.
using MeshesByGeometry = std::multimap<std::string, int>;

/// Also sets the skeleton of `model`: the joints, the animated nodes and their ancestors, in the node pose.
Result<SceneGraph> buildSceneGraph(const aiScene& scene, const ColladaAnnotations& annotations, Model& model);

/// Adds the cameras, the lights and the leaf nodes without content.
void addSceneObjects(Model& model, const SceneGraph& graph);

/// Also solves the bind pose.
Result<MeshesByGeometry> addSceneMeshes(Model& model, const SceneGraph& graph);

Status addSceneClips(Model& model, const SceneGraph& graph, const MeshesByGeometry& meshes);

}  // namespace rigtailor::assimp
