#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/ModelAppearance.h"

namespace rigtailor::source {

/// The irises of a model. The eye shaders project them onto the eyeballs, so each is drawn as a copy of its eyeball's
/// triangles, just above them, with projected texture coordinates.
class Irises {
public:
    Irises() = default;

    /// Loads the `$iris` texture of each eyeball whose material in `skin` has an eye shader. If that material or
    /// texture is missing, a generic iris is used. `skin` maps material indices, and may be empty.
    Irises(const mdl::ModelAppearance& appearance, std::span<const int> skin, const fs::path& modelFile,
           ReadContext& context);

    /// Per mesh of `buildModel`: the mesh of the appearance that contains the eyeball. The two have the same morphs.
    const std::vector<int>& sourceMeshes() const { return m_sourceMeshes; }

    /// Returns a model with the appearance's skeleton, and the irises at the gaze that `values` select.
    Model buildModel(const mdl::FlexRules& rules, const mdl::FlexValues& values) const;

private:
    studio::StudioModel m_geometry;
    std::vector<int> m_sourceMeshes;
    std::vector<mdl::Eyeball> m_eyeballs;  ///< Per mesh.
    std::vector<Material> m_materials;     ///< Per mesh.
    std::vector<Texture> m_textures;
};

}  // namespace rigtailor::source
