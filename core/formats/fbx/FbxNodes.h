#pragma once

#include "core/formats/fbx/FbxDocument.h"
#include "core/math/EulerAngles.h"

#include <array>

namespace rigtailor::fbx {

/// A node's animatable values: translation, Euler angles in degrees, and scale.
using FbxChannels = std::array<Eigen::Vector3d, 3>;
inline constexpr std::array<std::string_view, 3> fbxChannelNames{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

struct FbxNode {
    /// How the node inherits its parent's scale. The values match the InheritType property.
    enum class Inheritance { LocalAxes, Full, Compensated };

    const FbxObject* object = nullptr;
    BoneIndex parent = noBone;
    FbxChannels rest;
    AxisOrder rotationOrder{0, 1, 2};  ///< The rotation about the first axis is applied first.
    Eigen::Quaterniond preRotation = Eigen::Quaterniond::Identity();
    Eigen::Quaterniond postRotation = Eigen::Quaterniond::Identity();
    Eigen::Vector3d rotationOffset;
    Eigen::Vector3d rotationPivot;
    Eigen::Vector3d scalingOffset;
    Eigen::Vector3d scalingPivot;
    Inheritance inheritance = Inheritance::Full;
    float metersPerUnit = 1;  ///< Converts lengths in this node's space to meters.
    bool isHidden = false;
    std::string_view lodGroup;  ///< The name of the nearest LOD group above the node; empty for none.
    int lodLevel = 0;

    /// Whether `inheritance` equals full inheritance, to rounding error, under a parent with the local `parentScale`.
    bool inheritsScaleInFull(const Vector3f& parentScale) const;

    /// Returns the node's parent-relative transform in file units and axes, including its pivots.
    Transform computeLocalTransform(const FbxChannels& channels) const;

    /// Returns the geometric transform, which applies to the node's mesh but not to its children.
    Affine3f getNodeFromGeometry() const;
};

/// Converts a node's local transform to meters and Y up.
struct FbxSpaceConversion {
    std::optional<Quaternionf> axisRotation;  ///< Only for a root.
    float translationFactor = 1;
    float scaleFactor = 1;

    Vector3f convertTranslation(const Vector3f& translation) const {
        const Vector3f scaled = translation * translationFactor;
        return axisRotation ? *axisRotation * scaled : scaled;
    }

    Quaternionf convertRotation(const Quaternionf& rotation) const {
        return axisRotation ? (*axisRotation * rotation).normalized() : rotation;
    }
};

/// All nodes of the file, with parents before children.
struct FbxNodes {
    std::vector<FbxNode> nodes;
    std::map<const FbxObject*, BoneIndex> indexByObject;
    float metersPerUnit = 1;
    Quaternionf modelFromFile = Quaternionf::Identity();
    bool isLeftHanded = false;  ///< If true, `modelFromFile` maps the file's right axis to -X.

    /// Converts `pose` from FBX local transforms to full scale inheritance. Returns false if that requires shear, which
    /// `Pose` cannot represent; joint positions are correct even then.
    bool resolveInheritance(Pose& pose) const;

    FbxSpaceConversion getSpaceConversion(BoneIndex node) const;

    /// Scales the whole scene about the origin by `factor`.
    void scaleUnits(float factor);
};

Result<FbxNodes> readFbxNodes(const FbxDocument& document, Diagnostics& diagnostics);

}  // namespace rigtailor::fbx
