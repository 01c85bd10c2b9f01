#include "core/pose/Ground.h"

#include "core/model/Skinning.h"

namespace rigtailor::pose {
namespace {

/// The Y component of the normal at the maximum walkable slope, 80 degrees.
constexpr float minNormalY = 0.17F;

Vector2f projectToXz(const Vector3f& point) {
    return {point.x(), point.z()};
}

}  // namespace

GroundMesh::GroundMesh(const Model& model) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    const std::vector<bool> isVisible = computeMeshVisibility(model);
    std::vector<Eigen::AlignedBox2f> boxes;
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        const Mesh& mesh = model.meshes[index];
        const std::vector<Vector3f> points = computePosedPositions(mesh, modelFromBone);
        for (size_t first = 0; isVisible[index] && first < mesh.indices.size(); first += 3) {
            const auto getCorner = [&](size_t corner) { return points[mesh.indices[first + corner]]; };
            const Vector3f normal = (getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)).normalized();
            if (!(std::abs(normal.y()) >= minNormalY)) {
                continue;
            }
            Eigen::Matrix2f edges;
            edges << projectToXz(getCorner(1) - getCorner(0)), projectToXz(getCorner(2) - getCorner(0));
            m_triangles.push_back({getCorner(0), normal * std::copysign(1.0F, normal.y()), edges.inverse()});
            boxes.emplace_back(projectToXz(getCorner(0)));
            m_bounds.extend(boxes.back().extend(projectToXz(getCorner(1))).extend(projectToXz(getCorner(2))));
        }
    }
    // Limit the cell count, so that large triangles, each listed in many cells, cannot exhaust memory.
    double coverage = 1;
    for (const Eigen::AlignedBox2f& box : boxes) {
        coverage += box.volume() / m_bounds.volume();
    }
    m_gridSize = static_cast<int>(std::min(256.0, std::sqrt(static_cast<double>(boxes.size()) / coverage)) + 1);
    m_cells.resize(static_cast<size_t>(m_gridSize) * m_gridSize);
    for (std::uint32_t triangle = 0; triangle < boxes.size(); ++triangle) {
        const Eigen::Array2i minCell = findCell(boxes[triangle].min());
        const Eigen::Array2i maxCell = findCell(boxes[triangle].max());
        for (int row = minCell.y(); row <= maxCell.y(); ++row) {
            for (int column = minCell.x(); column <= maxCell.x(); ++column) {
                m_cells[row * m_gridSize + column].push_back(triangle);
            }
        }
    }
}

Eigen::Array2i GroundMesh::findCell(const Vector2f& position) const {
    const Eigen::Array2f fraction = (position - m_bounds.min()).array() / m_bounds.sizes().array();
    return (fraction * static_cast<float>(m_gridSize)).cast<int>().max(0).min(m_gridSize - 1);
}

std::optional<GroundHit> GroundMesh::castRay(const Vector3f& point) const {
    if (!m_bounds.contains(projectToXz(point))) {
        return std::nullopt;
    }
    const auto computeRank = [&](float height) { return std::pair(height > point.y(), std::abs(height - point.y())); };
    const Eigen::Array2i cell = findCell(projectToXz(point));
    std::optional<GroundHit> best;
    for (const std::uint32_t index : m_cells[cell.y() * m_gridSize + cell.x()]) {
        const Face& face = m_triangles[index];
        const Vector2f offset = projectToXz(point - face.corner);
        const Vector2f barycentrics = face.barycentricsFromOffset * offset;
        const float height = face.corner.y() - projectToXz(face.normal).dot(offset) / face.normal.y();
        if (barycentrics.minCoeff() >= -1e-4F && barycentrics.sum() <= 1 + 1e-4F &&
            (!best || computeRank(height) < computeRank(best->height))) {
            best = GroundHit{height, face.normal};
        }
    }
    return best;
}

std::optional<GroundHit> Ground::castRay(const Vector3f& pointInModel) const {
    const Vector3f offset = pointInModel - settings.point;
    const auto toModelHit = [&](const GroundHit& hit) {
        return GroundHit{hit.height + settings.point.y(), hit.normal};
    };
    if (mesh) {
        return mesh->castRay(offset).transform(toModelHit);
    }
    if (const std::optional<StepSettings>& steps = settings.steps) {
        return toModelHit({steps->rise * std::floor(offset.dot(stairDirection) / steps->run + 0.5F)});
    }
    const Vector3f& normal = settings.normal;
    return toModelHit({-projectToXz(normal).dot(projectToXz(offset)) / normal.y(), normal});
}

}  // namespace rigtailor::pose
