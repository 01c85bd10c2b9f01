#pragma once

#include "core/math/TriangleRasterizer.h"
#include "ui/render/Batches.h"
#include "ui/render/PixelShader.h"

#include <span>

namespace rigtailor::render {

/// Interpolated attributes: UV (2), color (3), then the multiplicative and additive light terms for the front face (2)
/// and the back face (2). With a `PixelShader`, barycentric coordinates (3) replace the light terms.
using RasterShading = Eigen::Matrix<float, 9, 1>;

struct RasterVertex {
    Vector4f clip;
    RasterShading shading;
};

/// The color attribute is the weight of `weightBone`, or the vertex color if that is `noBone`.
std::vector<RasterVertex> transformVertices(const ModelInstance& instance, size_t meshIndex, const PosedMesh& worldMesh,
                                            BoneIndex weightBone, const View& view);

/// Rasterizes triangles into an RGB32 image. QPainter's polygons support neither depth testing nor textures.
class Rasterizer {
public:
    explicit Rasterizer(QImage& image);

    /// Sets the render state for subsequent triangles. `texture` is the RGBA8888 base color texture, or null.
    /// `shader` is null for per-vertex lighting, and otherwise must be valid during `drawTriangles`.
    void setSurface(const Surface& surface, const QImage& texture, bool isMirrored, PixelShader* shader);
    void drawTriangles(std::span<const RasterVertex> vertices, std::span<const std::uint32_t> indices);

private:
    void drawClippedTriangle(const std::array<const RasterVertex*, 3>& corners);
    void drawTriangle(const RasterVertex& a, const RasterVertex& b, const RasterVertex& c);
    /// Returns false if the alpha test discards the fragment.
    bool shadePixel(const RasterShading& shading, bool isFront, QRgb& pixel) const;

    TriangleRasterizer m_rasterizer;
    QRgb* m_pixels;
    Surface m_surface;
    QImage m_texture;
    RasterState m_state;
    PixelShader* m_shader = nullptr;
};

}  // namespace rigtailor::render
