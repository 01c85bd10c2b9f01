#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/vmt/Vmt.h"
#include "core/model/Model.h"
#include "core/source/port/materials/TextureRecipe.h"

namespace rigtailor::source {

struct PortMaterialSettings;

/// A VMT whose textures have no paths yet.
struct VmtPlan {
    vmt::Vmt vmt;
    std::map<std::string, TextureRecipe> textures;  ///< By parameter, such as "$basetexture".
};

struct MaterialPlan {
    std::string name;
    VmtPlan converted;                ///< VertexLitGeneric, derived from the `Material`.
    std::optional<VmtPlan> original;  ///< The input's own VMT, which has precedence. An atlas discards it.
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    bool isDoubleSided = false;
    bool isMergeable = true;

    const VmtPlan& getVmtPlan() const { return original ? *original : converted; }
};

struct MaterialLosses {
    std::map<std::string, std::vector<std::string>> materialsByFeature;  ///< The features that were dropped.
    std::vector<std::string> missingFiles;                               ///< Base textures that became a flat color.
    std::vector<std::string> externalTextures;  ///< Other missing textures, to which a VMT still refers.
};

/// Returns the constant texture for `parameter` that has no effect on a material with `plan`.
TextureRecipe createNeutralTexture(const std::string& parameter, const VmtPlan& plan);

/// Converts `material`, whose textures are those of `model`, after applying `settings`. Fails if an image in `settings`
/// cannot be read.
Result<MaterialPlan> planMaterial(const Model& model, Material material, const PortMaterialSettings& settings,
                                  MaterialLosses& losses, FileSource& files);

}  // namespace rigtailor::source
