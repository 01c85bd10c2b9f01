#pragma once

#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

struct FbxPolygons {
    std::vector<std::uint32_t> pointOfCorner;
    std::vector<std::uint32_t> firstCorners{0};  ///< One per polygon, followed by the corner count.

    size_t count() const { return firstCorners.size() - 1; }
    size_t getCornerCount(size_t polygon) const { return firstCorners[polygon + 1] - firstCorners[polygon]; }
};

enum class FbxLayerKind { Normal, Uv, Color, Tangent, Binormal };

/// One vertex attribute of a geometry.
struct FbxLayer {
    FbxLayerKind kind = FbxLayerKind::Normal;
    const FbxRecord* record = nullptr;
    const FbxRecord* valueRecord = nullptr;
    const FbxRecord* indexRecord = nullptr;  ///< Null if the values are not indexed.
    size_t componentCount = 0;
    bool isRequired = false;  ///< Whether the file is malformed if the layer does not match the polygons.
    std::vector<float> values;
    std::vector<std::int32_t> entryOfCorner;  ///< Empty if each corner has its own entry.

    /// Decodes the arrays. Values that are not finite become 0.
    Status decode(const FbxDocument& document);

    /// Resolves the mapping mode after `decode`. Returns false if an entry is missing.
    bool mapToCorners(const FbxPolygons& polygons);

    size_t getEntry(size_t corner) const { return entryOfCorner.empty() ? corner : entryOfCorner[corner]; }
    const float* getValue(size_t corner) const { return &values[componentCount * getEntry(corner)]; }
};

/// Returns the undecoded layers of `geometry` that have values and a supported mapping mode, ordered by kind: every UV
/// and color set, and the first layer of each other kind.
std::vector<FbxLayer> findFbxLayers(const FbxRecord& geometry);

}  // namespace rigtailor::fbx
