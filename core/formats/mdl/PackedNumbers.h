#pragma once

#include "core/formats/mdl/RecordReader.h"

namespace rigtailor::mdl {

/// Layout: x, y and z in 16, 16 and 15 bits, and the sign of w.
Eigen::Matrix3d readQuaternion48(RecordReader& data, FileOffset offset);

/// Layout: the three smallest components in 15 bits each, the index of the first, and the sign of the largest.
Eigen::Matrix3d readQuaternion48S(RecordReader& data, FileOffset offset);

/// Layout: x, y and z in 21 bits each, and the sign of w.
Eigen::Matrix3d readQuaternion64(RecordReader& data, FileOffset offset);

/// Reads four floats in the order x, y, z, w, and normalizes them.
Eigen::Quaterniond readUnitQuaternion(RecordReader& data, FileOffset offset);

Eigen::Vector3d readHalfVector(RecordReader& data, FileOffset offset);

}  // namespace rigtailor::mdl
