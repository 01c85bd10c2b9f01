#pragma once

#include "core/formats/common/TextureSearch.h"
#include "core/formats/fbx/FbxDocument.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// Adds the materials that meshes use to a model, with their textures.
class FbxMaterialConverter {
public:
    FbxMaterialConverter(const FbxDocument& document, ReadContext& context, Model& model);

    /// Replaces the `material` of each part of `mesh`, an index into the materials of `node`, with the model's index.
    /// Textures select a UV set by name, so meshes with different `uvSetNames` may get separate copies of a material.
    void assignMaterials(const FbxObject& node, std::span<const std::string> uvSetNames, Mesh& mesh);

    /// Moves the textures to the model, and reports the missing ones.
    void finish() &&;

private:
    Model& m_model;
    bool m_hasPbrFactors;  ///< Whether the exporter encodes roughness and metalness in Phong properties.
    formats::EmbeddedImages m_embeddedImages;
    formats::TextureSearch m_textures;
    /// Keyed by the material and the UV set of each of its textures.
    std::map<std::pair<const FbxObject*, std::array<int, 7>>, int> m_indexOfMaterial;
};

}  // namespace rigtailor::fbx
