#pragma once

#include "core/source/port/SourceBody.h"

namespace rigtailor::source {

struct PortBone {
    std::string name;
    BoneIndex parent = noBone;
    Isometry3d modelFromBone = Isometry3d::Identity();
    BoneIndex source = noBone;  ///< The source model's bone, or `noBone` if generated.
};

/// Returns the bones of `stock`, with its order, parents and axes, at the model's joint positions. Only finger bones
/// may be omitted. `map` must be complete, with no bone in two roles. The topmost spine bone always becomes Spine4, the
/// parent of the neck and clavicles, so that these stay on the chest when the spine bends. The pelvis is midway
/// between the hip joints, like the stock one.
std::vector<PortBone> buildCoreBones(const Skeleton& skeleton, const humanoid::HumanoidMap& map, const SourceBody& body,
                                     const studio::StudioSkeleton& stock);

/// Returns the index of "ValveBiped.Bip01_" + `shortName` in `bones`, or `noBone`.
BoneIndex findCoreBone(std::span<const PortBone> bones, std::string_view shortName);

/// Returns the sum of the differences between the limb lengths, hip width, shoulder width and torso height of the
/// model and those of `stock`, in Source units.
double computeSkeletonMismatch(const humanoid::HumanoidMap& map, const SourceBody& body,
                               const studio::StudioSkeleton& stock);

}  // namespace rigtailor::source
