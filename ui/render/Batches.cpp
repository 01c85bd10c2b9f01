#include "ui/render/Batches.h"

#include "ui/render/LabelPainting.h"

namespace rigtailor::render {
namespace {

enum class Pass { Opaque, Outline, Blended, Wireframe, GhostDepth, GhostColor };

std::optional<Surface> createGhostSurface(Pass pass, const ModelInstance& instance, const Surface& solid,
                                          const ViewOptions& options) {
    if (!options.showsMesh || (pass != Pass::GhostDepth && pass != Pass::GhostColor)) {
        return std::nullopt;
    }
    // A depth prepass restricts the color pass to the nearest surface.
    Surface surface{.color = toVector(resolveColor(instance.ghostColor, options.colors.ghost)),
                    .isBlended = true,
                    .hasFlatNormals = solid.hasFlatNormals};
    surface.color.w() = pass == Pass::GhostColor ? 0.28F : 0;
    return surface;
}

/// Many files mark an entire body as blended, so its opaque fragments must still write depth.
Surface createOpaqueSurface(Surface surface) {
    if (surface.isBlended) {
        surface.alphaCutoff = 0.95F;
        surface.isBlended = false;
    }
    return surface;
}

Surface createOutlineSurface(const Surface& opaque) {
    Surface outline{
        .alphaCutoff = opaque.alphaCutoff, .shading = Shading::Outline, .outlineWidth = opaque.outlineWidth};
    outline.color.w() = opaque.color.w();
    outline.outlineColor = opaque.outlineColor;
    if (opaque.alphaCutoff > 0) {
        outline.textures[BaseMap] = opaque.textures[BaseMap];
    }
    return outline;
}

std::optional<Surface> createSolidSurface(Pass pass, const Surface& surface, const ViewOptions& options) {
    if (pass == Pass::Wireframe && options.showsWireframe) {
        return Surface{.color = options.showsMesh ? Vector4f(0, 0, 0, 0.45F) : toVector(options.colors.secondaryText),
                       .isBlended = true,
                       .writesDepth = false,
                       .isDoubleSided = surface.isDoubleSided,
                       .isWireframe = true};
    }
    if (pass == Pass::Opaque && options.showsMesh) {
        return createOpaqueSurface(surface);
    }
    if (pass == Pass::Outline && options.showsMesh && surface.outlineWidth > 0) {
        return createOutlineSurface(createOpaqueSurface(surface));
    }
    if (pass == Pass::Blended && options.showsMesh && surface.isBlended) {
        Surface blended = surface;
        blended.writesDepth = false;
        return blended;
    }
    return std::nullopt;
}

/// Returns one batch per visible mesh part, with the surface of its material.
std::vector<Batch> listVisibleParts(const DrawList& list, const ViewOptions& options) {
    std::vector<Batch> parts;
    for (size_t index = 0; index < list.instances.size(); ++index) {
        const ModelInstance& instance = list.instances[index];
        for (size_t mesh = 0; mesh < instance.model->meshes.size(); ++mesh) {
            for (const MeshPart& part : instance.model->meshes[mesh].parts) {
                if (instance.visibleMeshes[mesh] && part.indexCount > 0) {
                    parts.push_back({index, mesh, part, createSurface(instance, mesh, part, options)});
                }
            }
        }
    }
    return parts;
}

}  // namespace

std::vector<Batch> buildBatches(const DrawList& list, const ViewOptions& options) {
    const std::vector<Batch> parts = listVisibleParts(list, options);
    std::vector<Batch> batches;
    for (const Pass pass :
         {Pass::Opaque, Pass::Outline, Pass::Blended, Pass::Wireframe, Pass::GhostDepth, Pass::GhostColor}) {
        for (const Batch& batch : parts) {
            const ModelInstance& instance = list.instances[batch.instance];
            const auto surface = instance.style == InstanceStyle::Ghost
                                     ? createGhostSurface(pass, instance, batch.surface, options)
                                     : createSolidSurface(pass, batch.surface, options);
            if (surface) {
                batches.push_back({batch.instance, batch.mesh, batch.part, *surface});
            }
        }
    }
    return batches;
}

const std::array<Vector3f, 5>& getWeightRamp() {
    static const std::array<Vector3f, 5> ramp{Vector3f(0.16F, 0.22F, 0.62F), Vector3f(0.1F, 0.72F, 0.86F),
                                              Vector3f(0.25F, 0.82F, 0.3F), Vector3f(0.98F, 0.86F, 0.2F),
                                              Vector3f(0.95F, 0.2F, 0.16F)};
    return ramp;
}

Vector3f sampleWeightRamp(float weight) {
    const auto& ramp = getWeightRamp();
    const float position = std::clamp(weight, 0.0F, 1.0F) * static_cast<float>(ramp.size() - 1);
    const size_t stop = std::min(static_cast<size_t>(position), ramp.size() - 2);
    return ramp[stop] + (position - static_cast<float>(stop)) * (ramp[stop + 1] - ramp[stop]);
}

std::vector<float> computeBoneWeights(const Mesh& mesh, BoneIndex bone) {
    const Skin& skin = mesh.skin;
    std::vector<float> weights(mesh.positions.size());
    for (size_t influence = 0; influence < skin.weights.size(); ++influence) {
        if (skin.joints[skin.jointIndices[influence]].bone == bone) {
            weights[influence / skin.influencesPerVertex] += skin.weights[influence];
        }
    }
    return weights;
}

}  // namespace rigtailor::render
