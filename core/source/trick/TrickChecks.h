#pragma once

#include "core/source/trick/TrickAnalysis.h"
#include "core/source/trick/TrickPoses.h"

/// Warnings about a new trick, and checks that it does not break another QC.
namespace rigtailor::source {

/// Adds "trick.existing" if `qc` has an outdated trick. Used when the QC is not patched.
void reportExistingTrick(const QcDescription& qc, const TrickAnalysis& analysis, Diagnostics& diagnostics);

/// Returns one "patch.replaces" per trick that a patch replaces: a warning if options would be lost, otherwise a note.
Diagnostics describeReplacedTricks(const QcDescription& qc, const TrickAnalysis& analysis);

/// Warns if the ragdoll of `qc` already has the model's proportions, because the trick delta also applies to it.
void checkExistingRagdoll(const QcDescription& qc, const BoneTable& table, const TrickAnalysis& analysis,
                          std::span<const BoneComparison> matched, ReadContext& context);

/// Fails if a QC that includes `qc` already has a trick, because both deltas would be applied.
Status checkIncludersHaveNoTrick(const QcDescription& qc, const AdjacentQcIndex& adjacentQcs, ReadContext& context);

/// Fails if another QC uses `paths` through a shared $include and its skeleton differs from `table`.
Status checkSharedIncludeSkeletons(const QcDescription& qc, const BoneTable& table, const TrickPaths& paths,
                                   const AdjacentQcIndex& adjacentQcs, FileSource& files);

}  // namespace rigtailor::source
