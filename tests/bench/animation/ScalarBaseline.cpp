#include "tests/bench/animation/ScalarBaseline.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::bench::scalar {
namespace {

template <class Value>
std::pair<size_t, float> findKeyInterval(const Track<Value>& track, float seconds) {
    const auto& times = track.times;
    const size_t key = std::upper_bound(times.begin() + 1, times.end() - 1, seconds) - times.begin() - 1;
    return {key, std::clamp((seconds - times[key]) / (times[key + 1] - times[key]), 0.0F, 1.0F)};
}

std::array<float, 3> sampleLerp(const Track<Vector3f>& track, float seconds) {
    const auto [key, fraction] = findKeyInterval(track, seconds);
    std::array<float, 3> result{};
    for (int axis = 0; axis < 3; ++axis) {
        result[axis] = track.values[key][axis] + (track.values[key + 1][axis] - track.values[key][axis]) * fraction;
    }
    return result;
}

std::array<float, 4> sampleSlerp(const Track<Quaternionf>& track, float seconds) {
    const auto [key, fraction] = findKeyInterval(track, seconds);
    const float* from = track.values[key].coeffs().data();
    const float* to = track.values[key + 1].coeffs().data();
    const float dot = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    const float angle = std::acos(std::min(std::abs(dot), 0.9999999F));
    const float fromWeight = std::sin((1 - fraction) * angle) / std::sin(angle);
    const float toWeight = std::copysign(std::sin(fraction * angle) / std::sin(angle), dot);
    std::array<float, 4> result{};
    for (int component = 0; component < 4; ++component) {
        result[component] = from[component] * fromWeight + to[component] * toWeight;
    }
    return result;
}

Matrix sampleLocalMatrix(const BoneTracks& tracks, float seconds) {
    const auto t = sampleLerp(tracks.translation, seconds);
    const auto s = sampleLerp(tracks.scale, seconds);
    const auto [x, y, z, w] = sampleSlerp(tracks.rotation, seconds);
    return {{{(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y - z * w) * s[1], 2 * (x * z + y * w) * s[2], t[0]},
             {2 * (x * y + z * w) * s[0], (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z - x * w) * s[2], t[1]},
             {2 * (x * z - y * w) * s[0], 2 * (y * z + x * w) * s[1], (1 - 2 * (x * x + y * y)) * s[2], t[2]}}};
}

Matrix multiplyMatrices(const Matrix& a, const Matrix& b) {
    Matrix result{};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) {
            result[row][column] = a[row][0] * b[0][column] + a[row][1] * b[1][column] + a[row][2] * b[2][column];
        }
        result[row][3] += a[row][3];
    }
    return result;
}

}  // namespace

Matrix toMatrix(const Affine3f& transform) {
    Matrix result{};
    Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(result[0].data()) = transform.affine();
    return result;
}

void sampleModelSpacePose(const Skeleton& skeleton, const Clip& clip, float seconds, std::span<Matrix> modelFromBone) {
    for (const BoneTracks& tracks : clip.bones) {
        const BoneIndex parent = skeleton.bones[tracks.bone].parent;
        const Matrix local = sampleLocalMatrix(tracks, seconds);
        modelFromBone[tracks.bone] = parent == noBone ? local : multiplyMatrices(modelFromBone[parent], local);
    }
}

void skinVertices(const Mesh& mesh, std::span<const Matrix> modelFromMesh, std::span<Vector3f> positions,
                  std::span<Vector3f> normals) {
    const size_t width = mesh.skin.influencesPerVertex;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const float* p = mesh.positions[vertex].data();
        const float* n = mesh.normals[vertex].data();
        std::array<float, 3> position{};
        std::array<float, 3> normal{};
        for (size_t entry = vertex * width; entry < (vertex + 1) * width; ++entry) {
            for (int axis = 0; axis < 3; ++axis) {
                const auto& row = modelFromMesh[mesh.skin.jointIndices[entry]][axis];
                position[axis] += mesh.skin.weights[entry] * (row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
                normal[axis] += mesh.skin.weights[entry] * (row[0] * n[0] + row[1] * n[1] + row[2] * n[2]);
            }
        }
        const float length = std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        positions[vertex] = {position[0], position[1], position[2]};
        normals[vertex] = {normal[0] / length, normal[1] / length, normal[2] / length};
    }
}

}  // namespace rigtailor::bench::scalar
