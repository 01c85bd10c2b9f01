#include "core/garment/FittedModel.h"

#include "core/base/Text.h"
#include "core/garment/JointRefit.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

template <class Value>
std::vector<Value> sliceObject(const std::vector<Value>& values, const GarmentObject& object) {
    return {values.begin() + object.firstVertex, values.begin() + object.getEndVertex()};
}

Skin buildGarmentSkin(std::span<const VertexWeights> weights, std::span<const Affine3f> modelFromBone) {
    Skin skin{.influencesPerVertex = 4};
    std::vector<int> jointByBone(modelFromBone.size(), -1);
    for (const VertexWeights& vertexWeights : weights) {
        for (const auto& [bone, weight] : vertexWeights) {
            if (weight > 0 && jointByBone[bone] < 0) {
                jointByBone[bone] = static_cast<int>(skin.joints.size());
                skin.joints.push_back({bone, computeInverseBindMatrix(modelFromBone[bone])});
            }
            skin.jointIndices.push_back(static_cast<std::uint16_t>(weight > 0 ? jointByBone[bone] : 0));
            skin.weights.push_back(weight);
        }
    }
    return skin;
}

/// Returns `after` - `before`. Deltas below `epsilon` become zero, so that a morph without effect needs no storage.
std::vector<Vector3f> computeDeltas(const std::vector<Vector3f>& before, const std::vector<Vector3f>& after,
                                    const GarmentObject& object, float epsilon) {
    std::vector<Vector3f> deltas = sliceObject(after, object);
    for (size_t vertex = 0; vertex < deltas.size(); ++vertex) {
        deltas[vertex] -= before[object.firstVertex + vertex];
        if (deltas[vertex].norm() < epsilon) {
            deltas[vertex].setZero();
        }
    }
    return deltas;
}

Status addBodyMorphs(const GarmentBinding& binding, const Rigidity& rigidity, const BodyMesh& targetBody,
                     const FitOptions& options, Model& model, const JobControl& job) {
    const GarmentFit base = computeGarmentFit(binding, rigidity, targetBody.surface.positions, options.scalesOffsets);
    for (size_t index = 0; index < targetBody.shapes.size(); ++index) {
        RT_CHECK(job.reportProgress(index / static_cast<double>(targetBody.shapes.size()), "Fitting the morphs"));
        const BodyShape& shape = targetBody.shapes[index];
        const GarmentFit fit = computeGarmentFit(
            binding, rigidity, applyShapes(targetBody, {{shape.name, shape.defaultWeight + 1}}), options.scalesOffsets);
        for (size_t object = 0; object < binding.objects.size(); ++object) {
            model.meshes[object].morphs.push_back(
                {shape.name, computeDeltas(base.positions, fit.positions, binding.objects[object], 1e-6F),
                 computeDeltas(base.normals, fit.normals, binding.objects[object], 1e-4F)});
        }
    }
    return {};
}

/// Garment morphs rotate and scale with their rigid parts. A body morph of the same name takes precedence.
void addGarmentMorphs(const GarmentObject& object, const Rigidity& rigidity, const GarmentFit& fit,
                      const BodyMesh& targetBody, Mesh& mesh) {
    for (const Morph& original : object.mesh.morphs) {
        if (std::ranges::contains(targetBody.shapes, toValidUtf8(original.name), &BodyShape::name)) {
            continue;
        }
        Morph& morph = mesh.morphs.emplace_back(Morph{original.name, original.positionDeltas});
        for (size_t vertex = 0; vertex < morph.positionDeltas.size(); ++vertex) {
            if (const int group = rigidity.groupByVertex[object.firstVertex + vertex]; group >= 0) {
                const PartTransform& transform = fit.transforms[group];
                Vector3f& delta = morph.positionDeltas[vertex];
                const Vector3f rigidDelta =
                    transform.scale * rigidity.groups[group].adjustment.scale * (transform.rotation * delta);
                delta += rigidity.values[object.firstVertex + vertex] * (rigidDelta - delta);
            }
        }
    }
}

/// The meshes already include the selected shape, so each track is offset by the morph's default weight.
std::vector<MorphTrack> expandMorphTracks(const Clip& clip, const BodyMesh& targetBody, int meshCount) {
    std::vector<MorphTrack> tracks;
    for (MorphTrack track : clip.morphs) {
        for (size_t index = 0; index < track.weight.values.size(); ++index) {
            const bool isTangent = track.weight.interpolation == Interpolation::CubicSpline && index % 3 != 1;
            track.weight.values[index] -= isTangent ? 0 : targetBody.shapes[track.morph].defaultWeight;
        }
        for (track.mesh = 0; track.mesh < meshCount; ++track.mesh) {
            tracks.push_back(track);
        }
    }
    return tracks;
}

}  // namespace

Affine3f computeInverseBindMatrix(const Affine3f& modelFromBone) {
    const Affine3f inverse = modelFromBone.cast<double>().inverse().cast<float>();
    return inverse.affine().allFinite() ? inverse : Affine3f::Identity();
}

Model refitRig(const BodyMesh& targetBody, std::span<const Vector3f> bodyPositions) {
    const Model& source = targetBody.model;
    Model rig{.format = source.format, .skeleton = source.skeleton, .clips = source.clips};
    if (!std::ranges::equal(bodyPositions, targetBody.surface.positions)) {
        applyBindPose(rig, refitBindPose(targetBody, bodyPositions), computeHeightRatio(targetBody, bodyPositions));
    }
    return rig;
}

std::vector<Mesh> buildFittedMeshes(const GarmentBinding& binding, const GarmentFit& fit, const GarmentWeights& weights,
                                    const Skeleton& skeleton) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    std::vector<Mesh> meshes;
    for (const GarmentObject& object : binding.objects) {
        Mesh& mesh =
            meshes.emplace_back(object.mesh.name, sliceObject(fit.positions, object), sliceObject(fit.normals, object),
                                object.mesh.uvs, object.mesh.indices, object.mesh.parts);
        mesh.hasFlatNormals = object.mesh.hasFlatNormals;
        mesh.tangents = object.mesh.tangents;
        for (size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
            auto direction = mesh.tangents[vertex].head<3>();
            direction = computeShortestArc(object.mesh.normals[vertex], mesh.normals[vertex]) * Vector3f(direction);
        }
        if (binding.body->hasSkin()) {
            mesh.skin = buildGarmentSkin(
                std::span(weights.perVertex).subspan(object.firstVertex, mesh.positions.size()), modelFromBone);
        }
    }
    return meshes;
}

Result<Model> buildFittedModel(const GarmentBinding& binding, const Rigidity& rigidity, const BodyMesh& targetBody,
                               const FitOptions& options, FitFormat format, const JobControl& job) {
    const std::vector<Vector3f> body = applyShapes(targetBody, options.shape);
    const GarmentFit fit = computeGarmentFit(binding, rigidity, body, options.scalesOffsets);
    Model model = refitRig(targetBody, body);
    model.materials = binding.materials;
    model.textures = binding.textures;
    const auto weights = computeSkinWeights(binding, rigidity, options.rigidWeights, getMaxInfluences(format));
    model.meshes = buildFittedMeshes(binding, fit, weights, model.skeleton);
    if (format == FitFormat::Source) {
        model.clips.clear();
        return model;
    }
    RT_CHECK(addBodyMorphs(binding, rigidity, targetBody, options, model, job));
    for (size_t index = 0; index < binding.objects.size(); ++index) {
        const GarmentObject& object = binding.objects[index];
        Mesh& mesh = model.meshes[index];
        addGarmentMorphs(object, rigidity, fit, targetBody, mesh);
        mesh.attributes = object.mesh.attributes;
        mesh.properties = object.mesh.properties;
        mesh.formatData = object.mesh.formatData;
        writeRigidity(rigidity.settings[index].value, sliceObject(rigidity.values, object), mesh);
    }
    for (Clip& clip : model.clips) {
        clip.morphs = expandMorphTracks(clip, targetBody, static_cast<int>(model.meshes.size()));
    }
    return model;
}

}  // namespace rigtailor::garment
