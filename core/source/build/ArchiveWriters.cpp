#include "core/source/build/ArchiveWriters.h"

#include "core/base/Archive.h"

namespace rigtailor::source {
namespace {

template <class T>
void appendInteger(std::string& bytes, std::type_identity_t<T> value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

void appendTerminatedString(std::string& bytes, std::string_view text) {
    bytes.append(text).push_back('\0');
}

}  // namespace

PlannedFile planGma(const AddonContents& contents, const AddonManifest& manifest, const fs::path& output) {
    PlannedFile file{output, "GMAD\3"};
    std::string& header = file.bytes;
    appendInteger<std::uint64_t>(header, 0);  // The Steam ID.
    appendInteger<std::uint64_t>(header, 0);  // The timestamp.
    appendTerminatedString(header, "");       // The end of the required content.
    appendTerminatedString(header, manifest.title);
    appendTerminatedString(header, formatGmaDescription(manifest));
    appendTerminatedString(header, "");      // The author.
    appendInteger<std::int32_t>(header, 1);  // The add-on's version.
    for (std::uint32_t number = 1; const auto& [path, bytes] : contents) {
        appendInteger<std::uint32_t>(header, number++);
        appendTerminatedString(header, path);
        appendInteger<std::uint64_t>(header, bytes.size());
        appendInteger<std::uint32_t>(header, computeCrc32(bytes));
        file.appendedChunks.push_back(bytes);
    }
    appendInteger<std::uint32_t>(header, 0);
    std::uint32_t crc = 0;
    for (const std::string_view chunk : file.listChunks()) {
        crc = computeCrc32(chunk, crc);
    }
    std::string trailer;
    appendInteger<std::uint32_t>(trailer, crc);
    file.appendedChunks.emplace_back(std::move(trailer));
    return file;
}

PlannedFile planVpk(const AddonContents& contents, const fs::path& output) {
    PlannedFile file{output};
    std::map<std::string, std::map<std::string, std::string>> recordsByExtensionAndDirectory;
    std::uint32_t offset = 0;
    for (const auto& [path, bytes] : contents) {
        const size_t nameStart = path.rfind('/') + 1;
        const std::string name = path.substr(nameStart);
        const size_t dot = name.rfind('.');
        const bool hasExtension = dot != std::string::npos && dot > 0 && dot + 1 < name.size();
        // A single space stands for an empty extension or directory.
        std::string& records = recordsByExtensionAndDirectory[hasExtension ? name.substr(dot + 1) : " "]
                                                             [nameStart == 0 ? " " : path.substr(0, nameStart - 1)];
        appendTerminatedString(records, hasExtension ? name.substr(0, dot) : name);
        appendInteger<std::uint32_t>(records, computeCrc32(bytes));
        appendInteger<std::uint16_t>(records, 0);  // The preload size.
        appendInteger<std::uint16_t>(records, vpk::embeddedPartIndex);
        appendInteger<std::uint32_t>(records, offset);
        appendInteger<std::uint32_t>(records, static_cast<std::uint32_t>(bytes.size()));
        appendInteger<std::uint16_t>(records, vpk::entryTerminator);
        offset += static_cast<std::uint32_t>(bytes.size());
        file.appendedChunks.push_back(bytes);
    }
    std::string tree;
    for (const auto& [extension, recordsByDirectory] : recordsByExtensionAndDirectory) {
        appendTerminatedString(tree, extension);
        for (const auto& [directory, records] : recordsByDirectory) {
            appendTerminatedString(tree, directory);
            appendTerminatedString(tree, records);
        }
        tree += '\0';
    }
    tree += '\0';
    appendInteger<std::uint32_t>(file.bytes, vpk::signature);
    appendInteger<std::uint32_t>(file.bytes, 1);
    appendInteger<std::uint32_t>(file.bytes, static_cast<std::uint32_t>(tree.size()));
    file.bytes += tree;
    return file;
}

}  // namespace rigtailor::source
