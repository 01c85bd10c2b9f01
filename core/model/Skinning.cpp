#include "core/model/Skinning.h"

#include <algorithm>

namespace rigtailor::inline model {
namespace {

/// The input and output vertex arrays of skinning, which may alias.
struct VertexStreams {
    std::span<const Vector3f> positionsIn;
    std::span<const Vector3f> normalsIn;
    std::span<Vector3f> positionsOut;
    std::span<Vector3f> normalsOut;
};

void copyToOutput(VertexStreams& streams) {
    if (streams.positionsIn.data() != streams.positionsOut.data()) {
        std::ranges::copy(streams.positionsIn, streams.positionsOut.begin());
        std::ranges::copy(streams.normalsIn, streams.normalsOut.begin());
        streams.positionsIn = streams.positionsOut;
        streams.normalsIn = streams.normalsOut;
    }
}

void addDeltas(std::span<const Vector3f> deltas, float weight, std::span<Vector3f> values) {
    if (!deltas.empty() && !values.empty()) {
        const Eigen::Index count = 3 * std::ssize(values);
        Eigen::ArrayXf::Map(values[0].data(), count) += weight * Eigen::ArrayXf::Map(deltas[0].data(), count);
    }
}

/// A buffer of normals. They are normalized four at a time, outside the blend loop.
using NormalBatch = Eigen::Matrix<float, 4, 64>;

[[gnu::noinline, gnu::flatten]] void storeUnitVector(const NormalBatch& batch, std::span<Vector3f> normals) {
    for (size_t first = 0; first < normals.size(); first += 4) {
        Eigen::Matrix4f squares = batch.middleCols<4>(first).cwiseAbs2();
        squares.transposeInPlace();
        const Eigen::Array4f scale = ((squares.col(0) + squares.col(1) + squares.col(2)).array() + 1e-30F).rsqrt();
#pragma GCC unroll 4
        for (size_t index = 0; index < 4; ++index) {
            if (first + index < normals.size()) {
                const Vector4f unit = batch.col(first + index) * scale[index];
                normals[first + index] = unit.head<3>();
            }
        }
    }
}

/// A nonzero `FixedInfluences` lets the compiler unroll the loop; 0 uses `skin.influencesPerVertex`.
template <int FixedInfluences>
[[gnu::flatten]] void blendVertices(const Skin& skin, const Affine3f* modelFromMesh, const VertexStreams streams) {
    const int influences = FixedInfluences > 0 ? FixedInfluences : skin.influencesPerVertex;
    const std::uint16_t* joints = skin.jointIndices.data();
    const float* weights = skin.weights.data();
    NormalBatch batch = NormalBatch::Zero();
    for (size_t vertex = 0; vertex < streams.positionsIn.size(); ++vertex) {
        const Eigen::Matrix4f& dominant = modelFromMesh[joints[0]].matrix();
        Vector4f x = dominant.col(0) * weights[0];
        Vector4f y = dominant.col(1) * weights[0];
        Vector4f z = dominant.col(2) * weights[0];
        Vector4f origin = dominant.col(3) * weights[0];
#pragma GCC unroll 4
        for (int influence = 1; influence < influences; ++influence) {
            if (FixedInfluences == 0 && weights[influence] == 0) {
                break;
            }
            const Eigen::Matrix4f& matrix = modelFromMesh[joints[influence]].matrix();
            const float weight = weights[influence];
            x += matrix.col(0) * weight;
            y += matrix.col(1) * weight;
            z += matrix.col(2) * weight;
            origin += matrix.col(3) * weight;
        }
        joints += influences;
        weights += influences;

        const Vector3f& position = streams.positionsIn[vertex];
        const Vector4f skinned = x * position.x() + y * position.y() + z * position.z() + origin;
        streams.positionsOut[vertex] = skinned.head<3>();
        if (!streams.normalsIn.empty()) {
            const Vector3f& normal = streams.normalsIn[vertex];
            const size_t column = vertex % NormalBatch::ColsAtCompileTime;
            batch.col(column) = x * normal.x() + y * normal.y() + z * normal.z();
            if (column + 1 == NormalBatch::ColsAtCompileTime || vertex + 1 == streams.normalsIn.size()) {
                storeUnitVector(batch, streams.normalsOut.subspan(vertex - column, column + 1));
            }
        }
    }
}

/// Most x86 processors support FMA, but a portable build must detect it at run time.
#if defined(__x86_64__) && defined(__GNUC__)
template <int FixedInfluences>
[[gnu::flatten, gnu::target("fma")]] void blendFused(const Skin& skin, const Affine3f* modelFromMesh,
                                                     const VertexStreams streams) {
    blendVertices<FixedInfluences>(skin, modelFromMesh, streams);
}

template <int FixedInfluences>
auto selectBlendFunction() {
    return __builtin_cpu_supports("fma") ? blendFused<FixedInfluences> : blendVertices<FixedInfluences>;
}
#else
template <int FixedInfluences>
auto selectBlendFunction() {
    return blendVertices<FixedInfluences>;
}
#endif

}  // namespace

void computeJointMatrices(const Skin& skin, std::span<const Affine3f> modelFromBone,
                          std::span<Affine3f> modelFromMesh) {
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
        modelFromMesh[joint].matrix().noalias() =
            modelFromBone[skin.joints[joint].bone].matrix() * skin.joints[joint].boneFromMesh.matrix();
    }
}

std::vector<Affine3f> computeJointMatrices(const Skin& skin, std::span<const Affine3f> modelFromBone) {
    std::vector<Affine3f> modelFromMesh(skin.joints.size());
    computeJointMatrices(skin, modelFromBone, modelFromMesh);
    return modelFromMesh;
}

void skinMesh(const Mesh& mesh, std::span<const Affine3f> modelFromMesh, std::span<const float> morphWeights,
              std::span<Vector3f> positions, std::span<Vector3f> normals) {
    VertexStreams streams{mesh.positions, std::span(mesh.normals).first(normals.size()), positions, normals};
    for (size_t index = 0; index < mesh.morphs.size(); ++index) {
        const Morph& morph = mesh.morphs[index];
        if (const float weight = morphWeights.empty() ? morph.defaultWeight : morphWeights[index]; weight != 0) {
            copyToOutput(streams);
            addDeltas(morph.positionDeltas, weight, positions);
            addDeltas(morph.normalDeltas, weight, normals);
        }
    }
    const int influences = mesh.skin.influencesPerVertex;
    if (influences == 0) {
        copyToOutput(streams);
        std::ranges::for_each(normals, [](Vector3f& normal) { normal.normalize(); });
        return;
    }
    const std::array blends{selectBlendFunction<0>(), selectBlendFunction<1>(), selectBlendFunction<2>(),
                            selectBlendFunction<3>(), selectBlendFunction<4>()};
    blends[influences < std::ssize(blends) ? influences : 0](mesh.skin, modelFromMesh.data(), streams);
}

std::vector<Vector3f> computePosedPositions(const Mesh& mesh, std::span<const Affine3f> modelFromBone,
                                            std::span<const float> morphWeights) {
    std::vector<Vector3f> positions(mesh.positions.size());
    skinMesh(mesh, computeJointMatrices(mesh.skin, modelFromBone), morphWeights, positions);
    return positions;
}

Eigen::AlignedBox3f computePosedBounds(const Model& model, std::span<const Affine3f> modelFromBone,
                                       const BodyGroupSelection& selection) {
    Eigen::AlignedBox3f bounds;
    const std::vector<bool> isVisible = computeMeshVisibility(model, selection);
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        if (isVisible[mesh]) {
            for (const Vector3f& position : computePosedPositions(model.meshes[mesh], modelFromBone)) {
                bounds.extend(position);
            }
        }
    }
    if (bounds.isEmpty()) {
        const bool hasJoints = std::ranges::any_of(model.skeleton.bones, &Bone::isJoint);
        for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
            if (model.skeleton.bones[bone].isJoint || !hasJoints) {
                bounds.extend(Vector3f(modelFromBone[bone].translation()));
            }
        }
    }
    return bounds;
}

}  // namespace rigtailor::inline model
