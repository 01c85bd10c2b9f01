#pragma once

#include "core/model/Model.h"

#include <array>

namespace rigtailor::builtin {

struct LimbBones {
    BoneIndex upper = noBone;
    BoneIndex lower = noBone;
    BoneIndex end = noBone;  ///< The hand or the foot.
    /// Finger chains, thumb first, each ordered from its root; any may be empty. For a leg, index 0 is the toes.
    std::array<std::vector<BoneIndex>, 5> digits;
};

/// A humanoid's bones and dimensions, in model space and in `pose`. In each pair, index 0 is the left side.
struct Anatomy {
    std::vector<BoneIndex> torso;  ///< Ordered from the hips up, excluding the neck.
    BoneIndex neck = noBone;       ///< `noBone` if unmapped.
    BoneIndex head = noBone;
    std::array<LimbBones, 2> arms;
    std::array<LimbBones, 2> legs;

    Pose pose;                     ///< The bind pose, unless it is degenerate, as in some BVH files.
    std::vector<Vector3f> joints;  ///< One position per bone.
    Vector3f left;
    Vector3f up;
    Vector3f forward;
    float inch = 0;  ///< The length on this body that corresponds to one inch on an adult.

    Vector3f computeMidpoint(const std::array<LimbBones, 2>& limbs) const {
        return (joints[limbs[0].upper] + joints[limbs[1].upper]) / 2;
    }
};

/// Returns `std::nullopt` unless `model` is a humanoid with hips, a head and four complete limbs.
std::optional<Anatomy> computeAnatomy(const Model& model);

}  // namespace rigtailor::builtin
