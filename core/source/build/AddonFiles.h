#pragma once

#include "core/base/JobControl.h"
#include "core/base/Limits.h"
#include "core/base/SharedBytes.h"

#include <map>
#include <span>

namespace rigtailor::source {

/// An add-on is held in memory while it is written, and a VPK of one file has 32-bit offsets.
inline constexpr Limit addonByteLimit{"bytes in an add-on", (1ULL << 32) - 1};

/// The hidden subdirectory of an add-on with RigTailor's records and backups. It is never packed or installed.
inline constexpr std::string_view addonStateDirectory = ".rigtailor";

struct AddonFile {
    std::string path;  ///< Relative to the listed directory, with forward slashes.
    fs::path file;
    std::uint64_t size = 0;
    bool isOutside = false;  ///< A symbolic link leads out of the listed directory.
};

/// File contents by lower-case path in the add-on.
using AddonContents = std::map<std::string, SharedBytes>;

/// Returns the files below `directory`, sorted by path. Hidden files and directories are omitted.
Result<std::vector<AddonFile>> listAddonFiles(const fs::path& directory);

/// Reads `files` in parallel. Fails if two paths differ only in case, or if a file is outside its directory.
Result<AddonContents> readAddonFiles(std::span<const AddonFile> files, const JobControl& job);

/// Whether `path` ends in ".bak", optionally followed by a number.
bool isBackupFile(const fs::path& path);

}  // namespace rigtailor::source
