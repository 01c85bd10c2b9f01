#include "core/formats/gltf/document/Uris.h"

#include "core/base/Base64.h"
#include "core/base/Paths.h"
#include "core/formats/gltf/document/GltfErrors.h"

#include <algorithm>
#include <charconv>
#include <format>

namespace rigtailor::gltf {
namespace {

std::string percentDecode(std::string_view uri) {
    std::string text;
    for (size_t index = 0; index < uri.size(); ++index) {
        unsigned char byte = 0;
        const char* digits = uri.data() + index + 1;
        if (uri[index] == '%' && index + 2 < uri.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            text += static_cast<char>(byte);
            index += 2;
        } else {
            text += uri[index];
        }
    }
    return text;
}

}  // namespace

std::string getUriFileName(std::string_view uri) {
    return uri.starts_with("data:") ? "" : formatPath(parseFileReference(percentDecode(uri)).filename());
}

std::string toContainedUri(std::string_view uri) {
    std::string path = percentDecode(uri);
    std::ranges::replace(path, '\\', '/');
    if (path.starts_with('/') || path.contains(':') || path.contains("../")) {
        path.erase(0, path.find_last_of("/:") + 1);
    }
    constexpr std::string_view unescaped = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    std::string encoded;
    for (const char character : path) {
        encoded += unescaped.contains(character) ? std::string(1, character)
                                                 : std::format("%{:02X}", static_cast<unsigned char>(character));
    }
    return encoded;
}

Result<SharedBytes> UriStore::readBuffer(const std::string& uri) {
    if (uri.starts_with("data:")) {
        return decodeData(uri);
    }
    RT_TRY(std::optional<fs::path> file, m_scope.locateFile(percentDecode(uri)));
    if (!file) {
        // Some exporters do not escape a percent sign.
        RT_TRY(file, m_scope.locateFile(uri));
    }
    return readFile(file, uri);
}

Result<std::optional<SharedBytes>> UriStore::readImage(const std::string& uri, Diagnostics& diagnostics) {
    if (uri.starts_with("data:")) {
        return decodeData(uri);
    }
    std::vector<fs::path> candidates;
    for (const std::string& reference : {percentDecode(uri), uri}) {
        candidates.append_range(m_scope.listCandidates(reference, m_source.textureDirectories()));
    }
    const size_t skippedCount = m_scope.skippedTextureCount();
    const std::optional<fs::path> file = m_scope.locateTexture(candidates, diagnostics);
    if (m_scope.skippedTextureCount() > skippedCount) {
        return std::nullopt;
    }
    return readFile(file, uri);
}

Result<SharedBytes> UriStore::readFile(const std::optional<fs::path>& file, const std::string& uri) {
    if (!file) {
        return makeError("file.missing", m_location,
                         "The model needs the missing file '{}'. Copy it with the model, or export a single .glb file.",
                         formatPath(m_scope.listCandidates(percentDecode(uri)).back()));
    }
    if (!m_files.contains(*file)) {
        RT_TRY(std::string bytes, m_source.read(*file));
        m_totalBytes += bytes.size();
        m_files.emplace(*file, std::move(bytes));
    }
    return m_files.at(*file);
}

Result<SharedBytes> UriStore::decodeData(const std::string& uri) {
    constexpr std::string_view marker = ";base64,";
    const size_t position = uri.find(marker);
    std::optional<std::string> bytes = position == std::string::npos
                                           ? std::nullopt
                                           : decodeBase64(std::string_view(uri).substr(position + marker.size()));
    if (!bytes || bytes->empty()) {
        return makeParseError(m_location, "Embedded data is empty or is not base64");
    }
    m_totalBytes += bytes->size();
    return SharedBytes(*std::move(bytes));
}

}  // namespace rigtailor::gltf
