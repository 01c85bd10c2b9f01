#include "core/source/build/AddonFiles.h"

#include "core/base/ArchiveIndex.h"
#include "core/base/FileScope.h"
#include "core/base/Parallel.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

Diagnostic makeOutsideLinkError(const fs::path& link) {
    return makeError("file.outside-directory", {link},
                     "'{}' is a link to a file or directory outside the add-on, so it was not read. If it belongs to "
                     "the add-on, replace the link with a copy.",
                     formatPath(link.filename()));
}

struct AddonLister {
    const fs::path& root;
    std::vector<AddonFile> files;
    size_t entryCount = 0;

    Status listDirectory(const fs::path& directory, const std::string& prefix) {
        std::error_code error;
        for (fs::directory_iterator entry(directory, error); !error && entry != std::default_sentinel;
             entry.increment(error)) {
            const std::string name = formatPath(entry->path().filename());
            if (!name.starts_with('.')) {
                RT_CHECK(addEntry(*entry, prefix + name));
            }
        }
        if (error) {
            return makeError("file.unreadable", {directory},
                             "The directory cannot be listed ({}). Check its path and its permissions.",
                             error.message());
        }
        return {};
    }

    Status addEntry(const fs::directory_entry& entry, std::string path) {
        RT_CHECK(checkLimit(limits::archiveEntries, ++entryCount, {root}));
        RT_CHECK(checkLimit(limits::archivePathBytes, path.size(), {entry.path()}));
        std::error_code ignored;
        const bool isLink = entry.is_symlink(ignored);
        const bool isOutside = isLink && !isInDirectoryTree(entry.path(), root);
        if (entry.is_regular_file(ignored)) {
            files.push_back({std::move(path), entry.path(), entry.file_size(ignored), isOutside});
        } else if (entry.is_directory(ignored)) {
            if (isOutside) {
                return makeOutsideLinkError(entry.path());
            }
            // A link to an ancestor would repeat the same files without end.
            if (!isLink || !isInDirectoryTree(entry.path().parent_path() / "child", entry.path())) {
                return listDirectory(entry.path(), path + '/');
            }
        }
        return {};
    }
};

}  // namespace

Result<std::vector<AddonFile>> listAddonFiles(const fs::path& directory) {
    if (!platform::isDirectory(directory)) {
        return makeError("file.missing", {directory},
                         "There is no directory '{}'. Give the add-on's directory, which contains 'models'.",
                         formatPath(directory));
    }
    AddonLister lister{directory};
    RT_CHECK(lister.listDirectory(directory, ""));
    std::ranges::sort(lister.files, {}, &AddonFile::path);
    return std::move(lister.files);
}

Result<AddonContents> readAddonFiles(std::span<const AddonFile> files, const JobControl& job) {
    AddonContents contents;
    std::vector<SharedBytes*> destinations;
    std::uint64_t byteCount = 0;
    for (const AddonFile& file : files) {
        if (file.isOutside) {
            return makeOutsideLinkError(file.file);
        }
        const auto [entry, isNew] = contents.try_emplace(toLowerCase(file.path));
        if (!isNew) {
            return makeError("addon.case-collision", {file.file},
                             "Two files have the path '{}' when letter case is ignored, as it is in the game. Rename "
                             "or delete one of them.",
                             entry->first);
        }
        destinations.push_back(&entry->second);
        byteCount += file.size;
        RT_CHECK(checkLimit(addonByteLimit, byteCount, {file.file}));
    }
    const auto readFile = [&](size_t index) -> Status {
        RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
        RT_TRY(*destinations[index], FileSource().read(files[index].file));
        return {};
    };
    RT_CHECK(runInParallel(files.size(), readFile));
    return contents;
}

bool isBackupFile(const fs::path& path) {
    const std::string extension = getLowerExtension(path);
    return extension.starts_with(".bak") && extension.find_first_not_of("0123456789", 4) == std::string::npos;
}

}  // namespace rigtailor::source
