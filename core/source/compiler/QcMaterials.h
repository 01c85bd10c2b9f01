#pragma once

#include "core/formats/mdl/ModelAppearance.h"
#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Returns the index of the material that a QC calls `name`, or -1. Letter case and extensions are ignored, and so are
/// directories if there is no other match.
int findQcMaterial(std::span<const std::string> materials, std::string_view name);

/// Sets `appearance.skins` from the first `$texturegroup` of `qc`, and adds the materials that only it names.
Status addQcSkins(mdl::ModelAppearance& appearance, const QcDescription& qc);

/// Applies each `$renamematerial` of `qc`.
void renameQcMaterials(std::span<std::string> materials, const QcDescription& qc);

}  // namespace rigtailor::source
