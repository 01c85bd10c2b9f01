#pragma once

#include "core/source/audit/PredictionList.h"
#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Reports each missing animation, collision, LOD, VTA and VRD file at its first use. `buildBoneTable` reports missing
/// visible meshes.
void predictMissingFiles(const QcDescription& qc, FileSource& files, PredictionList& predictions);

}  // namespace rigtailor::source
