#include "core/math/DisjointSets.h"

#include <algorithm>
#include <numeric>

namespace rigtailor::inline math {

DisjointSets::DisjointSets(size_t count) : m_parents(count) {
    std::iota(m_parents.begin(), m_parents.end(), 0);
}

std::uint32_t DisjointSets::findRoot(std::uint32_t element) {
    while (m_parents[element] != element) {
        element = m_parents[element] = m_parents[m_parents[element]];
    }
    return element;
}

void DisjointSets::mergeSets(std::uint32_t a, std::uint32_t b) {
    const auto [lower, higher] = std::minmax({findRoot(a), findRoot(b)});
    m_parents[higher] = lower;
}

}  // namespace rigtailor::inline math
