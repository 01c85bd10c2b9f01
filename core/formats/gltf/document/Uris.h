#pragma once

#include "core/base/FileScope.h"
#include "core/base/SharedBytes.h"

#include <map>

namespace rigtailor::gltf {

/// Loads the data that one glTF file references by URI. Each file is read once.
class UriStore {
public:
    UriStore(SourceLocation location, FileSource& files)
        : m_location(std::move(location)), m_source(files), m_scope(m_location.file, files) {}

    /// `uri` is a base64 data URI, or a file reference that `FileScope` resolves. Nothing is fetched from a network.
    Result<SharedBytes> readBuffer(const std::string& uri);

    /// As `readBuffer`. Returns std::nullopt, and adds a warning to `diagnostics`, if the image is outside the scope.
    Result<std::optional<SharedBytes>> readImage(const std::string& uri, Diagnostics& diagnostics);

    size_t totalBytes() const { return m_totalBytes; }

private:
    Result<SharedBytes> decodeData(const std::string& uri);
    Result<SharedBytes> readFile(const std::optional<fs::path>& file, const std::string& uri);

    SourceLocation m_location;
    FileSource& m_source;
    FileScope m_scope;
    std::map<fs::path, SharedBytes> m_files;
    size_t m_totalBytes = 0;
};

/// Returns the percent-decoded last segment of `uri`, or an empty string for a data URI.
std::string getUriFileName(std::string_view uri);

/// Returns the file reference `uri`, percent-encoded. Returns only its file name unless it is a relative path that
/// stays in the model's directory tree.
std::string toContainedUri(std::string_view uri);

}  // namespace rigtailor::gltf
