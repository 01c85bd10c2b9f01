#include "core/formats/mmd/MmdCursor.h"

namespace rigtailor::mmd {

Diagnostic makeMalformedMmdError(const fs::path& path, std::string_view cause) {
    return makeError("mmd.malformed", {path}, "The file is malformed: {}. Download or save it again.", cause);
}

void MmdCursor::setError(std::string_view cause) {
    if (m_status) {
        m_status = std::unexpected(makeMalformedMmdError(m_path, cause));
    }
    m_rest = {};
}

std::string_view MmdCursor::take(size_t byteCount) {
    if (byteCount > m_rest.size()) {
        if (m_status) {
            setError(std::format("it ends inside its {}", m_recordName));
        }
        return {};
    }
    const std::string_view bytes = m_rest.substr(0, byteCount);
    m_rest.remove_prefix(byteCount);
    return bytes;
}

size_t MmdCursor::checkCount(size_t count, size_t minRecordBytes, const Limit& limit) {
    if (count > m_rest.size() / minRecordBytes) {
        setError(std::format("a list of {} records in its {} exceeds the remaining {} bytes", count, m_recordName,
                             m_rest.size()));
    } else if (m_status && count > limit.maximum) {
        m_status = checkLimit(limit, count, {m_path});
        m_rest = {};
    }
    return m_status ? count : 0;
}

std::string_view MmdCursor::readPaddedString(size_t byteCount) {
    const std::string_view field = take(byteCount);
    return field.substr(0, field.find('\0'));
}

AlignedBox3f MmdCursor::readAngleLimits() {
    // Negating Z reverses the rotations about X and Y.
    const Vector3f lower = readFloats<3>();
    const Vector3f upper = readFloats<3>();
    return {Vector3f(-upper.x(), -upper.y(), lower.z()), Vector3f(-lower.x(), -lower.y(), upper.z())};
}

MmdVertex MmdCursor::readVertexSurface() {
    MmdVertex vertex{readPosition(), readDirection(), readFloats<2>()};
    if (!vertex.uv.allFinite()) {
        vertex.uv.setZero();
    }
    return vertex;
}

MmdRigidBody MmdCursor::readRigidBody(BoneIndex bone) {
    MmdRigidBody body{.bone = bone,
                      .collisionGroup = read<std::uint8_t>() % 16,
                      .collisionMask = read<std::uint16_t>(),
                      .shape = read<MmdShape>(),
                      .size = metersPerMmdUnit * readFloats<3>().cwiseAbs(),
                      .position = readPosition()};
    const Vector3f angles = readFloats<3>();
    body.rotation = Eigen::AngleAxisf(-angles.y(), Vector3f::UnitY()) *
                    Eigen::AngleAxisf(-angles.x(), Vector3f::UnitX()) *
                    Eigen::AngleAxisf(angles.z(), Vector3f::UnitZ());
    take(4);  // Mass.
    body.damping = readFloats<2>().mean();
    take(8);  // Restitution and friction.
    body.isDynamic = read<std::uint8_t>() != 0;
    return body;
}

MmdJoint MmdCursor::readJoint(std::array<int, 2> bodies) {
    take(48);  // Position, rotation and translation limits.
    MmdJoint joint{bodies, readAngleLimits()};
    take(12);  // Linear stiffness.
    joint.angularStiffness = readFloats<3>();
    return joint;
}

}  // namespace rigtailor::mmd
