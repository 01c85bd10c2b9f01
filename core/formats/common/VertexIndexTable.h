#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace rigtailor::formats {

/// Returns the bit pattern of `value`, with -0 converted to 0 so that equal values have equal bits.
inline std::uint32_t toCanonicalBits(float value) {
    return std::bit_cast<std::uint32_t>(value + 0.0F);
}

struct VertexHash {
    std::uint64_t state = 0;

    void addValues(const auto& floats) {
        for (const float value : floats) {
            state = (std::rotl(state, 23) ^ toCanonicalBits(value)) * 0x9E3779B97F4A7C15ULL;
        }
    }
};

/// A hash table for vertex welding. Assigns consecutive indices to distinct vertices, which the caller stores.
class VertexIndexTable {
public:
    /// Returns the index of the vertex with `hash` for which `isEqual(index)` is true, or else the next unused index.
    /// The second value is true if the index is new.
    std::pair<std::uint32_t, bool> findOrAdd(VertexHash hash, const auto& isEqual) {
        if (2 * size_t{m_vertexCount} >= m_slots.size()) {
            growCapacity();
        }
        const auto key = static_cast<std::uint32_t>(hash.state >> 32);
        Slot& slot = findSlot(key, isEqual);
        const bool isNew = slot.vertexPlusOne == 0;
        if (isNew) {
            slot = {key, ++m_vertexCount};
        }
        return {slot.vertexPlusOne - 1, isNew};
    }

private:
    struct Slot {
        std::uint32_t key = 0;
        std::uint32_t vertexPlusOne = 0;
    };

    /// Returns the matching slot, or the first empty one.
    Slot& findSlot(std::uint32_t key, const auto& isEqual) {
        for (size_t probe = key;; ++probe) {
            Slot& slot = m_slots[probe & (m_slots.size() - 1)];
            if (slot.vertexPlusOne == 0 || (slot.key == key && isEqual(slot.vertexPlusOne - 1))) {
                return slot;
            }
        }
    }

    void growCapacity() {
        const size_t capacity = std::max<size_t>(256, 2 * m_slots.size());
        for (const Slot& slot : std::exchange(m_slots, std::vector<Slot>(capacity))) {
            if (slot.vertexPlusOne != 0) {
                findSlot(slot.key, [](std::uint32_t) { return false; }) = slot;
            }
        }
    }

    std::vector<Slot> m_slots;  ///< An open-addressed hash table, at most half full. Its size is a power of two.
    std::uint32_t m_vertexCount = 0;
};

}  // namespace rigtailor::formats
