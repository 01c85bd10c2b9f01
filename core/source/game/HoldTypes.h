#pragma once

#include <span>
#include <string_view>

namespace rigtailor::source {

/// A way of holding a weapon, which selects a set of player sequences.
struct HoldType {
    std::string_view name;              ///< As in Garry's Mod's SetHoldType, or Left 4 Dead 2's weapon class.
    std::string_view activitySuffixes;  ///< Space-separated and in lower case, such as "_ar2".
    /// Space-separated paths below "models/" without an extension. The first that the game has is used.
    std::string_view worldModels;
    std::string_view viewModels;
};

/// The first is "normal", which has no suffix and no weapon.
std::span<const HoldType> getHoldTypes();

/// Returns null for an unknown `name`.
const HoldType* findHoldType(std::string_view name);

/// Returns the hold type whose sequences have `activity`, such as "ACT_HL2MP_WALK_AR2"; "normal" for any other.
const HoldType& getActivityHoldType(std::string_view activity);

}  // namespace rigtailor::source
