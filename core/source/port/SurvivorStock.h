#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/source/install/GameInstall.h"
#include "core/source/port/Survivors.h"

namespace rigtailor::source {

/// The data of a survivor's stock models that a replacement must match.
struct SurvivorStock {
    Survivor survivor;
    mdl::MdlFile model;  ///< Only its tables. `sequences` has those that a replacement must define.
    /// The sequences of the model and of its includes, by sequence number. Of two equal names, the first counts.
    std::vector<std::string> sequenceNames;
    bool hasLightVariant = false;
    std::optional<studio::StudioSkeleton> armsBones;  ///< `std::nullopt` if the game lacks the first-person arms.

    /// Returns the core bones of the survivor's animations, then the weapon bones and the bones that the stock
    /// attachments, hitboxes and IK chains need.
    studio::StudioSkeleton buildRequiredSkeleton() const;
};

/// Returns the survivor whose model or `_light` variant has the `$modelname` `modelName`, or null.
const Survivor* findSurvivorByModel(std::string_view modelName);

bool isRagdollSequence(const mdl::MdlSequence& sequence);
bool isWeaponBone(std::string_view boneName);

/// Fails with "port.missing-stock-model" if the survivor's model or one of its includes is not in `searchPath`.
Result<SurvivorStock> readSurvivorStock(const Survivor& survivor, const SearchPath& searchPath, FileSource& files);

}  // namespace rigtailor::source
