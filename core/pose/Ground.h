#pragma once

#include "core/model/Model.h"
#include "core/pose/PoseSettings.h"

namespace rigtailor::pose {

struct GroundHit {
    float height = 0;
    Vector3f normal = Vector3f::UnitY();
};

/// The walkable triangles of a model, indexed by a uniform grid in the XZ plane.
class GroundMesh {
public:
    explicit GroundMesh(const Model& model);

    bool isEmpty() const { return m_triangles.empty(); }

    /// Returns the highest surface below `point`, or else the lowest above it.
    std::optional<GroundHit> castRay(const Vector3f& point) const;

private:
    struct Face {
        Vector3f corner;
        Vector3f normal;
        Eigen::Matrix2f barycentricsFromOffset;  ///< Maps an XZ offset from `corner` to edge coordinates.
    };

    Eigen::Array2i findCell(const Vector2f& position) const;

    std::vector<Face> m_triangles;
    Eigen::AlignedBox2f m_bounds;
    int m_gridSize = 1;
    std::vector<std::vector<std::uint32_t>> m_cells;
};

/// A plane, stairs or a mesh.
struct Ground {
    GroundSettings settings;  ///< `normal` is a unit vector.
    Vector3f stairDirection;  ///< The horizontal direction in which stairs ascend.
    std::shared_ptr<const GroundMesh> mesh;

    /// Casts a vertical ray through `pointInModel`. Returns `std::nullopt` if it misses `mesh`.
    std::optional<GroundHit> castRay(const Vector3f& pointInModel) const;
};

}  // namespace rigtailor::pose
