#include "core/source/port/SourceBody.h"

#include "core/base/Parallel.h"
#include "core/model/Skinning.h"
#include "core/source/ModelConversion.h"

namespace rigtailor::source {
namespace {

/// Returns the attributes of `mesh` that an SMD stores, with its default morph weights applied.
Mesh copyMorphedMesh(const Mesh& mesh) {
    Mesh copy{mesh.name, mesh.positions, mesh.normals, mesh.uvs, mesh.indices, mesh.parts, mesh.skin};
    for (const Morph& morph : mesh.morphs) {
        for (size_t vertex = 0; morph.defaultWeight != 0 && vertex < morph.positionDeltas.size(); ++vertex) {
            copy.positions[vertex] += morph.defaultWeight * morph.positionDeltas[vertex];
            if (!morph.normalDeltas.empty()) {
                copy.normals[vertex] += morph.defaultWeight * morph.normalDeltas[vertex];
            }
        }
    }
    return copy;
}

std::vector<studio::StudioFlex> convertMorphsToFlexes(std::span<const Morph> morphs, const Mesh& mesh,
                                                      std::span<const Affine3f> modelFromInputBone) {
    constexpr float minDisplacement = 0.001F;  // studiomdl discards smaller deltas.
    const std::vector<Affine3f> modelFromMesh = computeJointMatrices(mesh.skin, modelFromInputBone);
    const auto stride = static_cast<size_t>(mesh.skin.influencesPerVertex);
    std::vector<Eigen::Matrix3f> matrices(morphs.empty() ? 0 : mesh.positions.size(), Eigen::Matrix3f::Zero());
    for (size_t slot = 0; slot < matrices.size() * stride; ++slot) {
        matrices[slot / stride] += mesh.skin.weights[slot] * modelFromMesh[mesh.skin.jointIndices[slot]].linear();
    }
    std::vector<studio::StudioFlex> flexes;
    for (const Morph& morph : morphs) {
        studio::StudioFlex& flex = flexes.emplace_back(morph.name);
        for (std::uint32_t vertex = 0; vertex < morph.positionDeltas.size(); ++vertex) {
            if (morph.positionDeltas[vertex] == Vector3f::Zero()) {
                continue;
            }
            const Eigen::Matrix3f& matrix = matrices[vertex];
            studio::FlexDelta delta{vertex, matrix * morph.positionDeltas[vertex]};
            if (!morph.normalDeltas.empty()) {
                const Vector3f& normal = mesh.normals[vertex];
                delta.normal =
                    (matrix * (normal + morph.normalDeltas[vertex])).normalized() - (matrix * normal).normalized();
            }
            if (delta.position.norm() > minDisplacement) {
                flex.deltas.push_back(delta);
            }
        }
    }
    return flexes;
}

void measureSkinWeights(SourceBody& body) {
    body.skinWeights.resize(body.modelFromBone.size());
    body.skinCentroids.resize(body.modelFromBone.size(), Vector3d::Zero());
    for (const studio::StudioMesh& mesh : body.meshes) {
        for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            for (const BoneWeight& influence : mesh.getInfluences(vertex)) {
                body.skinWeights[influence.bone] += influence.weight;
                body.skinCentroids[influence.bone] += (influence.weight * mesh.positions[vertex]).cast<double>();
            }
        }
    }
    for (BoneIndex bone = 0; bone < std::ssize(body.modelFromBone); ++bone) {
        const double weight = body.skinWeights[bone];
        body.skinCentroids[bone] =
            weight > 0 ? Vector3d(body.skinCentroids[bone] / weight) : body.getJointPosition(bone);
    }
}

}  // namespace

Result<SourceBody> makeSourceBody(const Model& model, const CanonicalPose& canonical, double height,
                                  const std::vector<bool>& isPorted, BoneIndex hips) {
    Model standing{.skeleton = model.skeleton};
    standing.skeleton.bindPose = canonical.computeStandingPose(model.skeleton, height);
    const Affine3f hipsFromModel = toModelSpace(model.skeleton, canonical.pose)[hips].inverse();
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        Mesh& mesh = standing.meshes.emplace_back(isPorted[index] ? copyMorphedMesh(model.meshes[index]) : Mesh());
        if (const size_t count = mesh.positions.size(); mesh.skin.joints.empty()) {
            mesh.skin = {{{hips, hipsFromModel}}, 1, std::vector<std::uint16_t>(count), std::vector(count, 1.0F)};
        }
    }
    Diagnostics ignored;
    RT_TRY(studio::StudioModel studio, fromModel(standing, ignored));

    SourceBody body{std::move(studio.meshes), studio::toModelSpace(studio.bones),
                    toModelSpace(standing.skeleton, standing.skeleton.bindPose)};
    const Affine3f unitsFromMeters(Matrix3d(getYUpFromZUp().transpose() / studio::metersPerSourceUnit).cast<float>());
    for (Affine3f& transform : body.modelFromInputBone) {
        transform = unitsFromMeters * transform;
    }
    RT_CHECK(runInParallel(model.meshes.size(), [&](size_t index) -> Status {
        if (isPorted[index]) {
            body.meshes[index].flexes =
                convertMorphsToFlexes(model.meshes[index].morphs, standing.meshes[index], body.modelFromInputBone);
        }
        return {};
    }));
    measureSkinWeights(body);
    return body;
}

}  // namespace rigtailor::source
