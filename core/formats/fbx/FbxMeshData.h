#pragma once

#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx/FbxSkin.h"

namespace rigtailor::fbx {

/// Sets the skinning type and blend weights of `geometry` from the skin deformers of `instance`.
Status readSkinningMethod(const FbxMeshInstance& instance, std::span<const std::uint32_t> pointOfVertex,
                          FbxDeformerContext& context, SourceGeometry& geometry);

/// Creates the format data of meshes whose vertices are still in geometry space.
class FbxMeshDataReader {
public:
    explicit FbxMeshDataReader(const FbxNodes& nodes) : m_nodes(nodes) {}

    FormatDataPointer createMeshData(const FbxNode& node, SourceGeometry geometry);

private:
    std::shared_ptr<const LodSettings> findLodSettings(const FbxNode& node);

    const FbxNodes& m_nodes;
    std::map<BoneIndex, std::shared_ptr<const LodSettings>> m_settingsOfGroup;
};

/// Sets `MeshData::nodeScale` of `mesh`, whose vertices are in model space.
void recordNodeScale(Mesh& mesh);

/// Updates the format data of `mesh`, which `mirrorAlongX` has mirrored together with all node axes.
void mirrorMeshData(Mesh& mesh);

}  // namespace rigtailor::fbx
