#pragma once

#include "core/source/audit/PredictionList.h"
#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Reports the bones that `$hbox`, `$attachment`, `$hierarchy`, `$ikchain`, `$jigglebone` and `$bonemerge` name but
/// studiomdl cannot resolve. Animation, collision and LOD files are read only if a name is not in `table`.
void predictUnknownBones(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                         ReadContext& context, PredictionList& predictions);

}  // namespace rigtailor::source
