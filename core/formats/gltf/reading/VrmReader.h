#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

VrmVersion detectVrmVersion(const json& root);

/// Returns the nodes of the humanoid map of a VRM or VRMA file, by VRM 1.0 role name.
std::map<std::string, int> readHumanoid(const json& root);

/// Returns the VRM 0 name of the VRM 1.0 role `role`.
std::string toVrm0Role(std::string role);

/// Returns `asset.copyright`, and the metadata of a VRM file.
ModelMetadata readMetadata(const json& root);

/// The VRM 1.0 name and the VRM 0 name of each expression preset that both versions have.
std::span<const std::pair<std::string_view, std::string_view>> listVrm0Presets();

/// Fills the expressions of `model`, whose meshes must be read. `meshOfNode` is -1 for a node without a mesh.
Status readExpressions(const Document& document, const std::shared_ptr<const SourceFile>& file,
                       std::span<const int> meshOfNode, Model& model);

}  // namespace rigtailor::gltf
