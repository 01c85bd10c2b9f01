#pragma once

#include "core/formats/studio/DmxSkeleton.h"

#include <set>

namespace rigtailor::studio {

/// The delta states of a file's meshes.
class DmxFlexes {
public:
    explicit DmxFlexes(const DmxDocument& document);

    /// Returns, for each position of `shape`, whether a delta state offsets it.
    std::vector<bool> findFlexedPositions(const DmxShape& shape) const;

    /// A state that a stereo control drives becomes two flexes, NAMEL and NAMER, as in studiomdl. `cornerOfVertex` maps
    /// each mesh vertex to a corner of `shape`.
    Result<std::vector<StudioFlex>> readFlexes(const DmxShape& shape, std::span<const size_t> cornerOfVertex);

private:
    std::vector<const DmxElement*> getDeltaStates(const DmxShape& shape) const;

    const DmxDocument& m_document;
    std::set<std::string> m_stereoControls;  ///< In lower case.
    std::uint64_t m_offsetCount = 0;
};

}  // namespace rigtailor::studio
