#pragma once

#include "core/formats/mdl/ModelAppearance.h"
#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns the triangles of the collision mesh of `qc`, grouped by their dominant bone in `table`, with the ranges of
/// `$jointconstrain`. studiomdl uses the convex hull of each group. A missing mesh gives no solids.
Result<std::vector<mdl::CollisionSolid>> readQcCollision(const QcDescription& qc, const BoneTable& table,
                                                         ReadContext& context);

}  // namespace rigtailor::source
