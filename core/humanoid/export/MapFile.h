#pragma once

#include "core/base/FileSource.h"
#include "core/humanoid/Role.h"

namespace rigtailor::humanoid {

inline constexpr int mapFileVersion = 1;

/// The contents of a RigTailor map JSON file.
struct MapFile {
    PerRole<std::string> bones;  ///< Empty for a role without a bone.
    MapProfile profile = MapProfile::Vrm;
};

std::string serializeMapFile(const MapFile& map);

/// Rejects a malformed file, a newer format version and an unknown role. Bone names are not validated.
Result<MapFile> readMapFile(const fs::path& file, FileSource& files);

/// Returns the role `name`, or a "map.unknown-role" error that suggests similar role names.
Result<Role> findRole(std::string_view name, const SourceLocation& location = {});

}  // namespace rigtailor::humanoid
