#include "core/source/compiler/MeshSources.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFile.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

/// Returns whether `path` has a third-party compiler format, whose transform conventions RigTailor does not emulate.
bool isUnsupportedMesh(const fs::path& path) {
    return std::ranges::contains(std::array{".fbx", ".glb", ".gltf", ".obj", ".vrm"}, getLowerExtension(path));
}

void applyScaleAndNames(StudioModel& model, const QcDescription& qc, double scale) {
    for (StudioBone& bone : model.bones) {
        bone.name = qc.resolveBoneName(bone.name);
        bone.parentFromBone.translation() *= scale;
    }
    for (StudioMesh& mesh : model.meshes) {
        for (Vector3f& position : mesh.positions) {
            position *= static_cast<float>(scale);
        }
        for (StudioFlex& flex : mesh.flexes) {
            for (FlexDelta& delta : flex.deltas) {
                delta.position *= static_cast<float>(scale);
            }
        }
    }
}

}  // namespace

Result<MeshSources> readMeshSources(const QcDescription& qc, StudioDetail detail, ReadContext& context) {
    const std::set<std::string> keptByName = qc.collectRequiredBones();
    const std::vector<const QcMesh*> meshes = qc.listMeshes();
    std::set<fs::path> visitedPaths;
    MeshSources sources;
    for (size_t index = 0; index < meshes.size(); ++index) {
        const QcFileUse& file = meshes[index]->file;
        if (!visitedPaths.insert(file.resolvedPath.value_or(file.requestedPath)).second) {
            continue;
        }
        if (!file.resolvedPath || isUnsupportedMesh(*file.resolvedPath)) {
            sources.missing.push_back(meshes[index]);
            continue;
        }
        const auto count = static_cast<double>(meshes.size());
        const auto completed = static_cast<double>(index);
        ReadContext fileContext{context.files, context.diagnostics,
                                context.job.createSubrange(completed / count, (completed + 1) / count)};
        RT_CHECK(fileContext.job.reportProgress(0, "Reading " + formatPath(file.resolvedPath->filename())));
        const size_t diagnosticCount = context.diagnostics.size();
        RT_TRY(StudioModel model, readStudioFile(*file.resolvedPath, detail, fileContext));
        const bool needsWeights = std::ranges::any_of(model.bones, [&](const StudioBone& bone) {
            return !keptByName.contains(toLowerCase(qc.resolveBoneName(bone.name)));
        });
        if (detail == StudioDetail::Skeleton && needsWeights) {
            context.diagnostics.resize(diagnosticCount);
            RT_TRY(model, readStudioFile(*file.resolvedPath, StudioDetail::Full, fileContext));
        }
        applyScaleAndNames(model, qc, file.scale);
        sources.loaded.push_back({meshes[index], std::move(model)});
    }
    return sources;
}

std::array<BoneWeight, 3> compileWeights(std::span<const BoneWeight> influences) {
    constexpr float minWeight = 0.05F;
    std::array<BoneWeight, 3> kept{{{noBone}, {noBone}, {noBone}}};
    std::ranges::partial_sort_copy(influences, kept, [](const BoneWeight& a, const BoneWeight& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
    });
    for (BoneWeight& influence : std::span(kept).subspan(1)) {
        influence.weight = influence.weight < minWeight ? 0 : influence.weight;
    }
    const float sum = kept[0].weight + kept[1].weight + kept[2].weight;
    for (BoneWeight& influence : kept) {
        influence.weight /= sum;
    }
    return kept;
}

}  // namespace rigtailor::source
