#pragma once

#include "core/garment/GarmentBinding.h"

namespace rigtailor::garment {

/// Adds the warnings garment.other-units, garment.other-facing, garment.far-from-body, garment.inside-body and
/// garment.degenerate-triangles. `tree` is built from the body's triangles.
void addBindingDiagnostics(const GarmentBinding& binding, const TriangleTree& tree, Diagnostics& diagnostics);

/// Adds the warnings garment.other-units and garment.other-facing. `body` and `target` must share a topology.
void addTargetDiagnostics(const BodyMesh& body, const BodyMesh& target, const SourceLocation& location,
                          Diagnostics& diagnostics);

}  // namespace rigtailor::garment
