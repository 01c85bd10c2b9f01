#include "core/source/build/Packing.h"

#include "core/base/FileScope.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/PortableNames.h"
#include "core/base/Text.h"
#include "core/source/build/ArchiveWriters.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// In `pattern`, `*` matches any text, including slashes, and `?` matches one byte.
bool matchesWildcard(std::string_view path, std::string_view pattern) {
    size_t patternIndex = 0;
    size_t starIndex = std::string_view::npos;
    for (size_t index = 0, starMatchEnd = 0; index < path.size();) {
        const char expected = patternIndex < pattern.size() ? pattern[patternIndex] : '\0';
        if (expected == '*') {
            starIndex = patternIndex++;
            starMatchEnd = index;
        } else if (expected == path[index] || expected == '?') {
            ++patternIndex;
            ++index;
        } else if (starIndex != std::string_view::npos) {
            patternIndex = starIndex + 1;
            index = ++starMatchEnd;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', patternIndex) == std::string_view::npos;
}

bool isWhitelisted(std::string_view lowerPath, ArchiveFormat format) {
    static const std::vector<std::string_view> allowedPatterns =
        split("lua/*.lua sound/*.wav sound/*.mp3 sound/*.ogg materials/*.vmt materials/*.vtf materials/*.png "
              "materials/*.jpg materials/*.jpeg models/*.mdl models/*.vvd models/*.phy models/*.ani models/*.vtx "
              "particles/*.pcf scenes/*.vcd resource/fonts/*.ttf resource/localization/*/*.properties",
              ' ');
    constexpr std::array<std::string_view, 3> excludedPatterns{"*.sw.vtx", "*.360.vtx", "*.xbox.vtx"};
    const auto matchesPath = std::bind_front(matchesWildcard, lowerPath);
    return (format == ArchiveFormat::Vpk && (lowerPath == l4d2ManifestName || lowerPath == l4d2ImageName)) ||
           (std::ranges::any_of(allowedPatterns, matchesPath) && std::ranges::none_of(excludedPatterns, matchesPath));
}

bool hasReservedWindowsName(std::string_view path) {
    return std::ranges::any_of(split(path, '/'),
                               [](std::string_view name) { return isDeviceName(name.substr(0, name.find('.'))); });
}

}  // namespace

Result<PackPlan> planPack(const fs::path& addonDirectory, ArchiveFormat format, const fs::path& output,
                          const JobControl& job) {
    RT_CHECK(job.reportProgress(0, "Packing the add-on"));
    RT_TRY(std::vector<AddonFile> files, listAddonFiles(addonDirectory));
    RT_TRY(const AddonManifest manifest,
           format == ArchiveFormat::Gma ? readAddonManifest(addonDirectory) : AddonManifest());
    PackPlan plan;
    std::vector<AddonFile> packedFiles;
    for (AddonFile& file : files) {
        const std::string path = toLowerCase(file.path);
        const auto isIgnoredBy = [&](const std::string& pattern) {
            return matchesWildcard(path, toLowerCase(pattern));
        };
        if (file.size > 0 && isWhitelisted(path, format) && isSafeEntryPath(path) &&
            std::ranges::none_of(manifest.ignoredPatterns, isIgnoredBy)) {
            packedFiles.push_back(std::move(file));
        } else if (path != gmodManifestName) {
            plan.listing.skippedPaths.push_back(file.path);
        }
    }
    if (packedFiles.empty()) {
        return makeError("addon.empty", {addonDirectory},
                         "The directory has no file that the game loads from an add-on. Give the directory that "
                         "contains 'models', 'materials' or 'lua'.");
    }
    RT_TRY(const AddonContents contents, readAddonFiles(packedFiles, job));
    for (const auto& [path, bytes] : contents) {
        plan.listing.entries.push_back({path, bytes.size()});
    }
    plan.archive = format == ArchiveFormat::Gma ? planGma(contents, manifest, output) : planVpk(contents, output);
    return plan;
}

Result<FilePlan> planUnpack(const Archive& archive, const fs::path& outputDirectory, const JobControl& job) {
    const std::vector<ArchiveEntry>& entries = archive.index().entries;
    const bool mayContainLinks = platform::isDirectory(outputDirectory);
    FilePlan plan;
    std::uint64_t byteCount = 0;
    for (const ArchiveEntry& entry : entries) {
        const std::string path = normalizeEntryPath(entry.path);
        const fs::path output = outputDirectory / parsePath(path);
        if (!isSafeEntryPath(entry.path) || (fs::path::preferred_separator == '\\' && hasReservedWindowsName(path)) ||
            (mayContainLinks && !isInDirectoryTree(output, outputDirectory))) {
            return makeError("archive.unsafe-path", {archive.file()},
                             "The entry '{}' would be written outside the output directory, so nothing was extracted. "
                             "Do not trust this archive, unless a link in the output directory is the cause.",
                             entry.path);
        }
        byteCount += entry.size;
        RT_CHECK(checkLimit(addonByteLimit, byteCount, {archive.file()}));
        plan.push_back({output});
    }
    for (size_t index = 0; index < entries.size(); ++index) {
        const ArchiveEntry& entry = entries[index];
        RT_CHECK(job.reportProgress(static_cast<double>(index) / static_cast<double>(entries.size()), entry.path));
        RT_TRY(plan[index].bytes, archive.readEntry(entry));
        if (const std::uint32_t crc = computeCrc32(plan[index].bytes); entry.crc != 0 && crc != entry.crc) {
            return makeError("archive.bad-crc", {archive.file()},
                             "The entry '{}' has the CRC {:08x}, and the index gives {:08x}, so the archive is "
                             "corrupt. Download it again.",
                             entry.path, crc, entry.crc);
        }
    }
    return plan;
}

}  // namespace rigtailor::source
