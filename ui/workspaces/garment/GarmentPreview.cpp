#include "ui/workspaces/garment/GarmentPreview.h"

#include "core/animation/Sampling.h"
#include "core/garment/Distortion.h"
#include "core/garment/FittedModel.h"
#include "core/garment/JointRefit.h"
#include "core/garment/PokeThrough.h"

#include <algorithm>

namespace rigtailor::ui::workspaces {
namespace {

using namespace garment;
using namespace render;

/// Returns the body model without the triangles that garments hide.
Model createVisibleBody(const operations::BoundGarmentSetup& boundSetup) {
    Model model = boundSetup.bodyMesh->model;
    model.clips.clear();
    size_t triangle = 0;
    auto position = boundSetup.bodyMesh->surface.positions.begin();
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (Mesh& mesh : model.meshes) {
        std::ranges::generate(mesh.positions, [&] { return *position++; });
        for (SkinJoint& joint : mesh.skin.joints) {
            joint.boneFromMesh = computeInverseBindMatrix(modelFromBone[joint.bone]);
        }
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            if (boundSetup.binding.isTriangleHidden(boundSetup.bodyMesh->surface.triangles[triangle++])) {
                mesh.indices[first + 1] = mesh.indices[first + 2] = mesh.indices[first];
            }
        }
    }
    return model;
}

std::vector<VertexValues> splitByMesh(const Model& model, const std::vector<Vector3f>& values) {
    std::vector<VertexValues> slices;
    auto next = values.begin();
    for (const Mesh& mesh : model.meshes) {
        slices.push_back(std::make_shared<const std::vector<Vector3f>>(next, next + std::ssize(mesh.positions)));
        next += std::ssize(mesh.positions);
    }
    return slices;
}

ModelInstance createMeshInstance(std::shared_ptr<const Model> model, const std::vector<Affine3f>& modelFromBone,
                                 std::vector<MeshOverrides> overrides) {
    ModelInstance instance{
        .model = std::move(model), .modelFromBone = modelFromBone, .meshOverrides = std::move(overrides)};
    instance.boneStyles.assign(modelFromBone.size(), BoneStyle{.isHidden = true});
    return instance;
}

}  // namespace

GarmentPreview::GarmentPreview(std::shared_ptr<const operations::BoundGarmentSetup> boundSetup,
                               const FitParameters& parameters)
    : m_boundSetup(std::move(boundSetup)), m_parameters(parameters), m_weightParameters(parameters),
      m_bodyModel(std::make_shared<const Model>(createVisibleBody(*m_boundSetup))),
      m_bounds(computeModelBounds(*m_bodyModel)) {
    m_variants[Configured].rigidity = computeRigidity(m_boundSetup->binding, parameters.edits, m_diagnostics);
    m_variants[NonRigid].rigidity = createZeroRigidity(m_boundSetup->binding);
    reshapeBody();
    for (FitVariant& fitVariant : m_variants) {
        refitVariant(fitVariant, true);
    }
}

void GarmentPreview::setParameters(const FitParameters& parameters, bool isPreview) {
    const bool isReshaped = parameters.options != m_parameters.options;
    const bool isEdited = parameters.edits != m_parameters.edits;
    const bool needsWeights =
        !isPreview && (parameters.edits != m_weightParameters.edits ||
                       parameters.options.rigidWeights != m_weightParameters.options.rigidWeights);
    m_parameters = parameters;
    if (needsWeights) {
        m_weightParameters = parameters;
    }
    if (isEdited) {
        m_diagnostics.clear();
        m_variants[Configured].rigidity = computeRigidity(m_boundSetup->binding, parameters.edits, m_diagnostics);
        m_variants[NonRigid].coloring.reset();
    }
    if (isReshaped) {
        reshapeBody();
        refitVariant(m_variants[NonRigid], false);
    }
    if (isReshaped || isEdited || needsWeights) {
        refitVariant(m_variants[Configured], needsWeights);
    }
}

void GarmentPreview::setDepths(std::array<std::vector<float>, 2> depths) {
    for (const Variant variant : {Configured, NonRigid}) {
        m_variants[variant].depths = std::move(depths[variant]);
        m_variants[variant].coloring.reset();
    }
}

void GarmentPreview::reshapeBody() {
    const BodyMesh& body = *m_boundSetup->bodyMesh;
    m_bodyPositions = std::make_shared<const std::vector<Vector3f>>(applyShapes(body, m_parameters.options.shape));
    m_bindPose = refitBindPose(body, *m_bodyPositions);
    m_heightRatio = computeHeightRatio(body, *m_bodyPositions);
    m_boneFromModel = toModelSpace(body.model.skeleton, m_bindPose);
    std::ranges::transform(m_boneFromModel, m_boneFromModel.begin(), computeInverseBindMatrix);
    std::vector<Vector3f> normals;
    body.surface.rotateNormals(*m_bodyPositions, normals);
    m_bodyOverrides = createOverrides(*m_bodyModel, *m_bodyPositions, normals);
}

void GarmentPreview::refitVariant(FitVariant& variant, bool updatesWeights) {
    const GarmentBinding& binding = m_boundSetup->binding;
    variant.fit = computeGarmentFit(binding, variant.rigidity, *m_bodyPositions, m_parameters.options.scalesOffsets);
    if (updatesWeights) {
        variant.weights = computeSkinWeights(binding, variant.rigidity, m_parameters.options.rigidWeights);
        Model model{.skeleton = m_bodyModel->skeleton, .materials = binding.materials, .textures = binding.textures};
        model.skeleton.bindPose = m_bindPose;
        model.meshes = buildFittedMeshes(binding, variant.fit, variant.weights, model.skeleton);
        for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
            for (const VertexAttribute& attribute : binding.objects[mesh].mesh.attributes) {
                if (attribute.name.starts_with("TEXCOORD_")) {
                    model.meshes[mesh].attributes.push_back(attribute);
                }
            }
        }
        variant.model = std::make_shared<const Model>(std::move(model));
    }
    variant.overrides = createOverrides(*variant.model, variant.fit.positions, variant.fit.normals);
    variant.coloring.reset();
}

std::vector<MeshOverrides> GarmentPreview::createOverrides(const Model& model, const std::vector<Vector3f>& positions,
                                                           const std::vector<Vector3f>& normals) const {
    const std::vector<VertexValues> positionsByMesh = splitByMesh(model, positions);
    const std::vector<VertexValues> normalsByMesh = splitByMesh(model, normals);
    std::vector<MeshOverrides> overrides;
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        MeshOverrides& meshOverrides = overrides.emplace_back(positionsByMesh[mesh], normalsByMesh[mesh]);
        for (const SkinJoint& joint : model.meshes[mesh].skin.joints) {
            meshOverrides.boneFromMesh.push_back(m_boneFromModel[joint.bone]);
        }
    }
    return overrides;
}

std::vector<Affine3f> GarmentPreview::computePose(int clip, float seconds) const {
    const Model& rig = m_boundSetup->bodyMesh->model;
    Pose pose = m_bindPose;
    if (clip >= 0 && clip < std::ssize(rig.clips)) {
        pose = animation::samplePose(rig.skeleton, rig.clips[clip], seconds);
        for (size_t bone = 0; bone < pose.size(); ++bone) {
            pose[bone].translation = retargetTranslation(pose[bone].translation, rig.skeleton.bindPose[bone],
                                                         m_bindPose[bone], m_heightRatio);
        }
    }
    return toModelSpace(rig.skeleton, pose);
}

ModelInstance GarmentPreview::createBodyInstance(const std::vector<Affine3f>& modelFromBone) const {
    return createMeshInstance(m_bodyModel, modelFromBone, m_bodyOverrides);
}

std::vector<Vector3f> GarmentPreview::skinGarments(Variant variant, std::span<const Affine3f> modelFromBone) const {
    std::vector<Affine3f> skinMatrices(modelFromBone.size());
    for (size_t bone = 0; bone < skinMatrices.size(); ++bone) {
        skinMatrices[bone] = modelFromBone[bone] * m_boneFromModel[bone];
    }
    std::vector<Vector3f> posed = m_variants[variant].fit.positions;
    for (size_t vertex = 0; vertex < posed.size(); ++vertex) {
        posed[vertex] = skinPosition(posed[vertex], m_variants[variant].weights.perVertex[vertex], skinMatrices);
    }
    return posed;
}

std::vector<float> GarmentPreview::computeColorValues(Variant variant, std::span<const Affine3f> modelFromBone,
                                                      GarmentColoring coloring) const {
    // Both variants use the same groups, so that a part can be compared with its non-rigid version.
    if (coloring == GarmentColoring::Group) {
        return std::vector<float>(rigidity().groupByVertex.begin(), rigidity().groupByVertex.end());
    }
    if (coloring == GarmentColoring::Distortion) {
        return computeEdgeStrains(m_boundSetup->binding, rigidity(), skinGarments(variant, modelFromBone));
    }
    // Small meshes are probed synchronously, so that the colors update during a slider drag.
    const GarmentBinding& binding = m_boundSetup->binding;
    if (coloring == GarmentColoring::PokeThrough &&
        binding.surface.triangles.size() + binding.body->surface.triangles.size() < 50'000) {
        return *SkinProbe(binding, *m_bodyPositions).measureDepths(m_variants[variant].fit.positions);
    }
    std::vector<float> values =
        coloring == GarmentColoring::Rigidity ? m_variants[variant].rigidity.values : m_variants[variant].depths;
    values.resize(rigidity().values.size());
    return values;
}

ModelInstance GarmentPreview::createGarmentInstance(Variant variant, const std::vector<Affine3f>& modelFromBone,
                                                    GarmentColoring coloring) const {
    const FitVariant& fitVariant = m_variants[variant];
    ModelInstance instance = createMeshInstance(fitVariant.model, modelFromBone, fitVariant.overrides);
    if (coloring == GarmentColoring::Material) {
        return instance;
    }
    const auto isSame = [](const Affine3f& a, const Affine3f& b) { return a.matrix() == b.matrix(); };
    if (fitVariant.coloring != coloring || (coloring == GarmentColoring::Distortion &&
                                            !std::ranges::equal(modelFromBone, fitVariant.coloredPose, isSame))) {
        fitVariant.coloring = coloring;
        fitVariant.coloredPose = modelFromBone;
        fitVariant.colors = splitByMesh(
            *fitVariant.model, mapGarmentColors(coloring, computeColorValues(variant, modelFromBone, coloring)));
    }
    for (size_t mesh = 0; mesh < instance.meshOverrides.size(); ++mesh) {
        instance.meshOverrides[mesh].colors = fitVariant.colors[mesh];
    }
    return instance;
}

}  // namespace rigtailor::ui::workspaces
