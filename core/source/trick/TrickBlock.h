#pragma once

#include "core/source/trick/TrickPaths.h"

#include <set>
#include <string>
#include <string_view>

namespace rigtailor::source {

/// Allocates unique sequence and animation names, since studiomdl fails on a duplicate.
class ClipNameAllocator {
public:
    /// The names of `removedClips` can be reused.
    ClipNameAllocator(const QcDescription& qc, const std::set<size_t>& removedClips);

    /// Reserves and returns `preferredName`, with a numeric suffix if it is in use.
    std::string allocateName(std::string_view preferredName);

private:
    std::set<std::string> m_usedNames;
};

/// Formats the QC text of the trick for one insertion point. Lines end in "\n".
class TrickBlock {
public:
    /// `state` is the QC state at the insertion point.
    TrickBlock(QcState state, TrickPaths paths);

    static constexpr std::string_view heading =
        "// Proportion trick: adds this model's bone lengths to every animation.";

    /// A positive `userOffset` lowers the model. Adds two sequences if `baseIsSequence`, otherwise one.
    std::string formatCommands(ClipNameAllocator& names, const Vector3d& userOffset, bool baseIsSequence = true) const;
    std::string formatRagdoll(ClipNameAllocator& names) const;

    /// Returns a hidden sequence that only occupies a sequence index.
    std::string formatPlaceholder(std::string_view name) const;

    /// Returns `lines` between `$scale 1` and a command that restores the scale, unless the scale is 1.
    std::string wrapInUnitScale(const std::string& lines) const;

    /// Returns the quoted path of the reference file, relative to the QC's current directory.
    std::string formatReferencePath() const { return quotePath(m_paths.reference); }

private:
    std::string quotePath(const fs::path& file) const;

    QcState m_state;
    TrickPaths m_paths;
};

std::string formatTrickComments(const QcDescription& qc);

std::string convertLineEndings(std::string_view lines, std::string_view ending);

}  // namespace rigtailor::source
