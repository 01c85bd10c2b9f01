#pragma once

#include "core/base/FilePlan.h"
#include "core/base/ReadContext.h"
#include "core/formats/studio/StudioModel.h"
#include "core/source/port/PortReport.h"

namespace rigtailor::source {

struct PortSettings;

/// studiomdl's limit. It includes the materials that only a skin uses.
inline constexpr size_t maxPortMaterials = 32;

/// Except in a preview, a VTF in the output directory that was encoded from the same input is reused without decoding.
enum class TextureEncoding {
    Final,
    /// A new or changed texture is decoded, to report errors, but its planned file is a placeholder. For a dry run.
    Skipped,
    /// Textures are limited to 1024 pixels per side and cached in the process. The files must not be written.
    Preview,
};

/// One skin of the input: the model's material that replaces each material, both as indices into `Model::materials`.
using MaterialReplacements = std::map<int, int>;

struct PortMaterialRequest {
    /// Its materials must have their original `textureMapping`, which is compared with that of their other textures.
    const Model& model;
    const PortSettings& settings;
    fs::path outputDirectory;                      ///< The parent of `materials`.
    std::string materialDirectory;                 ///< `$cdmaterials`, with forward slashes and no trailing one.
    std::vector<MaterialReplacements> inputSkins;  ///< The skins after skin 0.
    /// Indices into `Model::materials` that are never merged with others, such as those of eyeballs.
    std::vector<int> unmergedMaterials;
    TextureEncoding encoding = TextureEncoding::Final;
};

struct PortMaterial {
    std::string name;  ///< Unique, and valid in an SMD and as a file name.
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    bool isDoubleSided = false;
    SharedBytes baseTexture;  ///< A VTF. Empty if the material refers to a texture of the game.
};

struct PortMaterials {
    std::vector<PortMaterial> materials;  ///< Indexed by `MeshPart::material`. Those of other skins are last.
    /// The index in `materials` by the index in `Model::materials`, for each material that a triangle uses.
    std::map<int, int> indicesByInputMaterial;
    /// The rows of `$texturegroup`, skin 0 first, with one column per material that varies. Empty for a single skin.
    std::vector<std::vector<std::string>> skinFamilies;
    FilePlan files;  ///< The VMT and VTF files.

    std::vector<std::string> listNames() const;
    bool hasTranslucentMaterial() const;
};

/// Converts each material that `meshes` use to a VMT and its textures, and renumbers the meshes' parts to match. A
/// Source material keeps its shader, parameters and VTF files. Beyond `maxPortMaterials`, materials are merged into
/// atlases, which changes UVs, so no two parts of a mesh may share a vertex. A missing or malformed texture is replaced
/// by a flat color. Every loss is added to `report`. Fails if a texture of the settings cannot be read, if memory is
/// insufficient, or on cancellation.
Result<PortMaterials> convertPortMaterials(const PortMaterialRequest& request, std::span<studio::StudioMesh> meshes,
                                           PortReport& report, ReadContext& context);

}  // namespace rigtailor::source
