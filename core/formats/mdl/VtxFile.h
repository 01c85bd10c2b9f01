#pragma once

#include "core/formats/mdl/RecordReader.h"

#include <map>

namespace rigtailor::mdl {

/// A mesh's clockwise triangles, as mesh-relative vertex indices.
using VtxMesh = std::vector<std::uint16_t>;
using VtxModel = std::vector<VtxMesh>;
using VtxBodyPart = std::vector<VtxModel>;

struct VtxLod {
    std::vector<VtxBodyPart> parts;                   ///< Nested by body part, model and mesh as in the MDL.
    std::vector<double> switchDistances;              ///< Of every LOD in the file, except the shadow LOD.
    std::map<int, std::string> materialReplacements;  ///< New names by material index.
};

/// Reads `lod`, or the last LOD if there are fewer.
Result<VtxLod> parseVtx(const RecordReader& vtx, size_t lod);

}  // namespace rigtailor::mdl
