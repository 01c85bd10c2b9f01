#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rigtailor::inline math {

/// Union-find over indices. The root of each set is its lowest index.
class DisjointSets {
public:
    explicit DisjointSets(size_t count);
    std::uint32_t findRoot(std::uint32_t element);
    void mergeSets(std::uint32_t a, std::uint32_t b);

private:
    std::vector<std::uint32_t> m_parents;
};

}  // namespace rigtailor::inline math
