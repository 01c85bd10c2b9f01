#include "core/source/game/HoldTypes.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace rigtailor::source {

std::span<const HoldType> getHoldTypes() {
    static constexpr auto holdTypes = std::to_array<HoldType>({
        {"normal"},
        {"pistol", "_pistol", "weapons/w_pistol w_models/weapons/w_pistol_a", "weapons/c_pistol v_models/v_pistola"},
        {"revolver", "_revolver", "weapons/w_357", "weapons/c_357"},
        {"duel", "_duel _elites", "weapons/w_pist_elite w_models/weapons/w_pistol_a_dual",
         "weapons/cstrike/c_pist_elite"},
        {"smg", "_smg1 _smg", "weapons/w_smg1 w_models/weapons/w_smg_uzi", "weapons/c_smg1 v_models/v_smg"},
        {"ar2", "_ar2", "weapons/w_irifle", "weapons/c_irifle"},
        {"rifle", "_rifle", "w_models/weapons/w_rifle_m16a2", "v_models/v_rifle"},
        {"sniper", "_sniper _sniper_zoomed _sniper_military _sniper_militaryzoomed", "w_models/weapons/w_sniper_mini14",
         "v_models/v_huntingrifle"},
        {"shotgun", "_shotgun", "weapons/w_shotgun w_models/weapons/w_autoshot_m4super",
         "weapons/c_shotgun v_models/v_autoshotgun"},
        {"pumpshotgun", "_pumpshotgun", "w_models/weapons/w_shotgun", "v_models/v_pumpshotgun"},
        {"crossbow", "_crossbow", "weapons/w_crossbow", "weapons/c_crossbow"},
        {"rpg", "_rpg", "weapons/w_rocket_launcher", "weapons/c_rpg"},
        {"physgun", "_physgun", "weapons/w_physics", "weapons/c_physcannon"},
        {"grenade", "_grenade _gren", "weapons/w_grenade w_models/weapons/w_eq_pipebomb",
         "weapons/c_grenade v_models/v_pipebomb"},
        {"slam", "_slam", "weapons/w_slam", "weapons/c_slam"},
        {"melee", "_melee", "weapons/w_crowbar", "weapons/c_crowbar"},
        {"melee2", "_melee2", "weapons/w_crowbar"},
        {"knife", "_knife", "weapons/w_knife_t", "weapons/cstrike/c_knife_t"},
        {"camera", "_camera", "maxofs2d/camera"},
        {"passive", "_passive", "weapons/w_smg1"},
        {"fist", "_fist", "", "weapons/c_arms"},
        {"magic", "_magic"},
        {"axe", "_axe", "weapons/melee/w_fireaxe", "weapons/melee/v_fireaxe"},
        {"bat", "_bat", "weapons/melee/w_cricket_bat", "weapons/melee/v_cricket_bat"},
        {"guitar", "_guitar", "weapons/melee/w_electric_guitar", "weapons/melee/v_electric_guitar"},
        {"fryingpan", "_fryingpan _frying_pan", "weapons/melee/w_frying_pan", "weapons/melee/v_frying_pan"},
        {"chainsaw", "_chainsaw", "weapons/melee/w_chainsaw", "weapons/melee/v_chainsaw"},
        {"firstaidkit", "_firstaidkit", "w_models/weapons/w_eq_medkit", "v_models/v_medkit"},
        {"gascan", "_gascan"},
        {"o2", "_o2"},
        {"gnome", "_gnome"},
    });
    return holdTypes;
}

const HoldType* findHoldType(std::string_view name) {
    const std::span holdTypes = getHoldTypes();
    const auto found = std::ranges::find_if(holdTypes, std::bind_front(equalsIgnoringCase, name), &HoldType::name);
    return found == holdTypes.end() ? nullptr : &*found;
}

const HoldType& getActivityHoldType(std::string_view activity) {
    const std::string lowerActivity = toLowerCase(activity);
    for (const HoldType& holdType : getHoldTypes().subspan(1)) {
        const auto isSuffix = [&](std::string_view suffix) { return lowerActivity.ends_with(suffix); };
        if (std::ranges::any_of(split(holdType.activitySuffixes, ' '), isSuffix)) {
            return holdType;
        }
    }
    return getHoldTypes().front();
}

}  // namespace rigtailor::source
