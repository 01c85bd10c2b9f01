#pragma once

#include "core/source/trick/TrickPaths.h"

#include <optional>
#include <set>
#include <vector>

namespace rigtailor::source {

/// The clips to remove from a QC when its tricks are replaced.
struct TrickRemoval {
    /// Every trick's autoplay sequence, and its otherwise unreferenced animations.
    std::set<size_t> clips;
    /// Set if the tricks cannot be removed safely. `clips` then still contains their autoplay sequences.
    std::optional<Diagnostic> blockingError;
    /// Whether later sequences must keep their indices, so that each removed sequence is replaced by exactly one.
    bool preservesIndices = false;
};

TrickRemoval planTrickRemoval(const QcDescription& qc, std::span<const ExistingTrick> tricks,
                              const AdjacentQcIndex& adjacentQcs, bool needsStableIndices);

/// Returns the source span of `command`, or of its macro call; `std::nullopt` if it spans several files.
std::optional<qc::QcSpan> findCommandSpan(const qc::QcCommand& command);

/// Returns the reason why `qc.script.files[file]` is unsafe to edit, or `std::nullopt` if it is safe.
std::optional<std::string> findEditBlocker(const QcDescription& qc, int file, const AdjacentQcIndex& adjacentQcs);

}  // namespace rigtailor::source
