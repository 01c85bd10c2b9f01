#include "core/math/Triangulation.h"

#include <algorithm>
#include <numeric>

namespace rigtailor::inline math {
namespace {

/// Ear clipping takes cubic time at worst. After this many tests per corner, the remainder is triangulated as a fan.
constexpr size_t maxTestsPerCorner = 4096;

class EarClipper {
public:
    explicit EarClipper(std::span<const Vector3f> outline) : m_outline(outline), m_ring(outline.size()) {
        std::iota(m_ring.begin(), m_ring.end(), size_t{0});
        for (size_t corner = 2; corner < outline.size(); ++corner) {
            m_normal += (outline[corner - 1] - outline[0]).cross(outline[corner] - outline[0]);
        }
    }

    std::vector<std::array<size_t, 3>> clipEars() && {
        std::vector<std::array<size_t, 3>> triangles;
        const bool isConvex =
            std::ranges::all_of(m_ring, [&](size_t index) { return computeWinding(getCorner(index)) > 0; });
        size_t testsLeft = isConvex ? 0 : maxTestsPerCorner * m_ring.size();
        for (size_t index = 1, failureCount = 0;
             m_ring.size() > 3 && testsLeft >= m_ring.size() && failureCount < 2 * m_ring.size();) {
            index %= m_ring.size();
            const std::array<size_t, 3> corner = getCorner(index);
            testsLeft -= computeWinding(corner) > 0 ? m_ring.size() : 1;
            // After a full pass without an ear, remove a corner with zero area.
            if (failureCount < m_ring.size() ? isEar(corner) : computeWinding(corner) == 0) {
                triangles.push_back(corner);
                m_ring.erase(m_ring.begin() + static_cast<std::ptrdiff_t>(index));
                failureCount = 0;
            } else {
                ++index;
                ++failureCount;
            }
        }
        for (size_t index = 2; index < m_ring.size(); ++index) {
            triangles.push_back({m_ring[0], m_ring[index - 1], m_ring[index]});
        }
        return triangles;
    }

private:
    std::array<size_t, 3> getCorner(size_t index) const {
        return {m_ring[(index + m_ring.size() - 1) % m_ring.size()], m_ring[index],
                m_ring[(index + 1) % m_ring.size()]};
    }

    /// Returns a positive value if `points` have the polygon's winding.
    float computeWinding(const std::array<size_t, 3>& points) const {
        const Vector3f& start = m_outline[points[0]];
        return (m_outline[points[1]] - start).cross(m_outline[points[2]] - start).dot(m_normal);
    }

    /// Whether the triangle `corner` lies entirely inside the polygon.
    bool isEar(const std::array<size_t, 3>& corner) const {
        const auto isInsideEar = [&](size_t other) {
            return computeWinding({corner[2], corner[0], other}) >= 0 &&
                   computeWinding({corner[0], corner[1], other}) >= 0 &&
                   computeWinding({corner[1], corner[2], other}) >= 0 &&
                   std::ranges::none_of(corner, [&](size_t vertex) { return m_outline[vertex] == m_outline[other]; });
        };
        return computeWinding(corner) > 0 && std::ranges::none_of(m_ring, isInsideEar);
    }

    std::span<const Vector3f> m_outline;
    std::vector<size_t> m_ring;
    Vector3f m_normal = Vector3f::Zero();
};

}  // namespace

std::vector<std::array<size_t, 3>> triangulatePolygon(std::span<const Vector3f> outline) {
    return EarClipper(outline).clipEars();
}

}  // namespace rigtailor::inline math
