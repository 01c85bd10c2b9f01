#include "core/base/FileScope.h"

#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace rigtailor::inline base {
namespace {

constexpr std::array textureDirectoryNames{"textures", "texture", "tex", "images", "maps", "materials"};

/// Returns `path` relative to `directory`, or std::nullopt if it is not below it. The comparison is lexical.
std::optional<std::string> findSubpath(const fs::path& path, const fs::path& directory) {
    std::string prefix = formatPath(directory);
    prefix += prefix.ends_with('/') ? "" : "/";
    const std::string text = formatPath(path);
    return !directory.empty() && text.starts_with(prefix) ? std::optional(text.substr(prefix.size())) : std::nullopt;
}

/// Whether `reference` is relative. A drive letter or URL scheme makes it absolute on every platform.
bool isRelativeReference(std::string_view reference) {
    return !parseFileReference(reference).has_root_path() && !reference.contains(':');
}

/// Returns the target of `file` if it is reached through a symbolic link, and otherwise `file`.
fs::path getLinkTarget(const fs::path& file) {
    std::error_code error;
    const fs::path target = fs::canonical(file, error);
    return error ? file : target;
}

}  // namespace

FileScope::FileScope(const fs::path& modelFile, FileSource& files)
    : m_files(files), m_modelFile(files.resolvePathCase(modelFile)),
      m_resolvedModelDirectory(platform::resolveLinks(m_modelFile.parent_path())) {
    // If the model's directory is a link, ".." differs between the link and its target.
    for (const fs::path& directory : {m_modelFile.parent_path(), m_resolvedModelDirectory}) {
        m_resolvedAncestors.push_back(platform::resolveLinks(directory.parent_path()));
        m_resolvedAncestors.push_back(platform::resolveLinks(directory.parent_path().parent_path()));
    }
    addTextureDirectory(m_modelFile.parent_path());
    for (const fs::path& directory : files.textureDirectories()) {
        addTextureDirectory(directory);
    }
}

std::vector<fs::path> FileScope::listCandidates(std::string_view reference,
                                                std::span<const fs::path> fallbackDirectories) const {
    const fs::path path = parseFileReference(reference);
    std::vector<fs::path> candidates;
    if (isRelativeReference(reference)) {
        if (formatPath(path.lexically_normal()).starts_with("../")) {
            // If the model's directory is a link, ".." is the parent of its target, as in the operating system.
            candidates.push_back(getLinkTarget(m_modelFile.parent_path()) / path);
        }
        candidates.push_back(m_modelFile.parent_path() / path);
    } else {
        if (path.is_absolute() && reference.find_first_not_of("/\\") < 2) {
            candidates.push_back(path);
        }
        candidates.push_back(m_modelFile.parent_path() / path.filename());
    }
    for (const fs::path& directory : fallbackDirectories) {
        candidates.push_back(directory / path.filename());
    }
    return candidates;
}

Status FileScope::checkFile(const fs::path& file) const {
    const std::optional<fs::path> located = m_files.findFile(file);
    if (!located || findSubpath(platform::resolveLinks(*located), m_resolvedModelDirectory)) {
        return {};
    }
    return makeError("file.outside-directory", {m_modelFile},
                     "The model refers to '{}', which is outside its directory, so it was not read. If that file "
                     "belongs to the model, copy it into the model's directory and correct the reference or link.",
                     formatPath(getLinkTarget(*located)));
}

Result<std::optional<fs::path>> FileScope::locateFile(std::string_view reference,
                                                      std::span<const fs::path> fallbackDirectories) const {
    Status status;
    for (const fs::path& candidate : listCandidates(reference, fallbackDirectories)) {
        std::optional<fs::path> located = m_files.findFile(candidate);
        if (!located) {
            continue;
        }
        status = checkFile(*located);
        if (status) {
            return located;
        }
        if (isRelativeReference(reference)) {
            break;
        }
    }
    RT_CHECK(status);
    return std::nullopt;
}

void FileScope::addTextureDirectory(const fs::path& directory) {
    m_resolvedTextureDirectories.push_back(platform::resolveLinks(m_files.resolvePathCase(directory)));
}

std::optional<fs::path> FileScope::locateTexture(std::span<const fs::path> candidates, Diagnostics& diagnostics) {
    std::optional<fs::path> skipped;
    for (const fs::path& candidate : candidates) {
        std::optional<fs::path> located = m_files.findFile(candidate);
        if (located && isTextureAllowed(platform::resolveLinks(*located))) {
            return located;
        }
        if (located && !skipped) {
            skipped = getLinkTarget(*located);
        }
    }
    m_skippedTextureCount += skipped ? 1 : 0;
    if (skipped && m_reportedTextures.insert(*skipped).second) {
        diagnostics.push_back(
            makeWarning(outsideTextureCode, {*skipped},
                        "The texture '{}' was not loaded, because it is outside the directory of {}. If it belongs to "
                        "the model, allow its directory: click Fix, or pass --texture-directory.",
                        formatPath(*skipped), formatPath(m_modelFile.filename())));
    }
    return std::nullopt;
}

bool FileScope::isTextureAllowed(const fs::path& resolvedFile) const {
    const auto containsFile = [&](const fs::path& parent) { return findSubpath(resolvedFile, parent).has_value(); };
    const auto containsFileInTextureDirectory = [&](const fs::path& ancestor) {
        const std::string subpath = toLowerCase(findSubpath(resolvedFile, ancestor).value_or(""));
        return subpath.contains('/') &&
               std::ranges::contains(textureDirectoryNames, std::string_view(subpath).substr(0, subpath.find('/')));
    };
    return std::ranges::any_of(m_resolvedTextureDirectories, containsFile) ||
           std::ranges::any_of(m_resolvedAncestors, containsFileInTextureDirectory);
}

bool isInDirectoryTree(const fs::path& path, const fs::path& directory) {
    return findSubpath(platform::resolveLinks(path), platform::resolveLinks(directory)).has_value();
}

}  // namespace rigtailor::inline base
