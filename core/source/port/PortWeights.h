#pragma once

#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

/// Replaces the influences of each vertex of `mesh` by the result of `edit`, which receives a copy and the vertex.
template <class Edit>
void editInfluences(studio::StudioMesh& mesh, const Edit& edit) {
    std::vector<BoneWeight> edited;
    std::vector<std::uint32_t> starts{0};
    std::vector<BoneWeight> influences;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        influences.assign_range(mesh.getInfluences(vertex));
        edit(influences, vertex);
        edited.append_range(influences);
        starts.push_back(static_cast<std::uint32_t>(edited.size()));
    }
    mesh.influences = std::move(edited);
    mesh.influenceStarts = std::move(starts);
}

/// Replaces the bone of each weight in `meshes` by its entry in `boneRemap`, and adds up the weights of one bone.
void remapMeshBones(std::span<studio::StudioMesh> meshes, std::span<const BoneIndex> boneRemap);

/// Applies studiomdl's limits to `meshes`, which are bound to `skeleton`: at most three weights per vertex, none below
/// 0.05. A removed weight is added to the influence that changes the deformation least. Sorts by descending weight.
void limitMeshWeights(std::span<studio::StudioMesh> meshes, const PortSkeleton& skeleton, PortReport& report);

}  // namespace rigtailor::source
