#pragma once

#include "core/base/Limits.h"
#include "core/formats/mmd/MmdFile.h"

#include <bit>

namespace rigtailor::mmd {

inline constexpr float metersPerMmdUnit = 0.08F;

Diagnostic makeMalformedMmdError(const fs::path& path, std::string_view cause);

/// Reads a PMX, PMD or VMD file sequentially, and converts to meters and right-handed axes. After an error, every read
/// returns zero or an empty value, and `getStatus` reports the first error.
class MmdCursor {
public:
    MmdCursor(std::string_view bytes, fs::path path) : m_rest(bytes), m_path(std::move(path)) {}

    bool isAtEnd() const { return m_rest.empty(); }
    const Status& getStatus() const { return m_status; }
    void setError(std::string_view cause);

    std::string_view take(size_t byteCount);

    template <class T>
    T read() {
        static_assert(std::endian::native == std::endian::little);
        T value{};
        take(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
        return value;
    }

    template <int Size>
    Eigen::Matrix<float, Size, 1> readFloats() {
        return Eigen::Matrix<float, Size, 1>(read<std::array<float, Size>>().data());
    }

    /// Reads the length of a list whose records have at least `minRecordBytes` each. `recordName` is a plural noun for
    /// error messages, and must be a literal.
    template <class Count = std::uint32_t>
    size_t readCount(std::string_view recordName, size_t minRecordBytes, const Limit& limit = limits::fileBytes) {
        m_recordName = recordName;
        return checkCount(read<Count>(), minRecordBytes, limit);
    }

    /// Returns `count`, or 0 and an error if that many records exceed `limit` or the remaining bytes.
    size_t checkCount(size_t count, size_t minRecordBytes, const Limit& limit = limits::fileBytes);

    /// Reads a NUL-terminated string from a field of `byteCount` bytes, without decoding it.
    std::string_view readPaddedString(size_t byteCount);

    Vector3f readDirection() { return readFloats<3>().cwiseProduct(Vector3f(1, 1, -1)); }
    Vector3f readPosition() { return metersPerMmdUnit * readDirection(); }
    AlignedBox3f readAngleLimits();

    /// These three functions read the fields that have the same layout in PMX and PMD.
    MmdVertex readVertexSurface();
    MmdRigidBody readRigidBody(BoneIndex bone);
    MmdJoint readJoint(std::array<int, 2> bodies);

private:
    std::string_view m_rest;
    fs::path m_path;
    std::string_view m_recordName = "header";
    Status m_status;
};

}  // namespace rigtailor::mmd
