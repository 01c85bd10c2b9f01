#pragma once

#include <array>
#include <string_view>

namespace rigtailor::source {

/// A playable character of Left 4 Dead 2.
struct Survivor {
    std::string_view name;         ///< The value of `--survivor`.
    std::string_view modelStem;    ///< In models/survivors.
    std::string_view armsStem;     ///< In models/weapons/arms.
    std::string_view referenceId;  ///< The stock set of its animations.
};

inline constexpr auto survivors = std::to_array<Survivor>({
    {"nick", "survivor_gambler", "v_arms_gambler_new", "l4d2_nick"},
    {"coach", "survivor_coach", "v_arms_coach_new", "l4d2_coach"},
    {"ellis", "survivor_mechanic", "v_arms_mechanic_new", "l4d2_ellis"},
    {"rochelle", "survivor_producer", "v_arms_producer_new", "l4d2_rochelle"},
    {"bill", "survivor_namvet", "v_arms_bill", "l4d2_bill"},
    {"zoey", "survivor_teenangst", "v_arms_zoey", "l4d2_zoey"},
    {"francis", "survivor_biker", "v_arms_francis", "l4d2_francis"},
    {"louis", "survivor_manager", "v_arms_louis", "l4d2_francis"},
});

}  // namespace rigtailor::source
