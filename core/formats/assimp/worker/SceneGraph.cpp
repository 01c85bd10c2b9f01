#include "core/formats/assimp/worker/SceneGraph.h"

#include <set>

namespace rigtailor::assimp {
namespace {

constexpr Limit sceneNodeLimit{"nodes", 200'000};

struct NodeRoles {
    std::set<std::string> joints;
    std::set<std::string> animatedNodes;
};

NodeRoles collectNodeRoles(const aiScene& scene) {
    NodeRoles roles;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
            roles.joints.insert(bone->mName.C_Str());
        }
    }
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            roles.animatedNodes.insert(channel->mNodeName.C_Str());
        }
    }
    return roles;
}

/// Assimp stores the conversion of units and axes in a root node. If the root has no other purpose, this moves the
/// conversion into `graph`, so that no bone is added or scaled, and returns true.
bool foldRootNode(SceneGraph& graph, const NodeRoles& roles) {
    const aiNode& root = *graph.scene.mRootNode;
    const Transform transform = Transform::fromMatrix(graph.convertMatrix(root.mTransformation));
    if (root.mNumMeshes > 0 || roles.joints.contains(root.mName.C_Str()) ||
        roles.animatedNodes.contains(root.mName.C_Str()) || !transform.translation.isZero(0) ||
        !(transform.scale.x() > 0) || !transform.scale.isConstant(transform.scale.x())) {
        return false;
    }
    graph.metersPerUnit = transform.scale.x();
    graph.upRotation = transform.rotation;
    return true;
}

Status addSceneNodes(SceneGraph& graph, const NodeRoles& roles) {
    std::vector<std::pair<const aiNode*, int>> stack;
    const auto pushChildren = [&](const aiNode& node, int index) {
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren) | std::views::reverse) {
            if (child->mName.C_Str() != colladaTimelineNodeId) {
                stack.emplace_back(child, index);
            }
        }
    };
    if (foldRootNode(graph, roles)) {
        pushChildren(*graph.scene.mRootNode, -1);
    } else {
        stack.emplace_back(graph.scene.mRootNode, -1);
    }
    while (!stack.empty()) {
        const auto [source, parent] = stack.back();
        stack.pop_back();
        const auto index = static_cast<int>(graph.nodes.size());
        RT_CHECK(checkLimit(sceneNodeLimit, index, {}));
        const std::string key = source->mName.C_Str();
        SceneNode node{source, key, parent, roles.joints.contains(key), roles.animatedNodes.contains(key)};
        if (const auto annotation = graph.annotations.nodes.find(key); annotation != graph.annotations.nodes.end()) {
            node.name = annotation->second.name;
            node.isJoint |= annotation->second.isJoint;
        } else if (source->mNumMeshes == 0) {
            // Only COLLADA marks joints. Elsewhere, end joints have no weights, and a motion file has no skin.
            node.isJoint |= (parent >= 0 && graph.nodes[parent].isJoint) || (node.isAnimated && roles.joints.empty());
        }
        node.name = node.name.empty() ? std::format("node {}", index) : node.name;
        graph.nodesByName.emplace(key, index);
        graph.nodes.push_back(std::move(node));
        pushChildren(*source, index);
    }
    return {};
}

CameraLens convertCamera(const aiCamera& camera, float metersPerUnit) {
    const float aspectRatio = camera.mAspect > 0 ? camera.mAspect : 1;
    return {.verticalFieldOfView = 2 * std::atan(std::tan(camera.mHorizontalFOV / 2) / aspectRatio),
            .aspectRatio = camera.mAspect > 0 ? std::optional(aspectRatio) : std::nullopt,
            .nearDistance = camera.mClipPlaneNear * metersPerUnit,
            .farDistance = camera.mClipPlaneFar * metersPerUnit};
}

LightSource convertLight(const aiLight& light) {
    const Vector3f color(light.mColorDiffuse.r, light.mColorDiffuse.g, light.mColorDiffuse.b);
    LightSource result{.intensity = std::max(color.maxCoeff(), 1.0F)};
    result.color = color.cwiseMax(0) / result.intensity;
    if (light.mType == aiLightSource_SPOT) {
        result.type = LightType::Spot;
        // Assimp's inner cone is COLLADA's falloff angle, which spans the whole cone.
        result.outerConeAngle = std::clamp(light.mAngleInnerCone / 2, 0.001F, std::numbers::pi_v<float> / 2);
    } else if (light.mType == aiLightSource_DIRECTIONAL) {
        result.type = LightType::Directional;
    }
    return result;
}

}  // namespace

Affine3f SceneGraph::convertMatrix(const aiMatrix4x4& matrix) const {
    Affine3f result = Affine3f::Identity();
    for (unsigned row = 0; row < 3; ++row) {
        result.matrix().row(row) << matrix[row][0], matrix[row][1], matrix[row][2], metersPerUnit * matrix[row][3];
    }
    return result;
}

Vector3f SceneGraph::convertPosition(const aiVector3D& position) const {
    return metersPerUnit * Vector3f(position.x, position.y, position.z);
}

Result<SceneGraph> buildSceneGraph(const aiScene& scene, const ColladaAnnotations& annotations, Model& model) {
    SceneGraph graph{scene, annotations};
    RT_CHECK(addSceneNodes(graph, collectNodeRoles(scene)));
    for (SceneNode& node : graph.nodes | std::views::reverse) {
        node.isBone |= node.isJoint || node.isAnimated;
        if (node.isBone && node.parent >= 0) {
            graph.nodes[node.parent].isBone = true;
        }
    }
    const SceneNode origin{.modelFromNode = Affine3f(graph.upRotation), .boneFromNode = Affine3f(graph.upRotation)};
    for (SceneNode& node : graph.nodes) {
        const SceneNode& parent = node.parent < 0 ? origin : graph.nodes[node.parent];
        const Affine3f parentFromNode = graph.convertMatrix(node.source->mTransformation);
        node.modelFromNode = parent.modelFromNode * parentFromNode;
        node.boneFromNode = parent.boneFromNode * parentFromNode;
        node.bone = parent.bone;
        if (node.isBone) {
            node.bone =
                model.skeleton.add({node.name, parent.bone, node.isJoint}, Transform::fromMatrix(node.boneFromNode));
            node.boneFromNode.setIdentity();
        }
    }
    RT_CHECK(checkLimit(limits::bones, model.skeleton.size(), {}));
    return graph;
}

void addSceneObjects(Model& model, const SceneGraph& graph) {
    std::map<std::string, SceneObject> objects;
    for (const aiCamera* camera : std::span(graph.scene.mCameras, graph.scene.mNumCameras)) {
        objects[camera->mName.C_Str()].camera = convertCamera(*camera, graph.metersPerUnit);
    }
    for (const aiLight* light : std::span(graph.scene.mLights, graph.scene.mNumLights)) {
        if (light->mType == aiLightSource_AMBIENT) {
            ++model.unreadFeatures["ambient light"];
        } else {
            objects[light->mName.C_Str()].light = convertLight(*light);
        }
    }
    for (const SceneNode& node : graph.nodes) {
        const auto found = objects.find(node.source->mName.C_Str());
        if (found != objects.end() || (!node.isBone && node.source->mNumMeshes + node.source->mNumChildren == 0)) {
            SceneObject& object =
                model.sceneObjects.emplace_back(found != objects.end() ? found->second : SceneObject{});
            object.name = node.name;
            object.bone = node.bone;
            object.boneFromObject = Transform::fromMatrix(node.boneFromNode);
        }
    }
}

}  // namespace rigtailor::assimp
