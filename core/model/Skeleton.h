#pragma once

#include "core/math/Transform.h"
#include "core/model/FormatData.h"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace rigtailor::inline model {

using BoneIndex = int;
inline constexpr BoneIndex noBone = -1;

/// Each bone's parent-relative transform, by bone index.
using Pose = std::vector<Transform>;

/// A custom property from the authoring tool. Nested values are kept as JSON text.
using PropertyValue = std::variant<bool, double, std::string, std::vector<double>>;
using Properties = std::map<std::string, PropertyValue>;

struct Bone {
    std::string name;           ///< The bytes from the file. Not empty; may be duplicated.
    BoneIndex parent = noBone;  ///< Always less than the bone's own index.
    /// False for a node that is kept only as an ancestor of joints or meshes, such as an armature object.
    bool isJoint = true;
    Properties properties;
    FormatDataPointer formatData;
};

struct Skeleton {
    std::vector<Bone> bones;
    Pose bindPose;  ///< The pose that the skin was bound in.
    Pose nodePose;  ///< The pose that the file was saved in; used for values that a clip does not animate.

    int size() const { return static_cast<int>(bones.size()); }

    /// Appends a bone whose node pose is its bind pose.
    BoneIndex add(Bone bone, const Transform& parentFromBone);

    /// Returns the first bone named exactly `name`, or else the first case-insensitive match.
    std::optional<BoneIndex> find(std::string_view name) const;

    /// Returns whether `ancestor` is a proper ancestor of `bone`.
    bool isAncestor(BoneIndex ancestor, BoneIndex bone) const;

    std::vector<std::vector<BoneIndex>> buildChildLists() const;
};

/// Fills `modelFromBone`, which has one entry per bone. Does not allocate.
void toModelSpace(const Skeleton& skeleton, std::span<const Transform> pose, std::span<Affine3f> modelFromBone);
std::vector<Affine3f> toModelSpace(const Skeleton& skeleton, std::span<const Transform> pose);

}  // namespace rigtailor::inline model
