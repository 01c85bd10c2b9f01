#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace rigtailor::humanoid {

/// The 55 humanoid bones of VRM 1.0. A role always comes after its parent role.
enum class Role {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    LeftEye,
    LeftShoulder,
    LeftUpperArm,
    LeftLowerArm,
    LeftHand,
    LeftUpperLeg,
    LeftLowerLeg,
    LeftFoot,
    LeftToes,
    LeftThumbMetacarpal,
    LeftThumbProximal,
    LeftThumbDistal,
    LeftIndexProximal,
    LeftIndexIntermediate,
    LeftIndexDistal,
    LeftMiddleProximal,
    LeftMiddleIntermediate,
    LeftMiddleDistal,
    LeftRingProximal,
    LeftRingIntermediate,
    LeftRingDistal,
    LeftLittleProximal,
    LeftLittleIntermediate,
    LeftLittleDistal,
    RightEye,
    RightShoulder,
    RightUpperArm,
    RightLowerArm,
    RightHand,
    RightUpperLeg,
    RightLowerLeg,
    RightFoot,
    RightToes,
    RightThumbMetacarpal,
    RightThumbProximal,
    RightThumbDistal,
    RightIndexProximal,
    RightIndexIntermediate,
    RightIndexDistal,
    RightMiddleProximal,
    RightMiddleIntermediate,
    RightMiddleDistal,
    RightRingProximal,
    RightRingIntermediate,
    RightRingDistal,
    RightLittleProximal,
    RightLittleIntermediate,
    RightLittleDistal,
};

inline constexpr int roleCount = 55;

/// A side of the body, relative to the character.
enum class Side { Center, Left, Right };

inline constexpr std::array bothSides{Side::Left, Side::Right};

enum class Finger { Thumb, Index, Middle, Ring, Little };

inline constexpr std::array allFingers{Finger::Thumb, Finger::Index, Finger::Middle, Finger::Ring, Finger::Little};
inline constexpr int jointsPerFinger = 3;

/// The set of required roles: VRM's 15, or those plus the neck.
enum class MapProfile { Vrm, Strict };

/// One value for each role.
template <class Value>
struct PerRole {
    std::array<Value, roleCount> values{};

    Value& operator[](Role role) { return values[static_cast<size_t>(role)]; }
    const Value& operator[](Role role) const { return values[static_cast<size_t>(role)]; }
    bool operator==(const PerRole&) const = default;
};

/// Returns the roles with parents before children.
std::span<const Role> getAllRoles();

/// Returns the VRM 1.0 name, such as "leftUpperArm".
const std::string& getRoleName(Role role);

/// Returns the names in the order of `getAllRoles`.
std::span<const std::string> getAllRoleNames();

/// Returns the display label, such as "Left upper arm".
std::string getRoleLabel(Role role);

/// Returns the lowercase label, such as "left upper arm".
const std::string& formatRole(Role role);
/// Like `formatRole`, but without the side: "upper arm".
std::string formatBodyPart(Role role);

/// Returns the role with the case-insensitive `name`, or `std::nullopt`.
std::optional<Role> parseRole(std::string_view name);

Side getSide(Role role);
Side getOppositeSide(Side side);

/// Returns the equivalent of `role` on `side`, which must be left or right. A center role is returned unchanged.
Role toSide(Role role, Side side);

/// Returns the equivalent of `role` on the opposite side. A center role is returned unchanged.
Role getMirrorRole(Role role);

/// Returns the parent of `role`, or `std::nullopt` for the hips.
std::optional<Role> getParentRole(Role role);

/// Returns whether `upper` is a strict ancestor of `role`.
bool isAncestorRole(Role upper, Role role);

/// Returns the role of `joint` of `finger` on `side`. `joint` is zero-based, from proximal to distal.
Role getFingerRole(Side side, Finger finger, int joint);
std::optional<Finger> getFinger(Role role);

bool isRequired(Role role, MapProfile profile);

/// Returns "vrm" or "strict".
std::string_view getProfileName(MapProfile profile);
std::optional<MapProfile> parseProfile(std::string_view name);

}  // namespace rigtailor::humanoid
