#include "core/source/MaterialSearch.h"

#include "core/base/Archive.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// A directory with more subdirectories is assumed not to be a single model's project directory.
constexpr size_t maxSubdirectoryCount = 256;

/// Returns the `materials` directory of each subdirectory of `directory` that has one, sorted. It runs for each QC of a
/// batch, so it tests the usual letter cases instead of listing each subdirectory.
std::set<fs::path> findNestedMaterialDirectories(const fs::path& directory) {
    std::set<fs::path> found;
    size_t subdirectoryCount = 0;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != std::default_sentinel;
         entry.increment(error)) {
        if (std::error_code ignored; !entry->is_directory(ignored)) {
            continue;
        }
        if (++subdirectoryCount > maxSubdirectoryCount) {
            return {};
        }
        for (const char* name : {"materials", "Materials"}) {
            if (fs::path path = entry->path() / name; platform::isDirectory(path)) {
                found.insert(std::move(path));
            }
        }
    }
    return found;
}

void addExistingDirectory(std::vector<fs::path>& directories, const fs::path& path, FileSource& files) {
    const fs::path resolved = files.resolvePathCase(path);
    // An archive is not indexed until a file is looked up in it.
    if ((platform::isDirectory(resolved) || splitArchivePath(resolved) || !files.listDirectory(resolved).empty()) &&
        !std::ranges::contains(directories, resolved)) {
        directories.push_back(resolved);
    }
}

}  // namespace

MaterialSearch::MaterialSearch(const fs::path& modelFile, ReadContext& context)
    : m_diagnostics(context.diagnostics), m_scope(modelFile, context.files) {
    FileSource& files = context.files;
    const fs::path modelDirectory = files.resolvePathCase(modelFile).parent_path();
    for (auto ancestor = modelDirectory; ancestor.has_relative_path(); ancestor = ancestor.parent_path()) {
        addExistingDirectory(m_ownDirectories.roots, ancestor / "materials", files);
    }
    for (const fs::path& ancestor : {modelDirectory, modelDirectory.parent_path()}) {
        for (const fs::path& directory : findNestedMaterialDirectories(ancestor)) {
            addExistingDirectory(m_ownDirectories.roots, directory, files);
        }
    }
    for (const char* subdirectory : {".", "materials", "textures"}) {
        addExistingDirectory(m_ownDirectories.flatDirectories, modelDirectory / subdirectory, files);
    }
    for (const fs::path& root : m_ownDirectories.roots) {
        // A symlink named `materials` is accepted only if its target directory is also named `materials`.
        if (equalsIgnoringCase(formatPath(platform::resolveLinks(root).filename()), "materials")) {
            m_scope.addTextureDirectory(root);
        }
    }
    for (const fs::path& directory : files.textureDirectories()) {
        if (!splitArchivePath(directory)) {
            addExistingDirectory(m_externalDirectories.roots, directory, files);
            addExistingDirectory(m_externalDirectories.flatDirectories, directory, files);
        }
        addExistingDirectory(m_externalDirectories.roots, directory / "materials", files);
    }
}

std::optional<fs::path> MaterialSearch::find(std::string_view name, std::span<const std::string> directories,
                                             std::span<const char* const> extensions) {
    const fs::path relativePath = parseFileReference(name).relative_path();
    if (!relativePath.has_filename()) {
        return std::nullopt;
    }
    std::vector<fs::path> basePaths;
    for (const SearchedDirectories* searched : {&m_ownDirectories, &m_externalDirectories}) {
        for (const fs::path& root : searched->roots) {
            for (size_t index = 0; index <= directories.size(); ++index) {
                const auto directory = parseFileReference(index < directories.size() ? directories[index] : "");
                basePaths.push_back(root / (directory.relative_path() / relativePath).lexically_normal());
            }
        }
        for (const fs::path& directory : searched->flatDirectories) {
            basePaths.push_back(directory / relativePath.filename());
        }
    }
    std::vector<fs::path> candidates;
    for (const fs::path& basePath : basePaths) {
        for (const char* extension : extensions) {
            candidates.push_back(fs::path(basePath).concat(extension));
            // studiomdl strips everything after the last dot, even in "Material.001".
            if (basePath.has_extension()) {
                candidates.push_back(fs::path(basePath).replace_extension(extension));
            }
        }
    }
    return m_scope.locateTexture(candidates, m_diagnostics);
}

}  // namespace rigtailor::source
