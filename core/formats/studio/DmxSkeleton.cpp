#include "core/formats/studio/DmxSkeleton.h"

#include "core/base/Text.h"
#include "core/formats/studio/StudioLimits.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace rigtailor::studio {
namespace {

const DmxElement* findBindState(const DmxDocument& document, const DmxElement* owner) {
    for (const DmxElement* state : document.getChildren(owner, "baseStates")) {
        if (state != nullptr && equalsIgnoringCase(state->name, "bind")) {
            return state;
        }
    }
    return nullptr;
}

/// Returns the list that joint indices refer to. Older files list transforms; newer files list nodes.
std::vector<const DmxElement*> getJointTransforms(const DmxDocument& document, const DmxElement* model) {
    std::vector<const DmxElement*> joints = document.getChildren(model, "jointList");
    for (const DmxElement*& joint : joints) {
        joint = document.findChild(joint, "transform");
    }
    return joints.empty() ? document.getChildren(model, "jointTransforms") : joints;
}

class DmxNodeVisitor {
public:
    DmxNodeVisitor(const DmxDocument& document, const DmxElement* model)
        : m_document(document), m_joints(getJointTransforms(document, model)) {
        // As in studiomdl, use only the state named "bind": Blender's "base" state duplicates the node pose.
        const auto bindPose = document.getChildren(findBindState(document, model), "transforms");
        for (const auto& [joint, bind] : std::views::zip(m_joints, bindPose)) {
            if (joint != nullptr && bind != nullptr) {
                m_bindOfTransform[joint] = bind;
            }
        }
        for (const DmxElement& element : document.elements) {
            if (element.type == "DmeVertexData") {
                markWeightedJoints(DmxSkin(element));
            }
        }
    }

    /// `root` does not become a bone, and studiomdl ignores its transform.
    Status visitHierarchy(const DmxElement* root) {
        std::vector<std::pair<const DmxElement*, ParentState>> pending;
        const auto queueChildren = [&](const DmxElement* node, const ParentState& parentState) {
            // `pending` is a stack, so push the children in reverse.
            for (const DmxElement* child : m_document.getChildren(node, "children") | std::views::reverse) {
                if (child != nullptr && (node != root || !m_topNodes.contains(child))) {
                    pending.emplace_back(child, parentState);
                }
            }
        };
        m_visited.insert(root);
        queueChildren(root, {});
        while (!pending.empty()) {
            const auto [node, parentState] = pending.back();
            pending.pop_back();
            RT_TRY(const ParentState nodeState, addNode(*node, parentState));
            queueChildren(node, nodeState);
        }
        m_topNodes.insert_range(m_document.getChildren(root, "children"));
        return {};
    }

    Result<DmxSkeleton> buildSkeleton() && {
        for (const DmxElement* joint : m_joints) {
            // A weighted joint outside the hierarchy, such as the model's own transform, becomes a root.
            if (m_weighted.contains(joint) && !m_skeleton.boneOfTransform.contains(joint)) {
                RT_CHECK(addBone(joint->name, joint, noBone));
            }
            const auto found = m_skeleton.boneOfTransform.find(joint);
            m_skeleton.boneOfJoint.push_back(found == m_skeleton.boneOfTransform.end() ? noBone : found->second);
        }
        return std::move(m_skeleton);
    }

private:
    struct ParentState {
        BoneIndex bone = noBone;
        Isometry3d modelFromNode = Isometry3d::Identity();
        size_t depth = 0;
    };

    void markWeightedJoints(const DmxSkin& skin) {
        const size_t stride = toDmxIndex(skin.jointsPerPosition, skin.joints.size() + 1).value_or(0);
        for (size_t entry = 0; stride > 0 && entry < std::min(skin.joints.size(), skin.weights.size()); ++entry) {
            // An unweighted vertex is bound to its first joint.
            const bool isUsed = skin.weights[entry] > 0 || entry % stride == 0;
            const std::optional<size_t> joint = toDmxIndex(skin.joints[entry], m_joints.size());
            if (isUsed && joint && m_joints[*joint] != nullptr) {
                m_weighted.insert(m_joints[*joint]);
            }
        }
    }

    Result<Isometry3d> readTransform(const DmxElement* transform) const {
        Isometry3d value = Isometry3d::Identity();
        if (transform == nullptr) {
            return value;
        }
        const std::vector<double>& position = transform->findAttribute({"position"}).numbers;
        const std::vector<double>& orientation = transform->findAttribute({"orientation"}).numbers;
        const auto rotation = orientation.empty() ? Eigen::Quaterniond::Identity() : toDmxRotation(orientation);
        if (position.size() == 3) {
            value.translation() = Vector3d(position.data());
        }
        if (!rotation || !isInSafeRange(value.translation())) {
            return m_document.makeParseError(std::format("The transform of '{}' is invalid", transform->name));
        }
        value.linear() = rotation->toRotationMatrix();
        return value;
    }

    Result<Isometry3d> readBindTransform(const DmxElement* transform) const {
        const auto bind = m_bindOfTransform.find(transform);
        return readTransform(bind == m_bindOfTransform.end() ? transform : bind->second);
    }

    Result<BoneIndex> addBone(std::string_view name, const DmxElement* transform, BoneIndex parent) {
        const auto bone = static_cast<BoneIndex>(m_skeleton.bones.size());
        RT_CHECK(checkLimit(limits::bones, m_skeleton.bones.size() + 1, {m_document.file}));
        RT_CHECK(checkLimit(limits::studioNameBytes, name.size(), {m_document.file}));
        RT_TRY(const Isometry3d bind, readBindTransform(transform));
        RT_TRY(m_skeleton.savedPose.emplace_back(), readTransform(transform));
        m_skeleton.bones.push_back({std::string(name), parent, bind});
        if (transform != nullptr) {
            m_skeleton.boneOfTransform.emplace(transform, bone);
        }
        return bone;
    }

    const DmxElement* findVertexData(const DmxElement* shape) const {
        if (shape == nullptr || shape->type != "DmeMesh") {
            return nullptr;
        }
        const DmxElement* data = findBindState(m_document, shape);
        for (const char* name : {"bindState", "currentState", "baseStates"}) {
            data = data != nullptr ? data : m_document.findChild(shape, name);
        }
        return data;
    }

    Result<ParentState> addNode(const DmxElement& node, const ParentState& parentState) {
        if (!m_visited.insert(&node).second) {
            return m_document.makeParseError(
                std::format("Node '{}' is its own ancestor, or has two parents", node.name));
        }
        RT_CHECK(checkLimit(limits::hierarchyDepth, parentState.depth + 1, {m_document.file}));
        const DmxElement* transform = m_document.findChild(&node, "transform");
        const DmxElement* shape = m_document.findChild(&node, "shape");
        const DmxElement* vertexData = findVertexData(shape);
        RT_TRY(const Isometry3d parentFromNode, readBindTransform(transform));
        ParentState nodeState{parentState.bone, parentState.modelFromNode * parentFromNode, parentState.depth + 1};

        const bool isMeshOnlyNode =
            vertexData != nullptr && node.type != "DmeJoint" && node.findAttribute({"children"}).elements.empty() &&
            !m_weighted.contains(transform) && (parentState.bone != noBone || DmxSkin(*vertexData).isPresent());
        if (!isMeshOnlyNode) {
            const std::string_view name = node.name.empty() && transform != nullptr ? transform->name : node.name;
            RT_TRY(nodeState.bone, addBone(name, transform, parentState.bone));
        }
        if (shape != nullptr) {
            RT_CHECK(checkLimit(limits::studioNameBytes, shape->name.size(), {m_document.file}));
        }
        if (vertexData != nullptr) {
            m_skeleton.shapes.push_back({shape, vertexData, nodeState.modelFromNode, nodeState.bone});
        } else if (shape != nullptr && shape->type == "DmeAttachment") {
            m_skeleton.attachments.push_back({std::string(shape->name), nodeState.bone});
        }
        return nodeState;
    }

    const DmxDocument& m_document;
    std::vector<const DmxElement*> m_joints;
    std::unordered_map<const DmxElement*, const DmxElement*> m_bindOfTransform;
    std::unordered_set<const DmxElement*> m_weighted;
    std::unordered_set<const DmxElement*> m_visited;
    std::unordered_set<const DmxElement*> m_topNodes;  ///< Children of visited roots, which two roots may share.
    DmxSkeleton m_skeleton;
};

bool hasYUpAxis(const DmxDocument& document, const DmxElement& model) {
    constexpr double yAxis = 2;
    const DmxElement* axes = document.findChild(&model, "axisSystem");
    return axes ? axes->getNumber({"upAxis"}, 0) == yAxis : equalsIgnoringCase(model.getString("upAxis"), "y");
}

}  // namespace

DmxSkin::DmxSkin(const DmxElement& vertexData)
    : jointsPerPosition(vertexData.getNumber({"jointCount"}, 0)),
      joints(vertexData.findAttribute({"jointIndices", "blendindices$0"}).numbers),
      weights(vertexData.findAttribute({"jointWeights", "blendweights$0"}).numbers) {}

std::optional<size_t> toDmxIndex(double number, size_t count) {
    return number >= 0 && number < count ? std::optional(static_cast<size_t>(number)) : std::nullopt;
}

std::optional<Eigen::Quaterniond> toDmxRotation(std::span<const double> numbers) {
    if (numbers.size() != 4) {
        return std::nullopt;
    }
    const Eigen::Quaterniond rotation(numbers.data());
    const bool isValid = isInSafeRange(rotation.coeffs()) && rotation.norm() > 1e-6;
    return isValid ? std::optional(rotation.normalized()) : std::nullopt;
}

Result<DmxSkeleton> readDmxSkeleton(const DmxDocument& document) {
    const DmxElement* root = document.elements.empty() ? nullptr : &document.elements.front();
    const DmxElement* skeleton = document.findChild(root, "skeleton");
    const DmxElement* model = document.findChild(root, "model");
    skeleton = skeleton != nullptr ? skeleton : model;
    model = model != nullptr ? model : skeleton;
    if (model == nullptr) {
        return makeError("dmx.not-a-model", {document.file},
                         "This DMX has no skeleton and no model; it may be a session, a particle system or a "
                         "list of flex controllers. Open a model or an animation instead.");
    }
    DmxNodeVisitor visitor(document, model);
    RT_CHECK(visitor.visitHierarchy(skeleton));
    if (model != skeleton) {
        RT_CHECK(visitor.visitHierarchy(model));
    }
    RT_TRY(DmxSkeleton found, std::move(visitor).buildSkeleton());
    found.isYUp = hasYUpAxis(document, *model);
    return found;
}

}  // namespace rigtailor::studio
