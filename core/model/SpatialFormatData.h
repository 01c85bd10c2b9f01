#pragma once

#include "core/math/Transform.h"
#include "core/model/FormatData.h"

namespace rigtailor::inline model {

/// Format data of a mesh that has coordinates in the space of its vertices. `transformVertices` keeps it in that space.
struct SpatialFormatData : FormatData {
    /// Returns a copy for vertices that `newFromOld` has transformed.
    virtual FormatDataPointer createTransformedCopy(const Affine3f& newFromOld) const = 0;
};

/// Returns `data` for vertices that `newFromOld` has transformed. Data without coordinates is returned unchanged.
FormatDataPointer transformFormatData(const FormatDataPointer& data, const Affine3f& newFromOld);

}  // namespace rigtailor::inline model
