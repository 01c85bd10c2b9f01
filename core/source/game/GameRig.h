#pragma once

#include "core/formats/vrd/HelperBone.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/game/IkLock.h"

namespace rigtailor::source {

/// The model data that the game uses for posing. It contains no meshes, so it is cheap to copy.
struct GameRig {
    studio::StudioSkeleton bones;
    Matrix3d rootRotation = Matrix3d::Identity();  ///< Rotates the bind pose to Z up, facing +X.
    std::vector<BoneIndex> referenceBones;         ///< Per bone: the reference bone of that name, or `noBone`.
    std::vector<DeltaLayer> tricks;
    std::vector<IkLock> locks;
    std::vector<vrd::HelperBone> helpers;
    std::optional<studio::StudioPose> ragdoll;  ///< The ragdoll sequence's pose, before the tricks are added.
};

/// Creates a rig without tricks, locks or helpers. `rootRotation` is the QC's.
GameRig createBaseRig(studio::StudioSkeleton bones, const studio::StudioSkeleton& reference,
                      const Matrix3d& rootRotation);

/// Copies `stockFrame` by bone name, then applies the tricks, IK locks and helper bones of `rig`.
studio::StudioPose computeGamePose(const GameRig& rig, const studio::StudioPose& stockFrame);

/// Applies the tricks of `rig` and then `addOtherLayers`, if set, to `pose`, and solves the IK locks around both.
void applyAutoplay(studio::StudioPose& pose, const GameRig& rig, const std::function<void()>& addOtherLayers = {});

void poseHelpers(studio::StudioPose& pose, std::span<const vrd::HelperBone> helpers);

studio::StudioPose getBindPose(const studio::StudioSkeleton& bones);

/// Returns, per bone of `bones`, the bone of that name in `candidates`, or `noBone`.
std::vector<BoneIndex> matchBonesByName(const studio::StudioSkeleton& bones, const studio::StudioSkeleton& candidates);

/// Returns the ragdoll's initial pose, or `std::nullopt` if `rig` has no ragdoll sequence.
std::optional<studio::StudioPose> computeRagdollPose(const GameRig& rig);

/// Returns the bind pose with `rootRotation` applied to the root bones.
studio::StudioPose computeUprightBindPose(const studio::StudioSkeleton& bones, const Matrix3d& rootRotation);

/// Returns the index of "ValveBiped.Bip01_" + `shortName`, or `noBone`.
BoneIndex findBipedBone(const studio::StudioSkeleton& bones, std::string_view shortName);

}  // namespace rigtailor::source
