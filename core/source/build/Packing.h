#pragma once

#include "core/base/Archive.h"
#include "core/base/FilePlan.h"
#include "core/base/JobControl.h"

namespace rigtailor::source {

struct PackedEntry {
    std::string path;
    std::uint64_t size = 0;
};

struct PackListing {
    std::vector<PackedEntry> entries;
    std::vector<std::string> skippedPaths;  ///< Empty, ignored or not whitelisted.
};

struct PackPlan {
    PlannedFile archive;
    PackListing listing;
};

/// Plans an archive of the files in `addonDirectory` that the game's whitelist allows, with lower-case paths.
Result<PackPlan> planPack(const fs::path& addonDirectory, ArchiveFormat format, const fs::path& output,
                          const JobControl& job);

/// Plans the extraction of every entry. Fails if an entry would leave `outputDirectory`, or its data is missing or has
/// the wrong CRC.
Result<FilePlan> planUnpack(const Archive& archive, const fs::path& outputDirectory, const JobControl& job);

}  // namespace rigtailor::source
