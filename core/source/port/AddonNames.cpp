#include "core/source/port/AddonNames.h"

#include "core/base/Text.h"
#include "core/source/port/PortNames.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

std::string formatAuthorPrefix(const AddonNames& names, char separator) {
    return names.author.empty() ? "" : sanitizePortFileName(names.author) + separator;
}

const char* getNpcSuffix(NpcKind kind) {
    return kind == NpcKind::Friendly ? "friendly" : "hostile";
}

std::string formatNpcEntry(const AddonNames& names, NpcKind kind) {
    const bool isFriendly = kind == NpcKind::Friendly;
    return std::format("\nlist.Set(\"NPC\", \"{}\", {{\n    Name = \"{} ({})\",\n    Class = \"{}\",\n"
                       "    Model = \"models/{}\",\n    KeyValues = {{ {} }},\n"
                       "    Weapons = {{ \"weapon_smg1\", \"weapon_ar2\", \"weapon_shotgun\" }},\n"
                       "    Category = \"{}\",\n}})\n",
                       names.getNpcIdentifier(kind), names.menuName, getNpcSuffix(kind),
                       isFriendly ? "npc_citizen" : "npc_combine_s", names.getNpcModelPath(kind),
                       isFriendly ? "citizentype = 4, SquadName = \"resistance\""
                                  : "SquadName = \"overwatch\", Numgrenades = 5",
                       names.author.empty() ? names.menuName : names.author);
}

}  // namespace

std::string AddonNames::getMaterialDirectory() const {
    return std::format("models/player/{}{}", formatAuthorPrefix(*this, '/'), stem);
}

std::string AddonNames::getPlayerModelPath() const {
    return std::format("player/{0}{1}/{1}.mdl", formatAuthorPrefix(*this, '/'), stem);
}

std::string AddonNames::getArmsModelPath() const {
    return std::format("weapons/{}c_arms_{}_port.mdl", formatAuthorPrefix(*this, '/'), stem);
}

std::string AddonNames::getNpcModelPath(NpcKind kind) const {
    return std::format("npc/{}{}_{}.mdl", formatAuthorPrefix(*this, '/'), stem, getNpcSuffix(kind));
}

std::string AddonNames::getNpcIdentifier(NpcKind kind) const {
    return std::format("npc_{}{}_{}", formatAuthorPrefix(*this, '_'), stem, getNpcSuffix(kind));
}

AddonNames selectAddonNames(const std::string& name, const std::string& author, Diagnostics& diagnostics) {
    constexpr std::array stockNames{"alyx",      "barney",  "breen",    "charple",  "chell",   "combine",
                                    "corpse",    "eli",     "female",   "gman",     "hostage", "kleiner",
                                    "magnusson", "male",    "medic",    "monk",     "mossman", "odessa",
                                    "police",    "refugee", "skeleton", "stripped", "zombie",  "zombine"};
    AddonNames names{sanitizePortFileName(name), sanitizeMenuName(name),
                     trimWhitespace(author).empty() ? "" : sanitizeMenuName(author)};
    if (names.stem != toLowerCase(name) || names.menuName != name) {
        diagnostics.push_back(makeWarning(
            "port.renamed", {},
            "The name '{}' became '{}' in file names, and '{}' in the game's menu. To avoid this, use another name.",
            name, names.stem, names.menuName));
    }
    // The player model menu lists only one model per name.
    const std::string lower = toLowerCase(names.menuName);
    if (std::ranges::contains(stockNames, lower.substr(0, lower.find_last_not_of("0123456789") + 1))) {
        names.menuName += " (custom)";
        diagnostics.push_back(
            makeInfo("port.stock-name", {},
                     "A model named '{}' could replace one of Garry's Mod's own in the menu, so it is listed as '{}'.",
                     name, names.menuName));
    }
    return names;
}

std::string formatAddonLua(const AddonNames& names, bool hasArms, bool hasNpcs) {
    std::string text =
        std::format("-- Adds the model to the player model menu, with its first-person arms.\n"
                    "player_manager.AddValidModel(\"{0}\", \"models/{1}\")\n"
                    "player_manager.AddValidHands(\"{0}\", \"models/{2}\", 0, \"0000000\"{3})\n",
                    names.menuName, names.getPlayerModelPath(),
                    hasArms ? names.getArmsModelPath() : "weapons/c_arms_citizen.mdl", hasArms ? ", true" : "");
    return hasNpcs ? text + formatNpcEntry(names, NpcKind::Friendly) + formatNpcEntry(names, NpcKind::Hostile) : text;
}

}  // namespace rigtailor::source
