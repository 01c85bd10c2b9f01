#include "core/formats/fbx_writer/RecordEncoder.h"

#include "core/base/Limits.h"
#include "core/base/Parallel.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

namespace rigtailor::fbx::writer {
namespace {

using namespace std::string_view_literals;

constexpr size_t nullRecordSize = 13;
constexpr size_t minCompressedArrayBytes = 1024;
constexpr size_t maxPendingBytes = size_t{32} << 20;
constexpr size_t maxCompressionTasks = 16;

constexpr auto fileMagic = "Kaydara FBX Binary  \0\x1a\0"sv;
constexpr auto creationTime = "1970-01-01 10:00:00:000"sv;
constexpr auto fileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto footerId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
constexpr auto footerMagic = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

/// Returns the zlib stream of `bytes`, preceded by its 32-bit size. `buffer` is reused between calls.
std::string compressArray(libdeflate_compressor* compressor, std::string_view bytes, std::string& buffer) {
    const size_t capacity = libdeflate_zlib_compress_bound(compressor, bytes.size());
    std::uint32_t size = 0;
    buffer.resize(std::max(buffer.size(), sizeof(size) + capacity));
    size = static_cast<std::uint32_t>(
        libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), buffer.data() + sizeof(size), capacity));
    std::memcpy(buffer.data(), &size, sizeof(size));
    return buffer.substr(0, sizeof(size) + size);
}

}  // namespace

void RecordEncoder::writeHeader(std::string_view name) {
    const size_t headerOffset = m_buffer.size();
    m_buffer.append(nullRecordSize - 1, '\0');
    m_buffer += static_cast<char>(name.size());
    m_buffer += name;
    m_records.push_back({.valuesBegin = getPosition(), .headerOffset = headerOffset});
}

void RecordEncoder::endRecord() {
    m_buffer.append(nullRecordSize, '\0');
    m_records[m_openRecords.back()].end = getPosition();
    m_openRecords.pop_back();
}

void RecordEncoder::writeTypeCode(char typeCode) {
    m_buffer += typeCode;
    ++m_records.back().valueCount;
}

void RecordEncoder::writeString(std::string_view text) {
    writeTypeCode('S');
    appendNumber(static_cast<std::uint32_t>(text.size()));
    m_buffer += text;
}

void RecordEncoder::writeRawData(const SharedBytes& bytes) {
    writeTypeCode('R');
    appendNumber(static_cast<std::uint32_t>(bytes.size()));
    m_chunks.push_back({m_buffer.size(), bytes});
}

void RecordEncoder::writeArray(char typeCode, size_t elementCount, std::string_view bytes) {
    const bool isCompressed = bytes.size() >= minCompressedArrayBytes;
    writeTypeCode(typeCode);
    appendNumber(static_cast<std::uint32_t>(elementCount));
    appendNumber(static_cast<std::uint32_t>(isCompressed));
    if (!isCompressed) {
        appendNumber(static_cast<std::uint32_t>(bytes.size()));
        m_buffer += bytes;
        return;
    }
    m_chunks.push_back({m_buffer.size(), SharedBytes(std::string(bytes)), true});
    m_pendingByteCount += bytes.size();
    if (m_pendingByteCount > maxPendingBytes) {
        compressPendingArrays();
    }
}

void RecordEncoder::compressPendingArrays() {
    std::vector<Chunk*> pending;
    for (Chunk& chunk : m_chunks) {
        if (std::exchange(chunk.needsCompression, false)) {
            pending.push_back(&chunk);
        }
    }
    const size_t taskCount = std::min(pending.size(), maxCompressionTasks);
    const Status status = runInParallel(taskCount, [&](size_t task) -> Status {
        const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
            libdeflate_alloc_compressor(1), &libdeflate_free_compressor);
        if (!compressor) {
            return Diagnostic();
        }
        std::string buffer;
        for (size_t index = task; index < pending.size(); index += taskCount) {
            pending[index]->bytes = SharedBytes(compressArray(compressor.get(), pending[index]->bytes.view(), buffer));
        }
        return {};
    });
    if (!status) {
        throw std::bad_alloc();
    }
    m_pendingByteCount = 0;
}

void RecordEncoder::appendRecords(RecordEncoder other) {
    const Position start = getPosition();
    for (RecordExtent& record : other.m_records) {
        for (Position* position : {&record.valuesBegin, &record.valuesEnd, &record.end}) {
            position->offset += start.offset;
            position->chunkCount += start.chunkCount;
        }
        record.headerOffset += start.offset;
    }
    for (Chunk& chunk : other.m_chunks) {
        chunk.offset += start.offset;
    }
    m_buffer += other.m_buffer;
    m_records.append_range(other.m_records);
    m_chunks.append_range(other.m_chunks);
    m_pendingByteCount += other.m_pendingByteCount;
}

Result<PlannedFile> RecordEncoder::finishFile(const fs::path& path) && {
    compressPendingArrays();
    // Entry N is the size of the file header and the first N chunks.
    std::vector<size_t> insertedSizes{fileMagic.size() + sizeof(fileVersion)};
    for (const Chunk& chunk : m_chunks) {
        insertedSizes.push_back(insertedSizes.back() + chunk.bytes.size());
    }
    const auto getFileOffset = [&](const Position& position) {
        return position.offset + insertedSizes[position.chunkCount];
    };
    m_buffer.append(nullRecordSize, '\0').append(footerId).append(4, '\0');
    m_buffer.append(16 - getFileOffset(getPosition()) % 16, '\0');
    appendNumber(fileVersion);
    m_buffer.append(120, '\0').append(footerMagic);
    // The limit also keeps offsets within their 32-bit fields.
    RT_CHECK(checkLimit(limits::fileBytes, getFileOffset(getPosition()), {path}));
    for (const RecordExtent& record : m_records) {
        const std::array<std::uint32_t, 3> header{
            static_cast<std::uint32_t>(getFileOffset(record.end)), record.valueCount,
            static_cast<std::uint32_t>(getFileOffset(record.valuesEnd) - getFileOffset(record.valuesBegin))};
        std::memcpy(m_buffer.data() + record.headerOffset, header.data(), sizeof(header));
    }

    PlannedFile file{path, std::string(fileMagic)};
    file.bytes.append(reinterpret_cast<const char*>(&fileVersion), sizeof(fileVersion));
    const SharedBytes buffer(std::move(m_buffer));
    size_t offset = 0;
    for (Chunk& chunk : m_chunks) {
        file.appendedChunks.push_back(buffer.slice(buffer.view().substr(offset, chunk.offset - offset)));
        file.appendedChunks.push_back(std::move(chunk.bytes));
        offset = chunk.offset;
    }
    file.appendedChunks.push_back(buffer.slice(buffer.view().substr(offset)));
    return file;
}

void writeFileIdentity(RecordEncoder& encoder) {
    encoder.writeRecord("FileId", SharedBytes(std::string(fileId)));
    encoder.writeRecord("CreationTime", creationTime);
}

}  // namespace rigtailor::fbx::writer
