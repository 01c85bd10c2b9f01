#pragma once

#include "core/base/Diagnostic.h"

#include <string>

namespace rigtailor::source {

enum class NpcKind { Friendly, Hostile };

/// The names and game paths of an add-on. Model paths are relative to `models`.
struct AddonNames {
    std::string stem;      ///< A result of `sanitizePortFileName`.
    std::string menuName;  ///< A result of `sanitizeMenuName`.
    std::string author;    ///< A result of `sanitizeMenuName`, or empty.

    /// Returns the directory relative to `materials`.
    std::string getMaterialDirectory() const;
    std::string getPlayerModelPath() const;
    std::string getArmsModelPath() const;
    std::string getNpcModelPath(NpcKind kind) const;
    /// Returns the key in the game's NPC list, which is also the name of the spawn icon.
    std::string getNpcIdentifier(NpcKind kind) const;
};

/// Sanitizes `name` and `author`, which may be empty. A changed name is reported in `diagnostics`.
AddonNames selectAddonNames(const std::string& name, const std::string& author, Diagnostics& diagnostics);

/// Returns the lua/autorun script that registers the models. Without `hasArms`, the player gets the stock citizen's.
std::string formatAddonLua(const AddonNames& names, bool hasArms, bool hasNpcs);

}  // namespace rigtailor::source
