#pragma once

#include "core/source/Reference.h"
#include "core/source/compiler/QcDescription.h"

#include <optional>

namespace rigtailor::source {

/// Returns `userReference` if set, otherwise the skeleton of the first known `$includemodel`. Warns if it falls back to
/// the default, or if `userReference` conflicts with the QC.
Reference selectReference(const QcDescription& qc, std::optional<Reference> userReference, Diagnostics& diagnostics);
Reference selectReference(std::span<const QcIncludedModel> models, const fs::path& file,
                          std::optional<Reference> userReference, Diagnostics& diagnostics);

/// Returns whether sequence indices must be preserved. Left 4 Dead 2 networks sequences by index.
bool needsStableIndices(const QcDescription& qc, const Reference& reference);

}  // namespace rigtailor::source
