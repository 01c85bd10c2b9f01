#pragma once

#include "core/source/Reference.h"
#include "core/source/trick/TrickRemoval.h"

#include <optional>
#include <vector>

namespace rigtailor::source {

/// The analysis of a QC's sequences, shared by the snippet and the patch.
struct TrickAnalysis {
    std::vector<ExistingTrick> tricks;
    TrickRemoval removal;
    TrickPaths paths;
    Vector3d userOffset = Vector3d::Zero();  ///< Preserved from the existing trick.
    std::optional<size_t> generatedRagdoll;
    bool needsRagdoll = false;  ///< The QC has no ragdoll other than a generated one.
    /// The command that precedes a new block: the first retained sequence. `std::nullopt` for the end of the QC.
    std::optional<size_t> anchorCommand;
    /// Whether the QC has exactly one trick, and its commands are already correct for `paths`.
    bool isCurrent = false;
};

TrickAnalysis analyzeTricks(const QcDescription& qc, const Reference& reference, const AdjacentQcIndex& adjacentQcs,
                            const TrickPathOptions& pathOptions, ReadContext& context);

}  // namespace rigtailor::source
