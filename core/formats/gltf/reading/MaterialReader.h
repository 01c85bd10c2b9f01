#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// Fills the images, textures and materials of `file`, and the materials and textures of `model`. An image that cannot
/// be loaded causes a warning, and does not become a texture of `model`.
void readMaterials(Document& document, const std::shared_ptr<SourceFile>& file, Diagnostics& diagnostics, Model& model);

bool isKtx2(std::string_view bytes);

}  // namespace rigtailor::gltf
