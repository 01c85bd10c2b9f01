#include "core/model/Skeleton.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::inline model {
namespace {

/// The rotation and scale of four bones, one per row. Column 3 * axis + component holds that component of that axis.
using AxisBatch = Eigen::Array<float, 4, 9>;

/// Fills `axes` from `pose`. Rows past the end of `pose` repeat its last bone.
inline void computeAxisBatch(std::span<const Transform> pose, AxisBatch& axes) {
    const auto getTransform = [&](size_t row) -> const Transform& { return pose[std::min(row, pose.size() - 1)]; };
    Eigen::Matrix4f rotations;
    rotations.col(0) = getTransform(0).rotation.coeffs();
    rotations.col(1) = getTransform(1).rotation.coeffs();
    rotations.col(2) = getTransform(2).rotation.coeffs();
    rotations.col(3) = getTransform(3).rotation.coeffs();
    rotations.transposeInPlace();
    const Eigen::Array4f x = rotations.col(0);
    const Eigen::Array4f y = rotations.col(1);
    const Eigen::Array4f z = rotations.col(2);
    const Eigen::Array4f w = rotations.col(3);
    const Eigen::Array4f x2 = x + x;
    const Eigen::Array4f y2 = y + y;
    const Eigen::Array4f z2 = z + z;
    const auto setAxis = [&](Eigen::Index axis, const auto& alongX, const auto& alongY, const auto& alongZ) {
        const Eigen::Array4f scale(getTransform(0).scale[axis], getTransform(1).scale[axis],
                                   getTransform(2).scale[axis], getTransform(3).scale[axis]);
        axes.col(3 * axis) = alongX * scale;
        axes.col(3 * axis + 1) = alongY * scale;
        axes.col(3 * axis + 2) = alongZ * scale;
    };
    setAxis(0, 1.0F - (y2 * y + z2 * z), y2 * x + z2 * w, z2 * x - y2 * w);
    setAxis(1, y2 * x - z2 * w, 1.0F - (x2 * x + z2 * z), z2 * y + x2 * w);
    setAxis(2, z2 * x + y2 * w, z2 * y - x2 * w, 1.0F - (x2 * x + y2 * y));
}

/// Computes `parent` times the bone's local transform column by column, without building the local matrix.
inline void composeWithParent(const Eigen::Matrix4f& parent, const AxisBatch& axes, int row,
                              const Vector3f& translation, Eigen::Matrix4f& result) {
    const Vector4f x = parent.col(0);
    const Vector4f y = parent.col(1);
    const Vector4f z = parent.col(2);
    result.col(3) = x * translation.x() + y * translation.y() + z * translation.z() + parent.col(3);
    result.col(0) = x * axes(row, 0) + y * axes(row, 1) + z * axes(row, 2);
    result.col(1) = x * axes(row, 3) + y * axes(row, 4) + z * axes(row, 5);
    result.col(2) = x * axes(row, 6) + y * axes(row, 7) + z * axes(row, 8);
}

}  // namespace

BoneIndex Skeleton::add(Bone bone, const Transform& parentFromBone) {
    bones.push_back(std::move(bone));
    bindPose.push_back(parentFromBone);
    nodePose.push_back(parentFromBone);
    return size() - 1;
}

std::optional<BoneIndex> Skeleton::find(std::string_view name) const {
    auto found = std::ranges::find(bones, name, &Bone::name);
    if (found == bones.end()) {
        found = std::ranges::find_if(bones, [&](const Bone& bone) { return equalsIgnoringCase(bone.name, name); });
    }
    return found == bones.end() ? std::nullopt : std::optional(static_cast<BoneIndex>(found - bones.begin()));
}

bool Skeleton::isAncestor(BoneIndex ancestor, BoneIndex bone) const {
    if (ancestor == noBone || bone <= ancestor) {
        return false;
    }
    while (bone > ancestor) {
        bone = bones[bone].parent;
    }
    return bone == ancestor;
}

std::vector<std::vector<BoneIndex>> Skeleton::buildChildLists() const {
    std::vector<std::vector<BoneIndex>> lists(bones.size());
    for (BoneIndex bone = 0; bone < size(); ++bone) {
        if (bones[bone].parent != noBone) {
            lists[bones[bone].parent].push_back(bone);
        }
    }
    return lists;
}

[[gnu::flatten]] void toModelSpace(const Skeleton& skeleton, std::span<const Transform> pose,
                                   std::span<Affine3f> modelFromBone) {
    const Affine3f origin = Affine3f::Identity();
    const std::span<const Bone> bones = skeleton.bones;
    AxisBatch axes;
    for (size_t first = 0; first < bones.size(); first += 4) {
        computeAxisBatch(pose.subspan(first), axes);
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) {
            if (const size_t bone = first + row; bone < bones.size()) {
                const BoneIndex parent = bones[bone].parent;
                composeWithParent((parent == noBone ? origin : modelFromBone[parent]).matrix(), axes, row,
                                  pose[bone].translation, modelFromBone[bone].matrix());
            }
        }
    }
}

std::vector<Affine3f> toModelSpace(const Skeleton& skeleton, std::span<const Transform> pose) {
    std::vector<Affine3f> modelFromBone(pose.size());
    toModelSpace(skeleton, pose, modelFromBone);
    return modelFromBone;
}

}  // namespace rigtailor::inline model
