#pragma once

#include "ui/render/Camera.h"
#include "ui/render/PosedMesh.h"
#include "ui/render/Surface.h"

#include <QImage>

#include <map>

/// The software equivalent of resources/shaders/mesh.frag, which it must match.
namespace rigtailor::render {

/// RGBA8888 images, parallel to `Surface::textures`.
using SurfaceImages = std::array<QImage, TextureRoleCount>;

/// Returns the multiplicative and additive terms of the lighting. `specular` is `Surface::specular`.
Vector2f computeLighting(const Vector3f& normalInView, const Vector2f& specular = getDefaultSpecular());

/// Returns the texel of `image` that is nearest to `uv`, with components in [0, 1].
Vector4f sampleImage(const QImage& image, const Vector2f& uv, const TextureMapping& mapping);

/// Returns false if per-vertex lighting and `Mesh::uvs` suffice to draw `surface`.
bool needsPixelShader(const Surface& surface);

/// The vertex attributes of one posed mesh.
struct ShaderInputs {
    PosedMesh worldMesh;
    std::vector<Vector4f> tangentsInWorld;
    std::map<int, std::vector<Vector2f>> uvSets;

    /// Adds the tangents and UV sets that `surface` uses.
    void addAttributes(const ModelInstance& instance, size_t meshIndex, const Surface& surface);
};

/// Evaluates a surface per pixel. The constructor's arguments must outlive it.
class PixelShader {
public:
    PixelShader(const Surface& surface, const SurfaceImages& images, const ShaderInputs& inputs, const View& view,
                bool isMirrored);

    /// Returns the clip-space offset of `vertex`, which is zero except for an outline.
    Vector4f computeClipOffset(std::uint32_t vertex) const;

    /// Selects the triangle that `barycentrics` refers to in the following functions.
    void setTriangle(const std::array<std::uint32_t, 3>& vertices);

    /// Returns white if `role`, which must use a UV set, has no texture.
    Vector4f sampleTexture(size_t role, const Vector3f& barycentrics) const;

    /// Returns the sRGB color of a pixel with the color `base`. It may exceed 1.
    Vector3f computeColor(const Vector3f& base, const Vector3f& barycentrics, bool isFront) const;

private:
    /// Returns the tangent of the selected triangle from its normal map coordinates, as in `Mesh::tangents`.
    Vector4f deriveTangent(const Vector3f& normalInWorld) const;
    Vector3f computeWorldNormal(const Vector3f& barycentrics) const;
    Vector3f applyToon(const Vector3f& base, const Vector3f& barycentrics, const Vector3f& normalInView) const;
    Vector3f applySphere(const Vector3f& color, const Vector3f& normalInView) const;

    const Surface& m_surface;
    const SurfaceImages& m_images;
    const ShaderInputs& m_inputs;
    const View& m_view;
    bool m_isMirrored;
    std::array<Eigen::Affine2f, uvRoleCount> m_uvTransforms;

    std::array<std::uint32_t, 3> m_vertices{};
    std::array<Eigen::Matrix<float, 2, 3>, uvRoleCount> m_uvs;  ///< One column per corner, in image coordinates.
    std::array<Vector3f, 2> m_edges;                            ///< From the first corner to the others.
};

}  // namespace rigtailor::render
