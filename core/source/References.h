#pragma once

#include "core/formats/studio/StudioSkeleton.h"

#include <span>
#include <string>
#include <string_view>

namespace rigtailor::source {

enum class SourceGame { GarrysMod, Left4Dead2 };

/// A stock animation set whose skeleton is built in.
struct StockSet {
    std::string_view id;  ///< Such as "hl2_female".
    std::string_view label;
    SourceGame game;
    std::string_view includedModels;  ///< File stems; a trailing * matches any suffix.
    bool isConfirmed;                 ///< Whether a second, independent file confirms the values.
};

/// The ID of the only set that is not a full body.
inline constexpr std::string_view firstPersonArmsId = "gmod_c_arms";

std::span<const StockSet> getStockSets();

/// Returns the set with `id` (ignoring case), or null.
const StockSet* findStockSet(std::string_view id);

/// Returns the set that contains the `$includemodel` `path`, or null.
const StockSet* findStockSetByModel(std::string_view path);

studio::StudioSkeleton loadStockSkeleton(const StockSet& set);

/// Returns the 53 bones that the proportion trick translates, parents first.
std::span<const std::string> getCoreBoneNames();
bool isCoreBone(std::string_view name);

/// Returns "L_Calf" for "ValveBiped.Bip01_L_Calf". A `name` without that prefix is returned unchanged.
std::string_view getShortBoneName(std::string_view name);

}  // namespace rigtailor::source
