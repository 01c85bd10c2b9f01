#pragma once

#include "core/base/Result.h"
#include "core/formats/studio/ByteReader.h"

#include <Eigen/Geometry>

namespace rigtailor::mdl {

/// A byte offset from the start of a file.
using FileOffset = std::int64_t;

/// Reads the tables of an MDL, VVD, VTX or ANI file, whose offsets are relative to the containing record. As with
/// `ByteReader`, a failed read returns zero or an empty value, and `getStatus` reports the first error.
class RecordReader : public studio::ByteReader {
public:
    RecordReader(std::string_view bytes, fs::path file);

    const fs::path& file() const { return m_file; }

    int readInt(FileOffset offset) { return readValue<std::int32_t>(offset); }
    double readFloat(FileOffset offset);
    Eigen::Vector3d readVector(FileOffset offset);
    /// Reads a row-major 3x4 matrix.
    Eigen::Affine3d readMatrix(FileOffset offset);

    /// Converts the relative offset stored at `field` of `record` to a file offset.
    FileOffset resolveOffset(FileOffset record, int field) { return record + readInt(record + field); }
    /// Reads the string that the offset at `field` points to; empty if the offset is 0.
    std::string readName(FileOffset record, int field);
    /// Reads a NUL-padded string of at most `length` bytes.
    std::string readPaddedName(FileOffset offset, int length);

    /// Returns the offset of each record. Valid tables do not overlap, so a total table size above the file size is an
    /// error; this keeps parsing time linear in the file size.
    std::vector<FileOffset> readTable(FileOffset start, std::int64_t count, int recordBytes);
    /// Reads the table whose count is at `countField` of `record` and whose offset is at `offsetField`.
    std::vector<FileOffset> readTable(FileOffset record, int countField, int offsetField, int recordBytes);

    /// Returns `index` if it is in [0, `count`); otherwise records an error and returns 0.
    int checkIndex(std::int64_t index, size_t count, std::string_view description);

    void setError(std::string cause);
    Status getStatus() const;

private:
    fs::path m_file;
    std::int64_t m_tableBytes = 0;
    std::string m_error;
};

}  // namespace rigtailor::mdl
