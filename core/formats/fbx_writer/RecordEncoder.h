#pragma once

#include "core/base/FilePlan.h"
#include "core/math/Transform.h"

#include <bit>
#include <concepts>
#include <cstdint>

namespace rigtailor::fbx::writer {

static_assert(std::endian::native == std::endian::little, "Values are copied in native byte order.");

inline constexpr int fileVersion = 7400;

/// Encodes a sequence of binary FBX records without building a tree. Large arrays are compressed in parallel batches,
/// and raw data is referenced without a copy, so record sizes are filled in by `finishFile`.
class RecordEncoder {
public:
    /// Writes a record without children. A `Vector3d` is three values, a `std::vector` is an array, and `SharedBytes`
    /// is raw data.
    template <class... Values>
    void writeRecord(std::string_view name, const Values&... values) {
        writeHeader(name);
        (writeValue(values), ...);
        m_records.back().valuesEnd = m_records.back().end = getPosition();
    }

    /// Starts a record whose children follow, until the matching `endRecord`.
    template <class... Values>
    void beginRecord(std::string_view name, const Values&... values) {
        m_openRecords.push_back(m_records.size());
        writeRecord(name, values...);
    }

    void endRecord();

    /// Appends the records of `other`, which must have no open record.
    void appendRecords(RecordEncoder other);

    /// Returns the complete file: header, records and footer.
    Result<PlannedFile> finishFile(const fs::path& path) &&;

private:
    struct Position {
        size_t offset = 0;      ///< Into `m_buffer`.
        size_t chunkCount = 0;  ///< The number of chunks before this position.
    };
    struct RecordExtent {
        Position valuesBegin;
        Position valuesEnd;
        Position end;
        size_t headerOffset = 0;
        std::uint32_t valueCount = 0;
    };
    /// Data that is inserted at `offset` of `m_buffer`.
    struct Chunk {
        size_t offset = 0;
        SharedBytes bytes;
        bool needsCompression = false;
    };

    template <class Number>
    void appendNumber(Number value) {
        m_buffer.append(reinterpret_cast<const char*>(&value), sizeof(value));
    }

    template <class Value>
    void writeValue(const Value& value) {
        if constexpr (std::same_as<Value, Vector3d>) {
            writeValue(value.x());
            writeValue(value.y());
            writeValue(value.z());
        } else if constexpr (std::same_as<Value, SharedBytes>) {
            writeRawData(value);
        } else if constexpr (std::convertible_to<const Value&, std::string_view>) {
            writeString(value);
        } else if constexpr (std::same_as<Value, bool>) {
            writeTypeCode('C');
            m_buffer += value ? 'T' : 'F';
        } else if constexpr (std::floating_point<Value>) {
            writeTypeCode('D');
            appendNumber(static_cast<double>(value));
        } else if constexpr (std::integral<Value>) {
            static_assert(std::same_as<Value, int> || std::same_as<Value, std::int64_t>);
            writeTypeCode(sizeof(Value) == 4 ? 'I' : 'L');
            appendNumber(value);
        } else {
            using Element = Value::value_type;
            static_assert(sizeof(Element) == 4 || sizeof(Element) == 8);
            constexpr std::string_view typeCodes = std::floating_point<Element> ? "fd" : "il";
            writeArray(typeCodes[sizeof(Element) / 8], value.size(),
                       {reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Element)});
        }
    }

    Position getPosition() const { return {m_buffer.size(), m_chunks.size()}; }
    void writeHeader(std::string_view name);
    void writeTypeCode(char typeCode);
    void writeString(std::string_view text);
    void writeRawData(const SharedBytes& bytes);
    void writeArray(char typeCode, size_t elementCount, std::string_view bytes);
    void compressPendingArrays();

    std::string m_buffer;
    std::vector<RecordExtent> m_records;
    std::vector<size_t> m_openRecords;
    std::vector<Chunk> m_chunks;
    size_t m_pendingByteCount = 0;
};

/// Writes the records FileId and CreationTime. The Autodesk SDK rejects a file unless they match its footer.
void writeFileIdentity(RecordEncoder& encoder);

}  // namespace rigtailor::fbx::writer
