#include "core/formats/studio/DmxFlexes.h"

#include "core/base/Text.h"
#include "core/formats/studio/DmxField.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/formats/studio/StudioLimits.h"

#include <algorithm>

namespace rigtailor::studio {
namespace {

DmxField<3> getPositionField(const DmxElement& data) {
    return {data, "positions", "position$0"};
}

DmxField<3> getNormalField(const DmxElement& data) {
    return {data, "normals", "normal$0"};
}

/// Scatters the sparse deltas of `state` to one per value of `base`. Returns `std::nullopt` if `state` is invalid.
std::optional<std::vector<Vector3f>> expandDeltas(const DmxField<3>& state, const DmxField<3>& base,
                                                  const Matrix3d& rotation) {
    if (state.values().size() != 3 * state.indices().size()) {
        return std::nullopt;
    }
    std::vector<Vector3f> deltas(base.values().size() / 3, Vector3f::Zero());
    for (size_t entry = 0; entry < state.indices().size(); ++entry) {
        const std::optional<size_t> index = toDmxIndex(state.indices()[entry], deltas.size());
        const Vector3d delta(&state.values()[3 * entry]);
        if (!index || !isInSafeRange(delta)) {
            return std::nullopt;
        }
        deltas[*index] = (rotation * delta).cast<float>();
    }
    return deltas;
}

}  // namespace

DmxFlexes::DmxFlexes(const DmxDocument& document) : m_document(document) {
    for (const DmxElement& control : document.elements) {
        if (control.type == "DmeCombinationInputControl" && control.getNumber({"stereo"}, 0) != 0) {
            for (const std::string_view name : control.findAttribute({"rawControlNames"}).strings) {
                m_stereoControls.insert(toLowerCase(name));
            }
        }
    }
}

std::vector<const DmxElement*> DmxFlexes::getDeltaStates(const DmxShape& shape) const {
    std::vector<const DmxElement*> states;
    std::set<const DmxElement*> seen{nullptr};
    std::ranges::copy_if(m_document.getChildren(shape.mesh, "deltaStates"), std::back_inserter(states),
                         [&](const DmxElement* state) { return seen.insert(state).second; });
    return states;
}

std::vector<bool> DmxFlexes::findFlexedPositions(const DmxShape& shape) const {
    std::vector<bool> isFlexed(getPositionField(*shape.vertexData).values().size() / 3);
    for (const DmxElement* state : getDeltaStates(shape)) {
        const DmxField<3> deltas = getPositionField(*state);
        for (const double number : deltas.indices()) {
            if (const std::optional<size_t> index = toDmxIndex(number, isFlexed.size())) {
                isFlexed[*index] = true;
            }
        }
    }
    return isFlexed;
}

Result<std::vector<StudioFlex>> DmxFlexes::readFlexes(const DmxShape& shape, std::span<const size_t> cornerOfVertex) {
    const DmxField<3> positions = getPositionField(*shape.vertexData);
    const DmxField<3> normals = getNormalField(*shape.vertexData);
    const DmxField<1> balance(*shape.vertexData, "balance", "balance$0");
    std::vector<StudioFlex> flexes;
    for (const DmxElement* state : getDeltaStates(shape)) {
        m_offsetCount += std::max({cornerOfVertex.size(), positions.values().size() / 3, normals.values().size() / 12});
        RT_CHECK(checkLimit(limits::flexOffsets, m_offsetCount, {m_document.file}));
        RT_CHECK(checkLimit(limits::studioNameBytes, state->name.size(), {m_document.file}));
        const auto positionDeltas = expandDeltas(getPositionField(*state), positions, shape.modelFromShape.linear());
        const auto normalDeltas = expandDeltas(getNormalField(*state), normals, shape.modelFromShape.linear());
        if (!positionDeltas || !normalDeltas) {
            return m_document.makeParseError(
                std::format("Flex '{}' does not match mesh '{}'", state->name, shape.mesh->name));
        }
        // A corrective state is named after the controls that together drive it: "smile_open".
        const bool isStereo =
            balance.cornerCount() > 0 && std::ranges::any_of(split(state->name, '_'), [&](std::string_view control) {
                return m_stereoControls.contains(toLowerCase(control));
            });
        StudioFlex left{std::string(state->name) + (isStereo ? "L" : "")};
        StudioFlex right{std::string(state->name) + "R"};
        for (std::uint32_t vertex = 0; vertex < cornerOfVertex.size(); ++vertex) {
            const size_t corner = cornerOfVertex[vertex];
            const std::optional<size_t> normal = normals.getIndex(corner);
            const FlexDelta delta{vertex, (*positionDeltas)[positions.getIndex(corner).value()],
                                  normal ? (*normalDeltas)[*normal] : Vector3f(0, 0, 0)};
            const std::optional<size_t> side = isStereo ? balance.getIndex(corner) : std::nullopt;
            const float rightWeight = side ? std::min(std::max(0.0, balance.values()[*side]), 1.0) : 0;
            addFlexDelta(left, delta, 1 - rightWeight);
            addFlexDelta(right, delta, rightWeight);
        }
        flexes.push_back(std::move(left));
        flexes.push_back(std::move(right));
    }
    return flexes;
}

}  // namespace rigtailor::studio
