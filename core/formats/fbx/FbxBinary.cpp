#include "core/formats/fbx/FbxBinary.h"

#include "core/base/Limits.h"
#include "core/formats/fbx/FbxArrays.h"

namespace rigtailor::fbx {
namespace {

constexpr std::string_view fbxSignature{"Kaydara FBX Binary  \0\x1A", 22};
constexpr std::uint32_t firstWideVersion = 7500;  ///< The first version with 64-bit offsets.

/// Returns the array element limit for `fileBytes`. Zeros compress about 1000:1; typical data compresses far less.
Limit computeArrayElementLimit(size_t fileBytes) {
    return {"decoded values for a file of this size", std::min<size_t>(16'000'000 + 32 * fileBytes, 250'000'000)};
}

class BinaryFbxParser {
public:
    BinaryFbxParser(std::string_view bytes, const SourceLocation& location, const JobControl& job)
        : m_bytes(bytes), m_location(location), m_job(job) {}

    Result<FbxTree> parse() && {
        take(fbxSignature.size());
        m_isBigEndian = read<std::uint8_t>() != 0;
        m_isWide = read<std::uint32_t>() >= firstWideVersion;
        RT_CHECK(readChildren(m_tree.root, std::string_view::npos, 0));
        RT_CHECK(checkLimit(computeArrayElementLimit(m_bytes.size()), m_arrayElementCount, m_location));
        return std::move(m_tree);
    }

private:
    /// Returns an empty view and sets `m_isTruncated` if fewer than `count` bytes remain.
    std::string_view take(std::uint64_t count) {
        if (m_isTruncated || count > m_bytes.size() - m_offset) {
            m_isTruncated = true;
            return {};
        }
        return {m_bytes.data() + std::exchange(m_offset, m_offset + count), count};
    }

    template <class T>
    T read() {
        const std::span<const char> bytes = take(sizeof(T));
        return bytes.empty() ? T{} : loadNumber<T>(bytes.data(), m_isBigEndian);
    }

    std::uint64_t readSize() { return m_isWide ? read<std::uint64_t>() : read<std::uint32_t>(); }

    Diagnostic makeParseError(std::string_view cause) const {
        return m_isTruncated ? makeTruncatedFbxError(m_location)
                             : makeMalformedFbxError(m_location, std::format("{} at byte {}", cause, m_offset));
    }

    /// Reads records up to offset `end`, or at the top level up to the terminating null record.
    Status readChildren(FbxRecord& parent, size_t end, int depth) {
        RT_CHECK(checkLimit(limits::fbxNesting, depth, m_location));
        const size_t firstChild = m_recordStack.size();
        while (m_offset < end) {
            if (depth == 0 || m_recordStack.size() % 1024 == 0) {
                RT_CHECK(m_job.reportProgress(1.0 * m_offset / m_bytes.size(), "Reading the file"));
            }
            std::uint64_t recordEnd = readSize();
            const std::uint64_t valueCount = readSize();
            const std::uint64_t byteCount = readSize();
            FbxRecord record{take(read<std::uint8_t>())};
            if (m_isTruncated || recordEnd > m_bytes.size()) {
                return makeTruncatedFbxError(m_location);
            }
            if (recordEnd == 0 && !record.exists()) {
                break;
            }
            // A record without children may omit its end offset.
            if (recordEnd == 0) {
                recordEnd = m_offset + std::min<std::uint64_t>(byteCount, m_bytes.size() - m_offset);
            }
            if (recordEnd < m_offset || recordEnd > end || byteCount > recordEnd - m_offset || valueCount > byteCount) {
                return makeParseError("a record has an impossible size");
            }
            RT_CHECK(readValues(record, valueCount, m_offset + byteCount));
            if (m_offset < recordEnd) {
                RT_CHECK(readChildren(record, recordEnd, depth + 1));
            }
            m_recordStack.push_back(record);
        }
        parent.children = m_tree.storeItems<FbxRecord>(std::span(m_recordStack).subspan(firstChild));
        m_recordStack.resize(firstChild);
        return depth == 0 ? Status() : checkRecordEnd(end);
    }

    Status checkRecordEnd(size_t end) const {
        return m_offset == end && !m_isTruncated ? Status() : makeParseError("a record has the wrong length");
    }

    Status readValues(FbxRecord& record, size_t count, size_t end) {
        for (m_values.clear(); m_values.size() < count && m_offset < end;) {
            const char type = read<char>();
            if (getElementSize(type) != 0) {
                RT_CHECK(readArray(type));
            } else if (const std::optional<FbxValue> value = readScalar(type)) {
                m_values.push_back(*value);
            } else {
                return makeParseError("a value has an unknown type");
            }
        }
        record.values = m_tree.storeItems<FbxValue>(m_values);
        return checkRecordEnd(end);
    }

    std::optional<FbxValue> readScalar(char type) {
        switch (type) {
        case 'B':
        case 'C':
        case 'Z':
            return FbxValue(std::int64_t{read<std::uint8_t>()});
        case 'Y':
            return FbxValue(std::int64_t{read<std::int16_t>()});
        case 'I':
            return FbxValue(std::int64_t{read<std::int32_t>()});
        case 'L':
            return FbxValue(read<std::int64_t>());
        case 'F':
            return FbxValue(double{read<float>()});
        case 'D':
            return FbxValue(read<double>());
        case 'S':
        case 'R':
            return FbxValue(take(read<std::uint32_t>()));
        default:
            return std::nullopt;
        }
    }

    Status readArray(char elementType) {
        constexpr std::uint64_t maxCompressionRatio = 1032;
        const auto count = read<std::uint32_t>();
        const bool isCompressed = read<std::uint32_t>() != 0;
        const std::string_view stored = take(read<std::uint32_t>());
        const std::uint64_t size = std::uint64_t{count} * getElementSize(elementType);
        if (isCompressed ? size > stored.size() * maxCompressionRatio : size != stored.size()) {
            return makeParseError("an array has an impossible size");
        }
        m_arrayElementCount += count;
        const auto encoding = isCompressed ? FbxArray::Encoding::Deflate : FbxArray::Encoding::Raw;
        m_values.push_back(m_tree.storeArray({stored, count, encoding, elementType, m_isBigEndian}));
        return {};
    }

    std::string_view m_bytes;
    const SourceLocation& m_location;
    const JobControl& m_job;
    FbxTree m_tree;
    std::vector<FbxRecord> m_recordStack;  ///< The completed children of each open record.
    std::vector<FbxValue> m_values;
    size_t m_offset = 0;
    std::uint64_t m_arrayElementCount = 0;
    bool m_isBigEndian = false;
    bool m_isWide = false;
    bool m_isTruncated = false;
};

}  // namespace

bool isBinaryFbx(std::string_view bytes) {
    return bytes.starts_with(fbxSignature.substr(0, 18));
}

Result<FbxTree> parseBinaryFbx(std::string_view bytes, const SourceLocation& location, const JobControl& job) {
    return BinaryFbxParser(bytes, location, job).parse();
}

}  // namespace rigtailor::fbx
