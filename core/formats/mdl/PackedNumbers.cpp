#include "core/formats/mdl/PackedNumbers.h"

#include "core/formats/studio/StudioSkeleton.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::mdl {
namespace {

Matrix3d unpackRotation(const Vector3d& xyz, bool hasNegativeW) {
    const double w = std::sqrt(std::max(0.0, 1 - xyz.squaredNorm()));
    return Eigen::Quaterniond(hasNegativeW ? -w : w, xyz.x(), xyz.y(), xyz.z()).normalized().toRotationMatrix();
}

/// Decodes the half float `bits`. Source has no infinity: the maximum exponent decodes to 65504.
double decodeHalfFloat(std::uint16_t bits) {
    const int exponent = bits >> 10 & 0x1F;
    const int fraction = bits & 0x3FF;
    const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return (bits >> 15 != 0 ? -1 : 1) * std::min(magnitude, 65504.0);
}

}  // namespace

Matrix3d readQuaternion48(RecordReader& data, FileOffset offset) {
    const auto [x, y, last] = data.readValue<std::array<std::uint16_t, 3>>(offset);
    return unpackRotation({x / 32768.0 - 1, y / 32768.0 - 1, (last & 0x7FFF) / 16384.0 - 1}, last >> 15 != 0);
}

Matrix3d readQuaternion48S(RecordReader& data, FileOffset offset) {
    const auto words = data.readValue<std::array<std::uint16_t, 3>>(offset);
    const int first = 2 * (words[0] >> 15) + (words[1] >> 15);
    Eigen::Vector4d components = Eigen::Vector4d::Zero();
    for (int index = 0; index < 3; ++index) {
        components[(first + index) % 4] = ((words[index] & 0x7FFF) - 16384) / 23168.0;
    }
    const double largest = std::sqrt(std::max(0.0, 1 - components.squaredNorm()));
    components[(first + 3) % 4] = words[2] >> 15 != 0 ? -largest : largest;
    return Eigen::Quaterniond(components).normalized().toRotationMatrix();
}

Matrix3d readQuaternion64(RecordReader& data, FileOffset offset) {
    const auto bits = data.readValue<std::uint64_t>(offset);
    const auto unpackComponent = [&](int shift) {
        return (static_cast<double>(bits >> shift & 0x1FFFFF) - 1048576) / 1048576.5;
    };
    return unpackRotation({unpackComponent(0), unpackComponent(21), unpackComponent(42)}, bits >> 63 != 0);
}

Vector3d readHalfVector(RecordReader& data, FileOffset offset) {
    const auto [x, y, z] = data.readValue<std::array<std::uint16_t, 3>>(offset);
    return {decodeHalfFloat(x), decodeHalfFloat(y), decodeHalfFloat(z)};
}

Eigen::Quaterniond readUnitQuaternion(RecordReader& data, FileOffset offset) {
    const Eigen::Vector3d axis = data.readVector(offset);
    return Eigen::Quaterniond(data.readFloat(offset + 12), axis.x(), axis.y(), axis.z()).normalized();
}

}  // namespace rigtailor::mdl
