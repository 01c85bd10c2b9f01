#pragma once

#include "core/formats/mdl/FlexRules.h"
#include "core/formats/mdl/RecordReader.h"
#include "core/formats/studio/StudioModel.h"

#include <map>

namespace rigtailor::mdl {

/// One flex's offset for a vertex, whose index is relative to its mesh record.
struct MdlFlexDelta {
    studio::StudioFlex* flex = nullptr;
    studio::FlexDelta delta;
    float weight = 1;
};

/// Collects the flexes of one submodel, which are distributed over its mesh records.
class MdlFlexes {
public:
    /// Errors are recorded in `mdl`.
    explicit MdlFlexes(RecordReader& mdl) : m_mdl(mdl) {}

    /// Returns the deltas of the mesh record at `mesh`, which the caller applies after welding. A stereo flex is split
    /// into two flexes.
    std::vector<MdlFlexDelta> readDeltas(FileOffset mesh);

    /// Adds the non-empty flexes to `mesh`, and returns their stages.
    std::vector<FlexStage> moveToMesh(studio::StudioMesh& mesh) &&;

private:
    studio::StudioFlex* getOrAddFlex(int nameIndex, const std::array<double, 4>& ramp);
    Vector3f readDeltaVector(FileOffset offset);

    RecordReader& m_mdl;
    /// Keyed by name index and by the controller value at which the stage has full weight.
    std::map<std::pair<int, double>, std::pair<studio::StudioFlex, FlexStage>> m_flexes;
};

}  // namespace rigtailor::mdl
