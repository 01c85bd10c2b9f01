#include "core/formats/mdl/MdlFlexes.h"

#include "core/formats/mdl/MdlTables.h"
#include "core/formats/mdl/PackedNumbers.h"
#include "core/formats/studio/StudioFlexes.h"

#include <ranges>

namespace rigtailor::mdl {

std::vector<MdlFlexDelta> MdlFlexes::readDeltas(FileOffset mesh) {
    const size_t vertexCount = std::max(m_mdl.readInt(mesh + 8), 0);
    std::vector<MdlFlexDelta> deltas;
    for (const FileOffset record : m_mdl.readTable(mesh, 16, 20, 60)) {
        const std::array<double, 4> ramp = readRamp(m_mdl, record + 4);
        const int pairedNameIndex = m_mdl.readInt(record + 28);
        studio::StudioFlex* first = getOrAddFlex(m_mdl.readInt(record), ramp);
        studio::StudioFlex* second = pairedNameIndex == 0 ? nullptr : getOrAddFlex(pairedNameIndex, ramp);
        // Type 1 appends a wrinkle value, which only shaders use.
        const int kind = m_mdl.checkIndex(m_mdl.readValue<std::uint8_t>(record + 32), 2, "A flex's kind");
        for (const FileOffset entry : m_mdl.readTable(record, 20, 24, kind == 0 ? 16 : 18)) {
            const int vertex = m_mdl.checkIndex(m_mdl.readValue<std::uint16_t>(entry), vertexCount, "A flex's vertex");
            const studio::FlexDelta delta{static_cast<std::uint32_t>(vertex), readDeltaVector(entry + 4),
                                          readDeltaVector(entry + 10)};
            const float side = second ? static_cast<float>(m_mdl.readValue<std::uint8_t>(entry + 3)) / 255 : 0;
            deltas.push_back({first, delta, 1 - side});
            if (second != nullptr) {
                deltas.push_back({second, delta, side});
            }
        }
    }
    return deltas;
}

std::vector<FlexStage> MdlFlexes::moveToMesh(studio::StudioMesh& mesh) && {
    std::vector<studio::StudioFlex> flexes;
    std::vector<FlexStage> stages;
    for (auto& [flex, stage] : m_flexes | std::views::values) {
        if (!flex.deltas.empty()) {
            flexes.push_back(std::move(flex));
            stages.push_back(stage);
        }
    }
    studio::addFlexes(mesh, std::move(flexes));
    return stages;
}

studio::StudioFlex* MdlFlexes::getOrAddFlex(int nameIndex, const std::array<double, 4>& ramp) {
    const auto [entry, isNew] = m_flexes.try_emplace({nameIndex, ramp[1]});
    auto& [flex, stage] = entry->second;
    if (isNew) {
        stage = {m_mdl.checkIndex(nameIndex, std::max(m_mdl.readInt(260), 0), "A flex's name"), ramp};
        flex.name = m_mdl.readName(m_mdl.resolveOffset(0, 264) + 4 * FileOffset{stage.flex}, 0);
    }
    return &flex;
}

Vector3f MdlFlexes::readDeltaVector(FileOffset offset) {
    // The engine converts studiomdl's half floats to fixed point on load, and sets a header flag.
    constexpr int fixedPointFlag = 0x4000;
    constexpr int customScaleFlag = 0x200000;
    const int flags = m_mdl.readInt(152);
    if ((flags & fixedPointFlag) == 0) {
        return readHalfVector(m_mdl, offset).cast<float>();
    }
    const auto [x, y, z] = m_mdl.readValue<std::array<std::int16_t, 3>>(offset);
    return (Vector3d(x, y, z) * ((flags & customScaleFlag) != 0 ? m_mdl.readFloat(392) : 1.0 / 4096)).cast<float>();
}

}  // namespace rigtailor::mdl
