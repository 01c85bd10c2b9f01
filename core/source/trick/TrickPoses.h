#pragma once

#include "core/source/compiler/BoneTable.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rigtailor::source {

struct RootRotations {
    Matrix3d atEnd;    ///< The QC's final root rotation: Z up, facing +X.
    Matrix3d atBlock;  ///< The root rotation at the trick's block; usually equal to `atEnd`.
};

/// The comparison of one core bone with the reference, in Source units.
struct BoneComparison {
    std::string name;
    std::optional<double> stockLength;  ///< Distance to the parent; `std::nullopt` if not in the reference.
    double modelLength = 0;
    Vector3d delta = Vector3d::Zero();
};

/// The two one-frame animations whose difference is the trick.
struct TrickPoses {
    studio::StudioSkeleton proportions;
    studio::StudioSkeleton reference;
    std::vector<BoneComparison> matched;
    std::vector<std::string> custom;
};

/// Returns one flag per bone: whether it or one of its descendants satisfies `isSelected`.
std::vector<bool> selectWithAncestors(const studio::StudioSkeleton& bones,
                                      const std::function<bool(const studio::StudioBone&)>& isSelected);

/// Returns poses whose difference, compiled at scale 1, is a translation-only delta from the offsets of `stock` to
/// those of `table`. They contain the core bones and their ancestors.
TrickPoses makeTrickPoses(const BoneTable& table, const studio::StudioSkeleton& stock, const RootRotations& rotations);

}  // namespace rigtailor::source
