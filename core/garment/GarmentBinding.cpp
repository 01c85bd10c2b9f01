#include "core/garment/GarmentBinding.h"

#include "core/base/Limits.h"
#include "core/base/Text.h"
#include "core/garment/BindingDiagnostics.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

Vector3f computeOffsetScale(const GarmentObject& object, std::span<const Vector3f> body, float offsetScale) {
    Vector3f scale = Vector3f::Constant(offsetScale);
    for (int axis = 0; axis < 3; ++axis) {
        if (const std::optional<mhclo::ScaleReference>& reference = object.scaleReferences[axis]) {
            scale[axis] = std::abs(body[reference->from][axis] - body[reference->to][axis]) / reference->meters;
        }
    }
    return scale;
}

Vector3f computeAnchorPosition(const mhclo::SurfaceAnchor& anchor, std::span<const Vector3f> body,
                               const Vector3f& offsetScale) {
    const auto& [a, b, c] = anchor.corners;
    return anchor.barycentrics.x() * body[a] + anchor.barycentrics.y() * body[b] + anchor.barycentrics.z() * body[c] +
           offsetScale.cwiseProduct(anchor.offsetInModel);
}

/// The OBJ of a .mhclo file was modeled on a different body, so positions come from the authored binding alone.
void applyAuthoredBinding(const mhclo::MhcloText& authored, GarmentObject& object, GarmentBinding& binding) {
    object.isAuthored = true;
    object.scaleReferences = authored.scaleReferences;
    binding.anchors.append_range(authored.rows);
    MergedSurface originalSurface;
    originalSurface.appendMesh(object.mesh);
    const std::vector<Vector3f>& body = binding.body->surface.positions;
    const Vector3f scale = computeOffsetScale(object, body, 1);
    std::ranges::transform(authored.rows, object.mesh.positions.begin(),
                           [&](const mhclo::SurfaceAnchor& row) { return computeAnchorPosition(row, body, scale); });
    originalSurface.rotateNormals(object.mesh.positions, object.mesh.normals);
    for (size_t vertex = 0; vertex < authored.isHidden.size(); ++vertex) {
        binding.isSkinHidden[vertex] = binding.isSkinHidden[vertex] || authored.isHidden[vertex];
    }
}

Status addGarmentFile(const GarmentFile& file, GarmentBinding& binding) {
    const Model& model = *file.model;
    const auto meshes = findGarmentMeshes(model, file.selection);
    if (meshes.empty()) {
        return makeError("garment.no-objects", {file.path},
                         "The garment has no mesh to fit. Export it with its meshes; those named 'body-reference...' "
                         "or '...-ignore' are skipped.");
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (const auto& [index, key] : meshes) {
        GarmentObject object{binding.files.size(), key, bakeBindPose(model.meshes[index], modelFromBone),
                             static_cast<std::uint32_t>(binding.surface.positions.size()),
                             static_cast<std::uint32_t>(binding.surface.triangles.size())};
        object.mesh.skin = {};
        for (MeshPart& part : object.mesh.parts) {
            part.material += part.material < 0 ? 0 : static_cast<int>(binding.materials.size());
        }
        if (file.authored) {
            applyAuthoredBinding(*file.authored, object, binding);
        }
        RT_CHECK(checkCoordinateRange(object.mesh, {file.path}));
        RT_CHECK(checkLimit(limits::vertices, object.getEndVertex(), {file.path}));
        binding.surface.appendMesh(object.mesh);
        binding.anchors.resize(object.getEndVertex());
        binding.objects.push_back(std::move(object));
    }
    for (Material material : model.materials) {
        for (int* texture : listTextureIndices(material)) {
            *texture += *texture < 0 ? 0 : static_cast<int>(binding.textures.size());
        }
        binding.materials.push_back(std::move(material));
    }
    binding.textures.append_range(model.textures);
    binding.files.push_back(file.path);
    return {};
}

Status anchorToNearestTriangle(const GarmentObject& object, const TriangleTree& tree, GarmentBinding& binding,
                               const JobControl& job) {
    const MergedSurface& skin = binding.body->surface;
    for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
        if (vertex % 4096 == 0) {
            RT_CHECK(job.reportProgress(vertex / static_cast<double>(binding.anchors.size()), "Binding to the body"));
        }
        const Vector3f& position = binding.surface.positions[vertex];
        mhclo::SurfaceAnchor& anchor = binding.anchors[vertex];
        // Welded vertices share one anchor, even where two parts of the body are equidistant.
        if (const std::uint32_t first = binding.surface.weldIndices[vertex]; first != vertex) {
            anchor = binding.anchors[first];
        } else {
            const NearestPoint nearest = tree.findNearest(position);
            anchor = {skin.triangles[nearest.triangle], nearest.barycentrics};
        }
        anchor.offsetInModel = position - computeAnchorPosition(anchor, skin.positions, Vector3f::Zero());
    }
    return {};
}

}  // namespace

size_t GarmentBinding::findObjectIndex(std::uint32_t vertex) const {
    return std::ranges::upper_bound(objects, vertex, {}, &GarmentObject::firstVertex) - objects.begin() - 1;
}

bool GarmentBinding::isTriangleHidden(const TriangleCorners& bodyTriangle) const {
    return std::ranges::any_of(bodyTriangle, [&](std::uint32_t vertex) -> bool { return isSkinHidden[vertex]; });
}

std::vector<std::pair<size_t, std::string>> findGarmentMeshes(const Model& model, const BodyGroupSelection& selection) {
    const std::vector<bool> isVisible = computeMeshVisibility(model, selection);
    std::vector<std::pair<size_t, std::string>> meshes;
    std::map<std::string, int> nameCounts;
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        const std::string name = toValidUtf8(model.meshes[index].name);
        const int occurrence = ++nameCounts[name];
        const std::string lower = toLowerCase(name);
        if (isVisible[index] && !model.meshes[index].indices.empty() && !lower.starts_with("body-reference") &&
            !lower.ends_with("-ignore")) {
            meshes.emplace_back(index, occurrence == 1 ? name : std::format("{} ({})", name, occurrence));
        }
    }
    return meshes;
}

Result<GarmentBinding> bindGarments(std::shared_ptr<const BodyMesh> body, std::span<const GarmentFile> files,
                                    Diagnostics& diagnostics, const JobControl& job) {
    GarmentBinding binding{std::move(body)};
    const MergedSurface& skin = binding.body->surface;
    binding.isSkinHidden.resize(skin.positions.size());
    for (const GarmentFile& file : files) {
        RT_CHECK(addGarmentFile(file, binding));
    }
    const TriangleTree tree(skin.triangles, skin.positions);
    for (const GarmentObject& object : binding.objects) {
        if (!object.isAuthored) {
            RT_CHECK(anchorToNearestTriangle(object, tree, binding, job));
        }
    }
    WeightAccumulator sum;
    binding.nearestWeights.reserve(binding.anchors.size());
    for (const mhclo::SurfaceAnchor& anchor : binding.anchors) {
        for (int corner = 0; corner < 3; ++corner) {
            sum.addWeights(binding.body->getInfluences(anchor.corners[corner]), std::abs(anchor.barycentrics[corner]));
        }
        binding.nearestWeights.push_back(sum.takeLargestWeights());
    }
    binding.clothWeights = binding.nearestWeights;
    addBindingDiagnostics(binding, tree, diagnostics);
    return binding;
}

void evaluateAnchors(const GarmentBinding& binding, const GarmentObject& object,
                     std::span<const Vector3f> bodyPositions, float offsetScale, std::span<Vector3f> fitted) {
    const Vector3f scale = computeOffsetScale(object, bodyPositions, offsetScale);
    for (std::uint32_t vertex = object.firstVertex, end = object.getEndVertex(); vertex < end; ++vertex) {
        fitted[vertex] = computeAnchorPosition(binding.anchors[vertex], bodyPositions, scale);
    }
}

}  // namespace rigtailor::garment
