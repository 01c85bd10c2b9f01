#pragma once

#include "core/garment/GarmentFit.h"

namespace rigtailor::garment {

/// The depth, in meters, below which penetration is ignored.
inline constexpr float depthTolerance = 0.001F;

/// Measures penetration depth into one shape of the binding's body. Must not outlive the binding.
class SkinProbe {
public:
    SkinProbe(const GarmentBinding& binding, std::span<const Vector3f> bodyPositions);

    struct Contact {
        float depth = 0;  ///< Penetration in meters; negative outside the body or at hidden skin.
        Vector3f outward = Vector3f::UnitY();
    };
    Contact findContact(const Vector3f& point) const;

    /// Returns, per garment vertex, the maximum depth of the vertex and its triangles' centroids; 0 if all are outside.
    Result<std::vector<float>> measureDepths(std::span<const Vector3f> positions, const JobControl& job = {}) const;

private:
    const GarmentBinding& m_binding;
    std::vector<Vector3f> m_positions;
    std::vector<Vector3f> m_normals;  ///< Per welded vertex, averaged over adjacent triangles.
    TriangleTree m_tree;
};

struct PenetrationResult {
    PartAdjustment adjustment;
    float residualDepth = 0;  ///< Excess over `allowedDepth`; 0 unless a scale of 2 is insufficient.
};

/// Returns the smallest scale and translation that bring `group` within `allowedDepth` of the skin, or the best result
/// found if there is none. The search starts from the group's current adjustment.
PenetrationResult resolvePenetration(const GarmentBinding& binding, const Rigidity& rigidity, size_t group,
                                     GarmentFit fit, const SkinProbe& skin, float allowedDepth = 0);

}  // namespace rigtailor::garment
