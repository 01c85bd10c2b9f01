#include "core/base/ArchiveIndex.h"

#include "core/base/Text.h"

#include <algorithm>
#include <streambuf>

namespace rigtailor::inline base {
namespace {

Diagnostic makeArchiveError(const fs::path& file, std::string_view cause) {
    return makeError("archive.malformed", {file}, "The archive cannot be read: {}. Download or pack it again.", cause);
}

/// Reads an index sequentially. After the first error, every read returns zero or an empty string, which ends every
/// list of both formats.
class ArchiveIndexParser {
public:
    ArchiveIndexParser(std::streambuf& stream, const fs::path& file) : m_stream(stream), m_file(file) {}

    Result<ArchiveIndex> parseIndex() {
        constexpr std::uint32_t gmaSignature = 0x44414D47;  // "GMAD".
        constexpr std::uint32_t lzmaProperties = 0x5D;
        const auto signature = readValue<std::uint32_t>();
        if (signature == vpk::signature) {
            parseVpk();
        } else if (signature == gmaSignature) {
            parseGma();
        } else if ((signature & 0xFFFFFF) == lzmaProperties) {
            return makeError("archive.malformed", {m_file},
                             "The archive is compressed with LZMA, as old Workshop downloads are. Extract it with "
                             "7-Zip, and open the result as a .gma file.");
        } else {
            return makeError("archive.malformed", {m_file},
                             "The file has no VPK or GMA signature. If it is a numbered part of a VPK, such as "
                             "pak01_000.vpk, open the file that ends in _dir.vpk instead.");
        }
        RT_CHECK(m_status);
        return std::move(m_index);
    }

private:
    void updateStatus(const Status& status) {
        if (m_status && !status) {
            m_status = status;
        }
    }

    void readBytes(char* destination, std::streamsize byteCount) {
        if (m_status && m_stream.sgetn(destination, byteCount) != byteCount) {
            updateStatus(makeArchiveError(m_file, "it ends inside its index"));
        }
        m_position += byteCount;
    }

    template <class T>
    T readValue() {
        T value{};
        readBytes(reinterpret_cast<char*>(&value), sizeof(T));
        return m_status ? value : T{};
    }

    std::string readString(const Limit& limit) {
        std::string text;
        while (const char byte = readValue<char>()) {
            text += byte;
            if (text.size() > limit.maximum) {
                updateStatus(checkLimit(limit, text.size(), {m_file}));
            }
        }
        return m_status ? text : std::string();
    }

    bool readPathPart(std::string& part) {
        part = readString(limits::archivePathBytes);
        return !part.empty();
    }

    void addEntry(ArchiveEntry entry) {
        m_pathBytes += entry.path.size();
        m_index.entries.push_back(std::move(entry));
        if (m_index.entries.size() > limits::archiveEntries.maximum ||
            m_pathBytes > limits::archiveIndexBytes.maximum) {
            updateStatus(checkLimit(limits::archiveEntries, m_index.entries.size(), {m_file}));
            updateStatus(checkLimit(limits::archiveIndexBytes, m_pathBytes, {m_file}));
        }
    }

    void parseVpk() {
        const auto version = readValue<std::uint32_t>();
        const auto treeSize = readValue<std::uint32_t>();
        if (version != 1 && version != 2) {
            updateStatus(makeArchiveError(m_file, std::format("its VPK version is {}, not 1 or 2", version)));
        }
        for (int section = 0; version == 2 && section < 4; ++section) {
            readValue<std::uint32_t>();
        }
        const std::uint64_t treeEnd = m_position + treeSize;
        // A single space stands for an empty extension, directory or stem.
        for (std::string extension; treeSize > 0 && readPathPart(extension);) {
            const std::string suffix = extension == " " ? "" : "." + extension;
            for (std::string directory; readPathPart(directory);) {
                const std::string prefix = directory == " " ? "" : directory + "/";
                for (std::string stem; readPathPart(stem);) {
                    parseVpkEntry(std::string(prefix).append(stem == " " ? "" : stem).append(suffix), treeEnd);
                }
            }
        }
        if (m_position > treeEnd) {
            updateStatus(makeArchiveError(m_file, std::format("its tree exceeds its stated size {}", treeSize)));
        }
    }

    void parseVpkEntry(std::string path, std::uint64_t treeEnd) {
        ArchiveEntry entry{.path = std::move(path), .crc = readValue<std::uint32_t>()};
        entry.preloadSize = readValue<std::uint16_t>();
        const auto partIndex = readValue<std::uint16_t>();
        entry.offset = readValue<std::uint32_t>();
        entry.size = std::uint64_t{readValue<std::uint32_t>()} + entry.preloadSize;
        if (readValue<std::uint16_t>() != vpk::entryTerminator) {
            updateStatus(makeArchiveError(m_file, std::format("the entry '{}' has no terminator", entry.path)));
        }
        if (partIndex == vpk::embeddedPartIndex) {
            entry.offset += treeEnd;
        } else {
            entry.partIndex = partIndex;
        }
        entry.preloadOffset = m_position;
        std::string preload(entry.preloadSize, '\0');
        readBytes(preload.data(), entry.preloadSize);
        addEntry(std::move(entry));
    }

    void parseGma() {
        constexpr std::uint64_t maxEntrySize = 1ULL << 40;  // Keeps the sum of all sizes from overflowing.
        m_index.format = ArchiveFormat::Gma;
        const auto version = readValue<std::uint8_t>();
        if (version > 3) {
            updateStatus(makeArchiveError(m_file, std::format("its GMA version is {}, above 3", version)));
        }
        readValue<std::uint64_t>();  // The Steam ID.
        readValue<std::uint64_t>();  // The timestamp.
        for (std::string requiredContent; version > 1 && readPathPart(requiredContent);) {
        }
        m_index.title = readString(limits::archiveTextBytes);
        readString(limits::archiveTextBytes);  // The description.
        readString(limits::archiveTextBytes);  // The author.
        readValue<std::int32_t>();             // The add-on's version.
        while (readValue<std::uint32_t>() != 0) {
            ArchiveEntry entry{.path = readString(limits::archivePathBytes),
                               .size = readValue<std::uint64_t>(),
                               .crc = readValue<std::uint32_t>()};
            if (entry.size > maxEntrySize) {
                updateStatus(makeArchiveError(m_file, std::format("the entry '{}' has an invalid size", entry.path)));
            }
            addEntry(std::move(entry));
        }
        std::uint64_t offset = m_position;
        for (ArchiveEntry& entry : m_index.entries) {
            entry.offset = std::exchange(offset, offset + entry.size);
        }
    }

    std::streambuf& m_stream;
    const fs::path& m_file;
    std::uint64_t m_position = 0;
    std::uint64_t m_pathBytes = 0;
    Status m_status;
    ArchiveIndex m_index;
};

}  // namespace

Result<ArchiveIndex> parseArchiveIndex(std::streambuf& stream, const fs::path& file) {
    return ArchiveIndexParser(stream, file).parseIndex();
}

bool isSafeEntryPath(std::string_view path) {
    std::string text(path);
    std::ranges::replace(text, '\\', '/');
    // A colon selects a drive or a data stream on Windows, which also ignores trailing dots and spaces in a name.
    const auto isName = [](std::string_view part) { return part.find_first_not_of(". ") != std::string_view::npos; };
    const std::vector<std::string_view> parts = split(text, '/');
    return !text.contains(':') && !text.starts_with('/') && !parts.empty() && isName(parts.back()) &&
           std::ranges::all_of(parts,
                               [&](std::string_view part) { return part.empty() || part == "." || isName(part); });
}

}  // namespace rigtailor::inline base
