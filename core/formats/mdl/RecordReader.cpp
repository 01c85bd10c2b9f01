#include "core/formats/mdl/RecordReader.h"

#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::mdl {

RecordReader::RecordReader(std::string_view bytes, fs::path file)
    : studio::ByteReader(bytes), m_file(std::move(file)) {}

double RecordReader::readFloat(FileOffset offset) {
    const double value = readValue<float>(offset);
    if (!studio::isInSafeRange(value)) {
        setError(std::format("The number at byte {} is not finite or is out of range", offset));
        return 0;
    }
    return value;
}

Eigen::Vector3d RecordReader::readVector(FileOffset offset) {
    return {readFloat(offset), readFloat(offset + 4), readFloat(offset + 8)};
}

Eigen::Affine3d RecordReader::readMatrix(FileOffset offset) {
    Eigen::Affine3d value = Eigen::Affine3d::Identity();
    for (int cell = 0; cell < 12; ++cell) {
        value(cell / 4, cell % 4) = readFloat(offset + 4 * cell);
    }
    return value;
}

std::string RecordReader::readName(FileOffset record, int field) {
    const FileOffset start = resolveOffset(record, field);
    return std::string(start == record ? "" : readString(start, limits::studioNameBytes.maximum));
}

std::string RecordReader::readPaddedName(FileOffset offset, int length) {
    std::string text;
    while (std::ssize(text) < length && readValue<char>(offset + std::ssize(text)) != '\0') {
        text += readValue<char>(offset + std::ssize(text));
    }
    return text;
}

std::vector<FileOffset> RecordReader::readTable(FileOffset start, std::int64_t count, int recordBytes) {
    if (!checkRange(start, count, recordBytes)) {
        return {};
    }
    m_tableBytes += count * recordBytes;
    if (m_tableBytes > size()) {
        setError("Tables overlap");
        return {};
    }
    std::vector<FileOffset> records(count);
    for (std::int64_t index = 0; index < count; ++index) {
        records[index] = start + index * recordBytes;
    }
    return records;
}

std::vector<FileOffset> RecordReader::readTable(FileOffset record, int countField, int offsetField, int recordBytes) {
    return readTable(resolveOffset(record, offsetField), readInt(record + countField), recordBytes);
}

int RecordReader::checkIndex(std::int64_t index, size_t count, std::string_view description) {
    if (index >= 0 && static_cast<size_t>(index) < count) {
        return static_cast<int>(index);
    }
    setError(std::format("{} has index {}, but the count is {}", description, index, count));
    return 0;
}

void RecordReader::setError(std::string cause) {
    if (m_error.empty() && !hasFailed()) {
        m_error = std::move(cause);
    }
}

Status RecordReader::getStatus() const {
    if (m_error.empty() && !hasFailed()) {
        return {};
    }
    return makeError("mdl.damaged", {m_file},
                     "{}. The file is truncated or malformed: copy it again, or compile it again.",
                     m_error.empty() ? "The data runs past the end of the file" : m_error);
}

}  // namespace rigtailor::mdl
