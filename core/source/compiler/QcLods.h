#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Returns the `$lod` commands of `qc`, which define LOD 1 and the following.
std::vector<const qc::QcCommand*> listLodCommands(const QcDescription& qc);

/// Returns `qc` with the mesh files that `replacemodel` and `removemodel` of the command `lod` select.
QcDescription replaceLodMeshes(const QcDescription& qc, const qc::QcCommand& lod, FileSource& files);

/// Applies `removemesh`, `replacematerial`, `replacebone`, `bonetreecollapse` and `nofacial` of `lod` to `model`.
void applyLodOptions(studio::StudioModel& model, const QcDescription& qc, const qc::QcCommand& lod);

}  // namespace rigtailor::source
