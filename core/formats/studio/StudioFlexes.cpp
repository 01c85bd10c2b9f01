#include "core/formats/studio/StudioFlexes.h"

#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::studio {

void addFlexDelta(StudioFlex& flex, const FlexDelta& delta, float weight) {
    if (weight > 0 && !(delta.position.isZero(0) && delta.normal.isZero(0))) {
        flex.deltas.push_back({delta.vertex, weight * delta.position, weight * delta.normal});
    }
}

void addFlexes(StudioMesh& mesh, std::vector<StudioFlex> flexes) {
    std::erase_if(flexes, [](const StudioFlex& flex) { return flex.deltas.empty(); });
    std::map<std::string, int> stageCounts;
    for (const StudioFlex& flex : flexes) {
        ++stageCounts[flex.name];
    }
    std::map<std::string, int> stageNumbers;
    for (StudioFlex& flex : flexes) {
        if (flex.name.empty()) {
            flex.name = std::format("flex {}", mesh.flexes.size() + 1);
        } else if (stageCounts[flex.name] > 1) {
            flex.name += std::format(" ({})", ++stageNumbers[flex.name]);
        }
        mesh.flexes.push_back(std::move(flex));
    }
}

void limitFlexes(StudioModel& model, const SourceLocation& location, Diagnostics& diagnostics) {
    std::uint64_t offsetCount = 0;
    for (const StudioMesh& mesh : model.meshes) {
        offsetCount += mesh.flexes.size() * mesh.positions.size();
    }
    if (offsetCount <= limits::flexOffsets.maximum) {
        return;
    }
    for (StudioMesh& mesh : model.meshes) {
        mesh.flexes.clear();
    }
    diagnostics.push_back(
        makeWarning("studio.too-many-flexes", location,
                    "The flexes are omitted: the limit is {} {}. Make the face a separate mesh to load them.",
                    limits::flexOffsets.maximum, limits::flexOffsets.name));
}

}  // namespace rigtailor::studio
