#include "core/source/trick/TrickBlock.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/StoredPaths.h"
#include "core/base/Text.h"

namespace rigtailor::source {

ClipNameAllocator::ClipNameAllocator(const QcDescription& qc, const std::set<size_t>& removedClips) {
    for (size_t index = 0; index < qc.clips.size(); ++index) {
        if (!removedClips.contains(index)) {
            m_usedNames.insert(toLowerCase(qc.clips[index].name));
        }
    }
}

std::string ClipNameAllocator::allocateName(std::string_view preferredName) {
    std::string name(preferredName);
    for (int number = 2; !m_usedNames.insert(toLowerCase(name)).second; ++number) {
        name = std::format("{}_{}", preferredName, number);
    }
    return name;
}

TrickBlock::TrickBlock(QcState state, TrickPaths paths) : m_state(std::move(state)), m_paths(std::move(paths)) {}

std::string TrickBlock::formatCommands(ClipNameAllocator& names, const Vector3d& userOffset,
                                       bool baseIsSequence) const {
    std::string origin;
    if (!userOffset.isZero(1e-6)) {
        // The `origin` option overrides `$origin`, which still applies to the subtracted pose.
        origin = " origin";
        for (const double value : Vector3d(m_state.origin + userOffset)) {
            origin += " " + formatShortest(std::round(value * 1e6) / 1e6);
        }
    }
    const std::string base = names.allocateName("hl2_ref");
    const std::string shape = names.allocateName("a_proportions");
    return std::format("{} {} {} fps 1{}\n"
                       "$animation {} {} subtract {} 0{}\n"
                       "$sequence {} {} delta autoplay\n",
                       baseIsSequence ? "$sequence" : "$animation", base, formatReferencePath(),
                       baseIsSequence ? " hidden" : "", shape, quotePath(m_paths.proportions), base, origin,
                       names.allocateName("proportions"), shape);
}

std::string TrickBlock::formatRagdoll(ClipNameAllocator& names) const {
    // The delta is added to the ragdoll too, so it starts from the stock offsets.
    return std::format("$sequence {} {} activity ACT_DIERAGDOLL 1 fadein 0.2 fadeout 0.2 fps 30\n",
                       names.allocateName("ragdoll"), formatReferencePath());
}

std::string TrickBlock::formatPlaceholder(std::string_view name) const {
    return std::format("$sequence \"{}\" {} hidden // Keeps the numbers of the sequences below.\n", name,
                       formatReferencePath());
}

std::string TrickBlock::wrapInUnitScale(const std::string& lines) const {
    return m_state.scale == 1 ? lines : std::format("$scale 1\n{}$scale {}\n", lines, formatShortest(m_state.scale));
}

std::string TrickBlock::quotePath(const fs::path& file) const {
    return std::format("\"{}\"", formatPath(toStoredPath(m_state.directories.back(), file)));
}

std::string formatTrickComments(const QcDescription& qc) {
    const char* ikNote =
        qc.ikChains.empty() ? "" : "// The $ikchain and $ikautoplaylock lines belong above this block.\n";
    return std::format("{}\n{}", TrickBlock::heading, ikNote);
}

std::string convertLineEndings(std::string_view lines, std::string_view ending) {
    return joinText(split(lines, '\n'), ending);
}

}  // namespace rigtailor::source
