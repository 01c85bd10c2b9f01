#include "core/humanoid/Role.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::humanoid {
namespace {

constexpr int firstSidedRole = static_cast<int>(Role::LeftEye);
constexpr int rolesPerSide = static_cast<int>(Role::RightEye) - firstSidedRole;
constexpr int firstFingerRole = static_cast<int>(Role::LeftThumbMetacarpal);

using RoleNames = std::array<std::string, roleCount>;

RoleNames makeRoleNames() {
    RoleNames names{"hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
    size_t next = firstSidedRole;
    for (const std::string side : {"left", "right"}) {
        for (const char* part : {"Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot",
                                 "Toes", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal"}) {
            names[next++] = side + part;
        }
        for (const char* finger : {"Index", "Middle", "Ring", "Little"}) {
            for (const char* joint : {"Proximal", "Intermediate", "Distal"}) {
                names[next++] = side + finger + joint;
            }
        }
    }
    return names;
}

std::string splitCamelCase(std::string_view camelCase) {
    std::string words;
    for (const char letter : camelCase) {
        words += letter >= 'A' && letter <= 'Z' ? " " : "";
        words += letter;
    }
    return toLowerCase(words);
}

}  // namespace

std::span<const Role> getAllRoles() {
    static const std::vector<Role> roles(
        std::from_range, std::views::iota(0, roleCount) | std::views::transform([](int index) { return Role(index); }));
    return roles;
}

std::span<const std::string> getAllRoleNames() {
    static const RoleNames names = makeRoleNames();
    return names;
}

const std::string& getRoleName(Role role) {
    return getAllRoleNames()[static_cast<size_t>(role)];
}

const std::string& formatRole(Role role) {
    static const auto words = std::ranges::to<std::vector>(std::views::transform(getAllRoleNames(), splitCamelCase));
    return words[static_cast<size_t>(role)];
}

std::string formatBodyPart(Role role) {
    const std::string& label = formatRole(toSide(role, Side::Left));
    return getSide(role) == Side::Center ? label : label.substr(std::string_view("left ").size());
}

std::string getRoleLabel(Role role) {
    std::string label = formatRole(role);
    label[0] = static_cast<char>(label[0] - 'a' + 'A');
    return label;
}

std::optional<Role> parseRole(std::string_view name) {
    const auto names = getAllRoleNames();
    const auto found = std::ranges::find_if(names, [&](const auto& each) { return equalsIgnoringCase(each, name); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<Role>(found - names.begin()));
}

Side getSide(Role role) {
    return role < Role::LeftEye ? Side::Center : role < Role::RightEye ? Side::Left : Side::Right;
}

Side getOppositeSide(Side side) {
    return side == Side::Left ? Side::Right : side == Side::Right ? Side::Left : Side::Center;
}

Role toSide(Role role, Side side) {
    if (getSide(role) == Side::Center || getSide(role) == side) {
        return role;
    }
    return static_cast<Role>(static_cast<int>(role) + (getSide(role) == Side::Left ? rolesPerSide : -rolesPerSide));
}

Role getMirrorRole(Role role) {
    return toSide(role, getOppositeSide(getSide(role)));
}

std::optional<Role> getParentRole(Role role) {
    switch (toSide(role, Side::Left)) {
    case Role::Hips:
        return std::nullopt;
    case Role::LeftEye:
        return Role::Head;
    case Role::LeftShoulder:
        return Role::UpperChest;
    case Role::LeftUpperLeg:
        return Role::Hips;
    default:
        break;
    }
    if (const auto finger = getFinger(role); finger && role == getFingerRole(getSide(role), *finger, 0)) {
        return toSide(Role::LeftHand, getSide(role));
    }
    return static_cast<Role>(static_cast<int>(role) - 1);
}

bool isAncestorRole(Role upper, Role role) {
    auto ancestor = getParentRole(role);
    while (ancestor && ancestor != upper) {
        ancestor = getParentRole(*ancestor);
    }
    return ancestor.has_value();
}

Role getFingerRole(Side side, Finger finger, int joint) {
    return toSide(static_cast<Role>(firstFingerRole + static_cast<int>(finger) * jointsPerFinger + joint), side);
}

std::optional<Finger> getFinger(Role role) {
    const int offset = static_cast<int>(toSide(role, Side::Left)) - firstFingerRole;
    return offset < 0 ? std::nullopt : std::optional(static_cast<Finger>(offset / jointsPerFinger));
}

bool isRequired(Role role, MapProfile profile) {
    const Role left = toSide(role, Side::Left);
    return role == Role::Hips || role == Role::Spine || role == Role::Head ||
           (left >= Role::LeftUpperArm && left <= Role::LeftFoot) ||
           (role == Role::Neck && profile == MapProfile::Strict);
}

std::string_view getProfileName(MapProfile profile) {
    return profile == MapProfile::Vrm ? "vrm" : "strict";
}

std::optional<MapProfile> parseProfile(std::string_view name) {
    for (const MapProfile profile : {MapProfile::Vrm, MapProfile::Strict}) {
        if (equalsIgnoringCase(getProfileName(profile), name)) {
            return profile;
        }
    }
    return std::nullopt;
}

}  // namespace rigtailor::humanoid
