#pragma once

#include "core/base/Diagnostic.h"
#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

/// Appends `delta` scaled by `weight` to `flex`, unless the result is zero.
void addFlexDelta(StudioFlex& flex, const FlexDelta& delta, float weight = 1);

/// Appends the non-empty `flexes` to `mesh`. Flexes with the same name are stages of one shape, and are numbered:
/// "smile (1)", "smile (2)".
void addFlexes(StudioMesh& mesh, std::vector<StudioFlex> flexes);

/// Morphs are dense, so a small file can require a large allocation. If `limits::flexOffsets` is exceeded, removes all
/// flexes and adds a warning.
void limitFlexes(StudioModel& model, const SourceLocation& location, Diagnostics& diagnostics);

}  // namespace rigtailor::studio
