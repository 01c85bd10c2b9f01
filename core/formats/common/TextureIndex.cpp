#include "core/formats/common/TextureIndex.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace rigtailor::formats {
namespace {

/// The extensions of the formats that `image::decodeImage` reads, in descending precedence.
constexpr auto imageExtensions = std::to_array<std::string_view>(
    {".png", ".tga", ".jpg", ".jpeg", ".tif", ".tiff", ".psd", ".bmp", ".webp", ".vtf"});
constexpr std::array conventionalDirectoryNames{"textures", "texture", "tex", "images", "maps", "materials"};
constexpr size_t maxDirectoriesPerTree = 512;

std::string getLowerStem(const fs::path& path) {
    return toLowerCase(formatPath(path.stem()));
}

}  // namespace

const TextureIndex::Listing& TextureIndex::getListing(const fs::path& directory) {
    const auto [entry, isNew] = m_listings.try_emplace(directory);
    for (fs::path& path : isNew ? m_files.listDirectory(directory) : std::vector<fs::path>()) {
        std::error_code ignored;
        if (std::ranges::contains(imageExtensions, getLowerExtension(path))) {
            entry->second.imagesByStem.emplace(getLowerStem(path), path);
        } else if (fs::is_directory(fs::symlink_status(path, ignored))) {
            entry->second.subdirectories.push_back(std::move(path));
        }
    }
    return entry->second;
}

std::vector<fs::path> TextureIndex::findInDirectory(const fs::path& directory, const fs::path& reference) {
    std::vector<fs::path> images;
    for (auto [entry, end] = getListing(directory).imagesByStem.equal_range(getLowerStem(reference)); entry != end;
         ++entry) {
        images.push_back(entry->second);
    }
    std::ranges::stable_sort(images, {}, [&](const fs::path& image) {
        const std::string extension = getLowerExtension(image);
        return std::pair(extension != getLowerExtension(reference), std::ranges::find(imageExtensions, extension));
    });
    return images;
}

std::vector<fs::path> TextureIndex::findInTree(const fs::path& root, const fs::path& reference) {
    std::vector<fs::path> directories{root};
    std::vector<std::vector<fs::path>> matches;
    for (size_t index = 0; index < std::min(directories.size(), maxDirectoriesPerTree); ++index) {
        if (std::vector<fs::path> images = findInDirectory(directories[index], reference); !images.empty()) {
            if (index == 0 ||
                isSamePathIgnoringCase(directories[index].filename(), reference.parent_path().filename())) {
                return images;
            }
            matches.push_back(std::move(images));
        }
        directories.append_range(getListing(directories[index]).subdirectories);
    }
    return matches.size() == 1 ? matches[0] : std::vector<fs::path>();
}

std::vector<fs::path> TextureIndex::findImagesByStem(const fs::path& reference, std::span<const fs::path> candidates) {
    std::vector<fs::path> images;
    for (const fs::path& candidate : candidates) {
        images.append_range(findInDirectory(candidate.parent_path(), reference));
    }
    for (const char* ancestor : {".", "..", "../.."}) {
        for (const char* name : conventionalDirectoryNames) {
            images.append_range(findInTree(m_modelFile.parent_path() / ancestor / name, reference));
        }
    }
    for (const fs::path& directory : m_files.textureDirectories()) {
        images.append_range(findInTree(directory, reference));
    }
    return images;
}

}  // namespace rigtailor::formats
