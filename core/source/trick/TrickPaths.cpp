#include "core/source/trick/TrickPaths.h"

#include "core/base/Paths.h"
#include "core/base/PortableNames.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool isTrickFileUse(const QcFileUse& use, const TrickPaths& paths) {
    return use.refersTo(paths.proportions) || use.refersTo(paths.reference);
}

/// Returns the clips whose files may be overwritten. Unless `patchesQc` is set, `qc` must load them correctly.
std::set<size_t> findGeneratedClips(const QcDescription& qc, std::span<const ExistingTrick> tricks,
                                    const TrickPathOptions& pathOptions) {
    std::set<size_t> clips;
    for (const ExistingTrick& trick : tricks) {
        const std::optional<std::string> prefix = findGeneratedPrefix(qc, trick);
        const auto isPlayedCorrectly = [&] {
            const QcFileUse& base = qc.clips[*trick.base].files.front();
            return base.scale == 1 && qc.clips[trick.shape].files.front().scale == 1 &&
                   equalsIgnoringCase(formatPath(base.requestedPath.filename()),
                                      *prefix + pathOptions.referenceId + "_reference.smd");
        };
        if (prefix && !pathOptions.preservesTrickFiles && (pathOptions.patchesQc || isPlayedCorrectly())) {
            clips.insert({trick.shape, *trick.base});
        }
    }
    if (const std::optional<size_t> ragdoll = findGeneratedRagdoll(qc, tricks)) {
        clips.insert(*ragdoll);
    }
    return clips;
}

bool isUsedByQc(const QcDescription& qc, const std::set<size_t>& generated, const TrickPaths& paths) {
    for (size_t index = 0; index < qc.clips.size(); ++index) {
        for (const QcFileUse& use : qc.clips[index].files) {
            const bool isCompatible =
                (qc.clips[index].isRagdoll() || qc.clips[index].name.starts_with(placeholderPrefix)) &&
                use.refersTo(paths.reference) && use.scale == 1;
            if (!generated.contains(index) && !isCompatible && isTrickFileUse(use, paths)) {
                return true;
            }
        }
    }
    const auto isTrickFile = [&](const QcFileUse& use) { return isTrickFileUse(use, paths); };
    return std::ranges::any_of(qc.listMeshes(), isTrickFile, &QcMesh::file) ||
           std::ranges::any_of(qc.collisionFiles, isTrickFile);
}

/// Returns whether a QC in `adjacentQcs` uses `file`. Non-mesh uses located in `definingFiles` are ignored.
bool isUsedByAdjacentQc(const QcDescription& qc, const std::set<fs::path>& definingFiles, const fs::path& file,
                        const AdjacentQcIndex& adjacentQcs) {
    const auto isIndependent = [&](const IndexedFileUse& use) {
        return use.isMesh || !definingFiles.contains(use.use->location.file);
    };
    return adjacentQcs.findReferencingQc(file, qc.script.path(), isIndependent) != nullptr ||
           adjacentQcs.isNamedByUnparsedQc(file);
}

}  // namespace

TrickPaths selectTrickPaths(const QcDescription& qc, std::span<const ExistingTrick> tricks,
                            const AdjacentQcIndex& adjacentQcs, const TrickPathOptions& pathOptions,
                            FileSource& files) {
    const std::string stem = sanitizeFileStem(qc.script.path());
    const std::set<size_t> generated = findGeneratedClips(qc, tricks, pathOptions);
    std::set<fs::path> definingFiles{qc.script.path()};
    for (const size_t clip : generated) {
        definingFiles.insert(qc.clips[clip].files.front().location.file);
    }
    const auto buildPaths = [&](const std::string& prefix) {
        const auto resolvePath = [&](const std::string& name) {
            return files.resolvePathCase(pathOptions.directory / parsePath(name));
        };
        return TrickPaths{
            resolvePath(std::format("anims/{}proportions.smd", prefix)),
            resolvePath(std::format("anims/{}{}_reference.smd", prefix, pathOptions.referenceId)),
            resolvePath(std::format("{}corrective_qc_snippet.txt", pathOptions.sharesDirectory ? stem + "_" : ""))};
    };
    const auto isAvailable = [&](const TrickPaths& paths) {
        // A QC in another directory may have been patched to use the files in this output directory.
        const bool isUsedExternally =
            pathOptions.patchesQc && pathOptions.directory != qc.script.path().parent_path() &&
            files.findFile(paths.proportions) && std::ranges::none_of(generated, [&](size_t clip) {
                return qc.clips[clip].files.front().refersTo(paths.proportions);
            });
        return !isUsedExternally && !isUsedByQc(qc, generated, paths) &&
               !isUsedByAdjacentQc(qc, definingFiles, paths.proportions, adjacentQcs) &&
               !isUsedByAdjacentQc(qc, definingFiles, paths.reference, adjacentQcs);
    };

    std::vector<std::string> prefixes;
    for (const ExistingTrick& trick : tricks) {
        if (const std::optional<std::string> existingPrefix = findGeneratedPrefix(qc, trick)) {
            prefixes.push_back(*existingPrefix);
        }
    }
    if (!pathOptions.sharesDirectory) {
        prefixes.emplace_back();
    }
    prefixes.push_back(stem + "_");
    for (size_t attempt = 0;; ++attempt) {
        const size_t count = prefixes.size();
        TrickPaths paths =
            buildPaths(attempt < count ? prefixes[attempt] : std::format("{}_{}_", stem, attempt - count + 2));
        if (isAvailable(paths)) {
            return paths;
        }
    }
}

std::string sanitizeFileStem(const fs::path& file) {
    const std::string stem = formatPath(file.stem());
    std::string sanitized = stem;
    std::erase_if(sanitized,
                  [](char byte) { return byte < ' ' || byte > '~' || std::string_view("\"\\:*?<>|").contains(byte); });
    return sanitized == stem ? stem
                             : std::format("{}{}{:08x}", sanitized, sanitized.empty() ? "" : "_", hashName(stem));
}

}  // namespace rigtailor::source
