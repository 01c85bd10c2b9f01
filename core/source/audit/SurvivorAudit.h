#pragma once

#include "core/source/compiler/QcDescription.h"
#include "core/source/install/GameInstall.h"

namespace rigtailor::source {

/// Returns a warning that names the weapon bones, and one that names the stock attachments, which a survivor's `qc` and
/// its compiled `bones` lack. They are those of the model that `$modelname` replaces in `game`. If `game` is null or
/// lacks that model, they are those that every stock survivor has. Empty for a QC that replaces no survivor.
Diagnostics auditSurvivor(const QcDescription& qc, const studio::StudioSkeleton& bones, const GameInstall* game);

/// Reads the QC at `path`, whose loaded model has `skeleton`, and audits it. Empty if it cannot be read.
Diagnostics auditSurvivor(const fs::path& path, const Skeleton& skeleton, const GameInstall* game);

}  // namespace rigtailor::source
