#pragma once

#include "core/base/ReadContext.h"
#include "core/math/Transform.h"

#include <map>
#include <vector>

namespace rigtailor::studio {

struct VtaVertex {
    size_t point = 0;  ///< Vertex index in the first frame.
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();
};

/// Keyed by frame number from 0. Frame 0 is the rest shape; later frames contain absolute values for some vertices.
using VtaFrames = std::map<std::int64_t, std::vector<VtaVertex>>;

/// Reads the VTA file at `path`. A successful result contains frame 0.
Result<VtaFrames> readVta(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::studio
