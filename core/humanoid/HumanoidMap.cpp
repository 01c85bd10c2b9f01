#include "core/humanoid/HumanoidMap.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::humanoid {

bool HumanoidMap::hasRoles(std::span<const Role> roles) const {
    return std::ranges::all_of(roles, [&](Role role) { return hasRole(role); });
}

int HumanoidMap::countMappedRoles() const {
    return roleCount - static_cast<int>(std::ranges::count(values, noBone));
}

std::optional<Role> HumanoidMap::findRole(BoneIndex bone) const {
    const auto found = std::ranges::find(values, bone);
    return bone == noBone || found == values.end() ? std::nullopt : std::optional(Role(found - values.begin()));
}

std::optional<Role> HumanoidMap::findMappedParent(Role role) const {
    auto ancestor = getParentRole(role);
    while (ancestor && !hasRole(*ancestor)) {
        ancestor = getParentRole(*ancestor);
    }
    return ancestor;
}

std::vector<Role> HumanoidMap::findMissingRoles(MapProfile profile) const {
    const auto isMissing = [&](Role role) { return isRequired(role, profile) && !hasRole(role); };
    return {std::from_range, std::views::filter(getAllRoles(), isMissing)};
}

std::vector<BoneIndex> HumanoidMap::collectBones(const std::vector<Role>& roles) const {
    std::vector<BoneIndex> bones(roles.size());
    std::ranges::transform(roles, bones.begin(), [&](Role role) { return (*this)[role]; });
    std::erase(bones, noBone);
    return bones;
}

HumanoidMap HumanoidMap::swapSides() const {
    HumanoidMap swapped;
    for (const Role role : getAllRoles()) {
        swapped[getMirrorRole(role)] = (*this)[role];
    }
    return swapped;
}

LimbRoles getArmRoles(Side side) {
    return {toSide(Role::LeftUpperArm, side), toSide(Role::LeftLowerArm, side), toSide(Role::LeftHand, side)};
}

LimbRoles getLegRoles(Side side) {
    return {toSide(Role::LeftUpperLeg, side), toSide(Role::LeftLowerLeg, side), toSide(Role::LeftFoot, side)};
}

}  // namespace rigtailor::humanoid
