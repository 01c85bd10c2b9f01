#include "core/model/MeshSpace.h"

#include "core/base/Parallel.h"
#include "core/model/OriginalFormatData.h"
#include "core/model/SpatialFormatData.h"

#include <algorithm>
#include <tuple>

namespace rigtailor::inline model {
namespace {

/// Returns the inverse of the length of `vector`, or 0 if it has no direction.
float computeInverseLength(const Vector3f& vector) {
    const float length = vector.norm();
    return std::isnormal(length) ? 1 / length : 0;
}

/// Transforms the vertices from `first` to `end`, exclusive. Each array is traversed once, sequentially.
void transformVertexRange(Mesh& mesh, const Affine3f& transform, size_t first, size_t end) {
    const Eigen::Matrix3f linear = transform.linear();
    const Vector3f translation = transform.translation();
    const Eigen::Matrix3f normalMatrix = invertTransform(transform).value_or(Affine3f::Identity()).linear().transpose();
    std::vector<float> inverseLengths(end - first, 1.0F);
    const auto transformDeltas = [&](std::vector<Vector3f> Morph::* member, const Eigen::Matrix3f& matrix) {
        for (Morph& morph : mesh.morphs) {
            const std::span<Vector3f> deltas(morph.*member);
            for (size_t vertex = first; vertex < std::min(end, deltas.size()); ++vertex) {
                // Most deltas are zero.
                if (Vector3f& delta = deltas[vertex]; delta.x() != 0 || delta.y() != 0 || delta.z() != 0) {
                    delta = Vector3f(matrix * delta) * inverseLengths[vertex - first];
                }
            }
        }
    };
    transformDeltas(&Morph::positionDeltas, linear);
    for (size_t vertex = first; vertex < end; ++vertex) {
        mesh.positions[vertex] = Vector3f(linear * mesh.positions[vertex]) + translation;
        const Vector3f normal = normalMatrix * mesh.normals[vertex];
        inverseLengths[vertex - first] = computeInverseLength(normal);
        mesh.normals[vertex] = normal * inverseLengths[vertex - first];
    }
    transformDeltas(&Morph::normalDeltas, normalMatrix);
    if (mesh.tangents.empty()) {
        return;
    }
    const float sign = linear.determinant() < 0 ? -1 : 1;
    for (size_t vertex = first; vertex < end; ++vertex) {
        Vector4f& tangent = mesh.tangents[vertex];
        const Vector3f direction = linear * tangent.head<3>();
        inverseLengths[vertex - first] = computeInverseLength(direction);
        tangent << direction * inverseLengths[vertex - first], sign * tangent.w();
    }
    transformDeltas(&Morph::tangentDeltas, linear);
}

}  // namespace

FormatDataPointer transformFormatData(const FormatDataPointer& data, const Affine3f& newFromOld) {
    const auto* spatial = dynamic_cast<const SpatialFormatData*>(getOriginalFormatData(data));
    if (spatial == nullptr) {
        return data;
    }
    FormatDataPointer copy = spatial->createTransformedCopy(newFromOld);
    if (spatial == data.get()) {
        return copy;
    }
    return std::make_shared<const UnscaledFormatData>(std::move(copy));
}

std::optional<Affine3f> invertTransform(const Affine3f& transform) {
    const Affine3f inverse = transform.cast<double>().inverse().cast<float>();
    return inverse.affine().allFinite() ? std::optional(inverse) : std::nullopt;
}

bool isSameTransform(const Affine3f& a, const Affine3f& b, float relativeTolerance) {
    const float tolerance = relativeTolerance * a.linear().cwiseAbs().maxCoeff();
    return (a.linear() - b.linear()).cwiseAbs().maxCoeff() <= tolerance &&
           (a.translation() - b.translation()).norm() <= tolerance + relativeTolerance * a.translation().norm();
}

void reverseWinding(std::span<std::uint32_t> indices) {
    for (size_t first = 0; first + 2 < indices.size(); first += 3) {
        std::swap(indices[first + 1], indices[first + 2]);
    }
}

void repairNormals(Mesh& mesh, float minSquaredLength) {
    const auto isValid = [&](const Vector3f& normal) {
        return std::isnormal(normal.squaredNorm()) && normal.squaredNorm() >= minSquaredLength;
    };
    mesh.normals.resize(mesh.positions.size(), Vector3f::Zero());
    std::vector<Eigen::Vector3d> sums;
    if (!std::ranges::all_of(mesh.normals, isValid)) {
        sums.assign(mesh.positions.size(), Eigen::Vector3d::Zero());
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corners = std::span(mesh.indices).subspan(first, 3);
            const auto getEdge = [&](size_t corner) -> Eigen::Vector3d {
                return mesh.positions[corners[corner]].cast<double>() - mesh.positions[corners[0]].cast<double>();
            };
            const Eigen::Vector3d face = getEdge(1).cross(getEdge(2));
            for (const std::uint32_t vertex : corners) {
                sums[vertex] += face;
            }
        }
    }
    for (size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        Vector3f& normal = mesh.normals[vertex];
        if (!isValid(normal)) {
            const Vector3f sum = sums[vertex].cast<float>();
            normal = std::isnormal(sum.squaredNorm()) ? sum : Vector3f(0, 1, 0);
        }
        normal.normalize();
    }
}

void transformVertices(Mesh& mesh, const Affine3f& transform) {
    if (isSameTransform(transform, Affine3f::Identity())) {
        return;
    }
    constexpr size_t batchSize = 16'384;
    const size_t count = mesh.positions.size();
    std::ignore = runInParallel((count + batchSize - 1) / batchSize, [&](size_t batch) {
        transformVertexRange(mesh, transform, batch * batchSize, std::min((batch + 1) * batchSize, count));
        return Status();
    });
    mesh.formatData = transformFormatData(mesh.formatData, transform);
    if (transform.linear().determinant() < 0) {
        reverseWinding(mesh.indices);
    }
}

void moveIntoModelSpace(Mesh& mesh, const Affine3f& modelFromMesh) {
    const std::optional<Affine3f> meshFromModel = invertTransform(modelFromMesh);
    if (!meshFromModel || isSameTransform(modelFromMesh, Affine3f::Identity())) {
        return;
    }
    transformVertices(mesh, modelFromMesh);
    for (SkinJoint& joint : mesh.skin.joints) {
        joint.boneFromMesh = joint.boneFromMesh * *meshFromModel;
    }
}

}  // namespace rigtailor::inline model
