#pragma once

#include "core/formats/vmt/Vmt.h"
#include "core/model/Model.h"

#include <functional>

namespace rigtailor::source {

/// The VMT of a Source material with its texture files, which a port carries over.
struct VmtMaterialData : FormatData {
    vmt::Vmt vmt;
    std::map<std::string, Texture> textures;  ///< By parameter, such as "$bumpmap". Missing files have no entry.
};

/// Returns whether `value` of the lowercase `parameter` is the path of a texture file.
bool isTextureReference(std::string_view parameter, std::string_view value);

/// Returns "$iris" for an eye material without a base texture, and otherwise "$basetexture".
std::string getBaseTextureParameter(const vmt::Vmt& vmt);

/// Converts VMTs to materials of one model, which must outlive it.
class VmtMaterialConverter {
public:
    /// Returns the texture at a VMT's texture path, or `std::nullopt` if it is missing. Textures of the same file must
    /// share their bytes.
    using TextureLoader = std::function<std::optional<Texture>(std::string_view path)>;

    VmtMaterialConverter(Model& model, TextureLoader loadTexture)
        : m_model(model), m_loadTexture(std::move(loadTexture)) {}

    /// Approximates `vmt` in `material`: color, transparency, base texture, normal map, emission, phong and light warp.
    /// Adds the textures to the model, and attaches a `VmtMaterialData`. Returns false if the base texture is missing.
    bool convertMaterial(const vmt::Vmt& vmt, Material& material);

    void setBaseTexture(const Texture& texture, Material& material);

private:
    /// Returns the bytes of an image derived from two textures, or `std::nullopt` if they cannot be decoded.
    using Conversion = std::optional<std::string> (*)(const Texture& texture, const Texture* mask);

    /// Returns the index in the model of `texture` after `convert`, which may be null; or -1 if there is no result.
    int addTexture(const Texture* texture, Conversion convert = nullptr, const Texture* mask = nullptr);
    void convertEmission(const VmtMaterialData& data, Material& material);

    Model& m_model;
    TextureLoader m_loadTexture;
    /// By the arguments of `addTexture`. A texture is identified by the address of its bytes.
    std::map<std::array<std::uintptr_t, 3>, int> m_indices;
};

}  // namespace rigtailor::source
