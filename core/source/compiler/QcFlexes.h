#pragma once

#include "core/source/compiler/MeshSources.h"
#include "core/source/compiler/QcFlexLines.h"

namespace rigtailor::source {

/// The definitions of the flexes that were appended to each mesh, in order.
using VtaFlexLines = std::map<const studio::StudioMesh*, std::vector<QcFlexLine>>;

/// Returns the source of `model` if it is a `$model NAME FILE ...` command whose mesh was loaded, or else null.
MeshSource* findModelSource(const QcDescription& qc, const qc::QcCommand& model, MeshSources& sources);

/// Adds the VTA flexes of each `$model` to its mesh. Flex errors are reported as warnings; this fails only if the job
/// is cancelled. `sources` must have been read with their meshes.
Result<VtaFlexLines> addQcFlexes(const QcDescription& qc, MeshSources& sources, ReadContext& context);

}  // namespace rigtailor::source
