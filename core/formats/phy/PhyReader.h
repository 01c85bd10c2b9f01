#pragma once

#include "core/base/Limits.h"
#include "core/math/Transform.h"

#include <cstdint>
#include <string>
#include <vector>

namespace rigtailor::phy {

inline constexpr Limit solidLimit{"solids in a collision model", 4'096};

/// A convex piece, in Source units and axes, with counterclockwise front faces.
struct PhyHull {
    std::vector<Vector3f> positions;
    std::vector<std::uint32_t> indices;
};

/// A rigid body. In a ragdoll, `name` is a bone's name and `hulls` are in that bone's space.
struct PhySolid {
    std::string name;
    std::string surfaceProperty;
    double mass = 0;  ///< Kilograms.
    std::vector<PhyHull> hulls;
};

/// A ragdoll constraint. The limits are rotations about the X, Y and Z axes of the child's bone, from the bind pose.
struct PhyJoint {
    size_t parentSolid = 0;
    size_t childSolid = 0;
    Vector3d minDegrees = Vector3d::Zero();
    Vector3d maxDegrees = Vector3d::Zero();
    Vector3d friction = Vector3d::Zero();
};

struct PhyFile {
    std::int32_t checksum = 0;  ///< Equals that of the MDL from the same compile.
    std::vector<PhySolid> solids;
    std::vector<PhyJoint> joints;
};

/// Parses a compiled collision model. `file` is the location of errors.
Result<PhyFile> parsePhy(std::string_view bytes, const fs::path& file);

}  // namespace rigtailor::phy
