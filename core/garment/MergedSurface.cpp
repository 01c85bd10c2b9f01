#include "core/garment/MergedSurface.h"

#include "core/math/VertexWelding.h"
#include "core/model/Skinning.h"

#include <algorithm>
#include <utility>

namespace rigtailor::garment {
namespace {

void accumulateFaceNormals(std::span<const TriangleCorners> triangles, std::span<const Vector3f> positions,
                           std::span<const std::uint32_t> smoothingIndices, std::span<Vector3f> sums) {
    for (const auto& [a, b, c] : triangles) {
        const Vector3f faceNormal = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
        sums[smoothingIndices[a]] += faceNormal;
        sums[smoothingIndices[b]] += faceNormal;
        sums[smoothingIndices[c]] += faceNormal;
    }
}

}  // namespace

void MergedSurface::appendMesh(const Mesh& mesh) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    const size_t firstTriangle = triangles.size();
    positions.append_range(mesh.positions);
    normals.append_range(mesh.normals);
    for (size_t index = 0; index < mesh.indices.size(); index += 3) {
        triangles.push_back(
            {first + mesh.indices[index], first + mesh.indices[index + 1], first + mesh.indices[index + 2]});
    }
    for (const std::uint32_t vertex : findCoincidentVertices(mesh.positions, [](size_t, size_t) { return true; })) {
        weldIndices.push_back(first + vertex);
    }
    const auto hasSameNormal = [&](size_t a, size_t b) { return (mesh.normals[a] - mesh.normals[b]).norm() < 0.1F; };
    for (const std::uint32_t vertex : findCoincidentVertices(mesh.positions, hasSameNormal)) {
        smoothingIndices.push_back(first + vertex);
    }
    geometricNormals.resize(positions.size(), Vector3f::Zero());
    accumulateFaceNormals(std::span(triangles).subspan(firstTriangle), positions, smoothingIndices, geometricNormals);
    for (Vector3f& faceNormal : std::span(geometricNormals).subspan(first)) {
        faceNormal.normalize();
    }
}

void MergedSurface::rotateNormals(std::span<const Vector3f> deformedPositions, std::vector<Vector3f>& rotated) const {
    rotated.assign(positions.size(), Vector3f::Zero());
    accumulateFaceNormals(triangles, deformedPositions, smoothingIndices, rotated);
    // Iterates in reverse, because each vertex reads the sum at its own or a lower index.
    for (size_t vertex = positions.size(); vertex-- > 0;) {
        const Vector3f& from = geometricNormals[smoothingIndices[vertex]];
        const Vector3f& sum = rotated[smoothingIndices[vertex]];
        const Vector3f& normal = normals[vertex];
        const float size = std::sqrt(sum.squaredNorm());
        const Vector3f to = sum * (size > 1e-18F ? 1 / size : 0);
        const Vector3f bisector = from + to;
        // Two reflections give the shortest-arc rotation. A zero or reversed direction leaves the normal unchanged.
        const float halfSquare = bisector.squaredNorm() / 2;
        rotated[vertex] =
            halfSquare > 0.51F
                ? Vector3f(normal - bisector * (bisector.dot(normal) / halfSquare) + 2 * from.dot(normal) * to)
                : normal;
    }
}

Mesh bakeBindPose(const Mesh& mesh, std::span<const Affine3f> modelFromBone) {
    Mesh baked = mesh;
    const std::vector<Affine3f> modelFromMesh = computeJointMatrices(mesh.skin, modelFromBone);
    skinMesh(mesh, modelFromMesh, {}, baked.positions, baked.normals);
    const size_t influenceCount = mesh.skin.influencesPerVertex;
    const auto getDominantJoint = [&](size_t vertex) {
        return modelFromMesh[mesh.skin.jointIndices[vertex * influenceCount]].linear();
    };
    for (Morph& morph : baked.morphs) {
        morph.normalDeltas.clear();
        morph.tangentDeltas.clear();
        for (size_t vertex = 0; vertex < mesh.positions.size() && influenceCount > 0; ++vertex) {
            morph.positionDeltas[vertex] = getDominantJoint(vertex) * morph.positionDeltas[vertex];
        }
    }
    for (size_t vertex = 0; vertex < baked.tangents.size() && influenceCount > 0; ++vertex) {
        Vector4f& tangent = baked.tangents[vertex];
        const Eigen::Matrix3f linear = getDominantJoint(vertex);
        const Vector3f direction = (linear * tangent.head<3>()).normalized();
        tangent << direction, linear.determinant() < 0 ? -tangent.w() : tangent.w();
    }
    for (size_t first = 0; first < baked.indices.size() && influenceCount > 0; first += 3) {
        if (getDominantJoint(baked.indices[first]).determinant() < 0) {
            std::swap(baked.indices[first + 1], baked.indices[first + 2]);
        }
    }
    return baked;
}

}  // namespace rigtailor::garment
