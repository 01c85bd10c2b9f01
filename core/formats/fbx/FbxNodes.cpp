#include "core/formats/fbx/FbxNodes.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"

#include <set>

namespace rigtailor::fbx {
namespace {

bool isUniformScale(const Vector3f& scale, float tolerance) {
    return scale.maxCoeff() - scale.minCoeff() <= tolerance * scale.cwiseAbs().maxCoeff();
}

FbxNode readNode(const FbxObject& object, BoneIndex parent) {
    constexpr std::array<AxisOrder, 6> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    FbxNode node{&object, parent};
    node.rest = {object.getVector(fbxChannelNames[0]), object.getVector(fbxChannelNames[1]),
                 object.getVector(fbxChannelNames[2], 1)};
    if (object.getNumber("RotationActive", 1) != 0 && object.getNumber("RotationSpaceForLimitOnly", 0) == 0) {
        const double order = object.getNumber("RotationOrder", 0);
        node.rotationOrder = orders[isIndexBelow(order, orders.size()) ? static_cast<size_t>(order) : 0];
        node.preRotation = eulerToQuaternion(object.getVector("PreRotation"), {0, 1, 2});
        node.postRotation = eulerToQuaternion(object.getVector("PostRotation"), {0, 1, 2});
    }
    node.rotationOffset = object.getVector("RotationOffset");
    node.rotationPivot = object.getVector("RotationPivot");
    node.scalingOffset = object.getVector("ScalingOffset");
    node.scalingPivot = object.getVector("ScalingPivot");
    if (const double inheritance = object.getNumber("InheritType", 0); isIndexBelow(inheritance, 3)) {
        node.inheritance = static_cast<FbxNode::Inheritance>(inheritance);
    }
    return node;
}

Status addSubtree(const FbxObject& object, BoneIndex parent, int depth, const SourceLocation& location,
                  FbxNodes& result) {
    const auto index = static_cast<BoneIndex>(result.nodes.size());
    // A node with several parents is kept under the first.
    if (!result.indexByObject.emplace(&object, index).second) {
        return {};
    }
    RT_CHECK(checkLimit(limits::hierarchyDepth, depth, location));
    RT_CHECK(checkLimit(limits::bones, index + 1, location));
    FbxNode& node = result.nodes.emplace_back(readNode(object, parent));
    const Transform rest = node.computeLocalTransform(node.rest);
    if (!rest.matrix().matrix().allFinite() || !node.getNodeFromGeometry().matrix().allFinite()) {
        return makeMalformedFbxError(location, std::format("the transform of '{}' is not finite", object.name));
    }
    // Blender writes meters under a root scaled by 100 to give centimeters; the two factors cancel.
    const float unit = parent == noBone ? result.metersPerUnit : result.nodes[parent].metersPerUnit;
    node.metersPerUnit = (rest.scale * unit).isOnes(1e-4F) ? 1 : unit;
    for (const FbxObject* child : object.findInputs("Model")) {
        RT_CHECK(addSubtree(*child, index, depth + 1, location, result));
    }
    return {};
}

/// Sets the visibility and LOD level of `nodes`. The children of a LOD group are its levels, in order.
void resolveVisibility(const FbxDocument& document, std::span<FbxNode> nodes) {
    std::vector<int> childCounts(nodes.size());
    for (FbxNode& node : nodes) {
        node.isHidden = node.object->getNumber("Visibility", 1) == 0;
        if (node.parent == noBone) {
            continue;
        }
        const FbxNode& parent = nodes[node.parent];
        node.lodGroup = parent.lodGroup;
        node.lodLevel = parent.lodLevel;
        if (parent.object->subclass == "LodGroup") {
            node.lodGroup = parent.object->name.empty() ? "LOD group" : parent.object->name;
            node.lodLevel = childCounts[node.parent]++;
            // The stored visibility of a level depends on the camera distance at export.
            node.isHidden = node.lodLevel > 0;
        }
        // Blender declares the inheritance, but shows the children of a hidden object, such as an armature.
        const bool isInherited = !document.isFromBlender && node.object->getNumber("Visibility Inheritance", 1) != 0;
        node.isHidden |= parent.lodLevel > 0 || (parent.isHidden && isInherited);
    }
}

Vector3f readGlobalAxis(const FbxDocument& document, const std::string& name, int defaultIndex) {
    const double index = document.settings.getNumber(name, defaultIndex);
    const float sign = document.settings.getNumber(name + "Sign", 1) < 0 ? -1 : 1;
    return sign * Vector3f::Unit(isIndexBelow(index, 3) ? static_cast<int>(index) : defaultIndex);
}

Quaternionf computeAxisConversion(const Vector3f& up, const Vector3f& front) {
    if (up.dot(front) != 0) {
        return computeShortestArc(up, Vector3f::UnitY());
    }
    Eigen::Matrix3f rows;
    rows << up.cross(front).transpose(), up.transpose(), front.transpose();
    return Quaternionf(rows);
}

/// `propagatedScale` is the scale that each node passes to children that do not inherit its full transform.
void resolveNonUniformScale(std::span<const FbxNode> nodes, std::span<const Vector3f> propagatedScale, Pose& pose) {
    std::vector<Affine3f> target(nodes.size());
    std::vector<Affine3f> actual(nodes.size());
    for (size_t index = 0; index < nodes.size(); ++index) {
        const BoneIndex parent = nodes[index].parent;
        Affine3f local = pose[index].matrix();
        if (parent == noBone) {
            target[index] = actual[index] = local;
            continue;
        }
        if (nodes[index].inheritance != FbxNode::Inheritance::Full) {
            local.linear() = propagatedScale[parent].cwiseInverse().asDiagonal() *
                             pose[index].rotation.toRotationMatrix() * propagatedScale[index].asDiagonal();
        }
        target[index] = target[parent] * local;
        if (const Affine3f required = actual[parent].inverse() * target[index]; required.matrix().allFinite()) {
            pose[index] = Transform::fromMatrix(required);
        }
        actual[index] = actual[parent] * pose[index].matrix();
    }
}

}  // namespace

Transform FbxNode::computeLocalTransform(const FbxChannels& channels) const {
    const auto& [translation, angles, scale] = channels;
    const Quaterniond rotation = preRotation * eulerToQuaternion(angles, rotationOrder) * postRotation.conjugate();
    const Vector3d fromPivot = scalingOffset + scalingPivot - scale.cwiseProduct(scalingPivot) - rotationPivot;
    return {rotation.cast<float>(), (translation + rotationOffset + rotationPivot + rotation * fromPivot).cast<float>(),
            scale.cast<float>()};
}

Affine3f FbxNode::getNodeFromGeometry() const {
    return Transform{eulerToQuaternion(object->getVector("GeometricRotation"), {0, 1, 2}).cast<float>(),
                     object->getVector("GeometricTranslation").cast<float>(),
                     object->getVector("GeometricScaling", 1).cast<float>()}
        .matrix();
}

bool FbxNode::inheritsScaleInFull(const Vector3f& parentScale) const {
    return inheritance == Inheritance::Compensated
               ? parentScale.isOnes(1e-5F)
               : inheritance == Inheritance::Full || isUniformScale(parentScale, 1e-5F);
}

bool FbxNodes::resolveInheritance(Pose& pose) const {
    std::vector<Vector3f> propagatedScale(nodes.size());
    std::vector<Vector3f> inheritedScale(nodes.size(), Vector3f::Ones());
    bool isNonUniform = false;
    bool isAccurate = true;
    for (size_t index = 0; index < nodes.size(); ++index) {
        const BoneIndex parent = nodes[index].parent;
        propagatedScale[index] = pose[index].scale;
        if (parent == noBone || nodes[index].inheritance == FbxNode::Inheritance::Full) {
            continue;
        }
        const Vector3f& parentScale = propagatedScale[parent];
        const bool isCompensated = nodes[index].inheritance == FbxNode::Inheritance::Compensated;
        inheritedScale[index] = isCompensated ? inheritedScale[parent] : parentScale;
        propagatedScale[index].array() *= inheritedScale[index].array();
        if (parentScale.cwiseAbs().minCoeff() > 1e-15F) {
            pose[index].scale = propagatedScale[index].cwiseQuotient(parentScale);
            isNonUniform |= !isUniformScale(parentScale, 1e-4F);
            isAccurate &= isUniformScale(parentScale.cwiseAbs(), 0.02F);
        }
    }
    if (isNonUniform) {
        resolveNonUniformScale(nodes, propagatedScale, pose);
    }
    return isAccurate;
}

FbxSpaceConversion FbxNodes::getSpaceConversion(BoneIndex node) const {
    const BoneIndex parent = nodes[node].parent;
    const float parentUnit = parent == noBone ? metersPerUnit : nodes[parent].metersPerUnit;
    return {parent == noBone ? std::optional(modelFromFile) : std::nullopt, parentUnit,
            parentUnit / nodes[node].metersPerUnit};
}

void FbxNodes::scaleUnits(float factor) {
    metersPerUnit *= factor;
    for (FbxNode& node : nodes) {
        node.metersPerUnit *= factor;
    }
}

Result<FbxNodes> readFbxNodes(const FbxDocument& document, Diagnostics& diagnostics) {
    const double centimeters = document.settings.getNumber("UnitScaleFactor", 1);
    if (!(centimeters > 1e-9 && centimeters < 1e9)) {
        return makeMalformedFbxError(document.location, std::format("its unit is {} cm", centimeters));
    }
    const Vector3f up = readGlobalAxis(document, "UpAxis", 1);
    const Vector3f front = readGlobalAxis(document, "FrontAxis", 2);
    FbxNodes result{.metersPerUnit = static_cast<float>(centimeters / 100),
                    .modelFromFile = computeAxisConversion(up, front),
                    .isLeftHanded = up.cross(front).dot(readGlobalAxis(document, "CoordAxis", 0)) < 0};
    if (result.isLeftHanded) {
        diagnostics.push_back(makeInfo("fbx.left-handed", document.location,
                                       "The file has left-handed axes, which were converted to right-handed ones."));
    }
    auto models = document.findObjects("Model");
    std::set<const FbxObject*> children;
    for (const FbxObject& model : models) {
        children.insert_range(model.findInputs("Model"));
    }
    for (const FbxObject& model : models) {
        if (!children.contains(&model)) {
            RT_CHECK(addSubtree(model, noBone, 1, document.location, result));
        }
    }
    for (const FbxObject& model : models) {
        if (!result.indexByObject.contains(&model)) {
            return makeMalformedFbxError(document.location, std::format("the parents of '{}' form a loop", model.name));
        }
    }
    resolveVisibility(document, result.nodes);
    return result;
}

}  // namespace rigtailor::fbx
