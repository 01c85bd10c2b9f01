#pragma once

#include "core/humanoid/Role.h"
#include "core/model/Skeleton.h"

namespace rigtailor::humanoid {

/// The bone index assigned to each role, or `noBone`. It is not validated; see MapChecks.h.
struct HumanoidMap : PerRole<BoneIndex> {
    HumanoidMap() { values.fill(noBone); }

    bool hasRole(Role role) const { return (*this)[role] != noBone; }
    bool hasRoles(std::span<const Role> roles) const;
    int countMappedRoles() const;

    /// Returns the first role assigned to `bone`.
    std::optional<Role> findRole(BoneIndex bone) const;

    /// Returns the nearest mapped ancestor of `role`.
    std::optional<Role> findMappedParent(Role role) const;

    /// Returns the unmapped roles that `profile` requires.
    std::vector<Role> findMissingRoles(MapProfile profile) const;

    /// Returns the bones of the mapped `roles`, in order.
    std::vector<BoneIndex> collectBones(const std::vector<Role>& roles) const;

    HumanoidMap swapSides() const;
};

/// The three roles of an arm or leg, from proximal to distal.
using LimbRoles = std::array<Role, 3>;

LimbRoles getArmRoles(Side side);
LimbRoles getLegRoles(Side side);

}  // namespace rigtailor::humanoid
