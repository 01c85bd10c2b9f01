#include "ui/render/Rasterizer.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::render {
namespace {

/// Returns the signed clip-space distance, which is positive in front of the near plane.
float getNearPlaneDistance(const RasterVertex& vertex) {
    return vertex.clip.z() + vertex.clip.w();
}

}  // namespace

std::vector<RasterVertex> transformVertices(const ModelInstance& instance, size_t meshIndex, const PosedMesh& worldMesh,
                                            BoneIndex weightBone, const View& view) {
    const Mesh& mesh = instance.model->meshes[meshIndex];
    const auto weights = weightBone == noBone ? std::vector<float>() : computeBoneWeights(mesh, weightBone);
    const VertexValues& colors = instance.meshOverrides[meshIndex].colors;
    std::vector<RasterVertex> vertices(worldMesh.positions.size());
    for (size_t index = 0; index < vertices.size(); ++index) {
        const Vector3f normal = (view.viewFromWorld() * worldMesh.normals[index]).normalized();
        const Vector2f uv = mesh.uvs.empty() ? Vector2f(0, 0) : mesh.uvs[index];
        vertices[index].clip = view.clipFromWorld() * worldMesh.positions[index].homogeneous();
        const Vector3f color = colors ? (*colors)[index].cwiseMax(0.0F).eval() : Vector3f(0, 0, 0);
        const Vector3f vertexColor = weights.empty() ? color : Vector3f(weights[index], 0, 0);
        vertices[index].shading << uv, vertexColor, computeLighting(normal), computeLighting(-normal);
    }
    return vertices;
}

Rasterizer::Rasterizer(QImage& image)
    : m_rasterizer(image.width(), image.height()), m_pixels(reinterpret_cast<QRgb*>(image.bits())) {}

void Rasterizer::setSurface(const Surface& surface, const QImage& texture, bool isMirrored, PixelShader* shader) {
    m_surface = surface;
    m_texture = texture;
    const bool isOutline = surface.shading == Shading::Outline;
    m_state = {.drawsFrontFaces = !isOutline,
               .drawsBackFaces = isOutline || surface.isDoubleSided,
               .isMirrored = isMirrored,
               .isWireframe = surface.isWireframe,
               .writesDepth = surface.writesDepth};
    m_shader = shader;
}

void Rasterizer::drawTriangles(std::span<const RasterVertex> vertices, std::span<const std::uint32_t> indices) {
    std::array<RasterVertex, 3> shadedCorners;
    for (size_t base = 0; base + 2 < indices.size(); base += 3) {
        std::array corners{&vertices[indices[base]], &vertices[indices[base + 1]], &vertices[indices[base + 2]]};
        if (m_shader != nullptr) {
            m_shader->setTriangle({indices[base], indices[base + 1], indices[base + 2]});
            for (int corner = 0; corner < 3; ++corner) {
                RasterVertex& copy = shadedCorners[corner] = *corners[corner];
                copy.clip += m_shader->computeClipOffset(indices[base + corner]);
                copy.shading.segment<3>(5) = Vector3f::Unit(corner);
                corners[corner] = &copy;
            }
        }
        if (std::ranges::all_of(corners, [](const auto* corner) { return getNearPlaneDistance(*corner) >= 0; })) {
            drawTriangle(*corners[0], *corners[1], *corners[2]);
        } else {
            drawClippedTriangle(corners);
        }
    }
}

void Rasterizer::drawClippedTriangle(const std::array<const RasterVertex*, 3>& corners) {
    std::array<RasterVertex, 4> clipped;
    size_t count = 0;
    for (size_t index = 0; index < 3; ++index) {
        const RasterVertex& from = *corners[index];
        const RasterVertex& to = *corners[(index + 1) % 3];
        if (getNearPlaneDistance(from) >= 0) {
            clipped[count++] = from;
        }
        if ((getNearPlaneDistance(from) >= 0) != (getNearPlaneDistance(to) >= 0)) {
            const float t = getNearPlaneDistance(from) / (getNearPlaneDistance(from) - getNearPlaneDistance(to));
            clipped[count++] = {from.clip + t * (to.clip - from.clip), from.shading + t * (to.shading - from.shading)};
        }
    }
    for (size_t last = 2; last < count; ++last) {
        drawTriangle(clipped[0], clipped[last - 1], clipped[last]);
    }
}

void Rasterizer::drawTriangle(const RasterVertex& a, const RasterVertex& b, const RasterVertex& c) {
    m_rasterizer.drawTriangle(a.clip, b.clip, c.clip, m_state,
                              [&](size_t pixelIndex, const Vector3f& mix, bool isFront) {
                                  return shadePixel(mix[0] * a.shading + mix[1] * b.shading + mix[2] * c.shading,
                                                    isFront, m_pixels[pixelIndex]);
                              });
}

bool Rasterizer::shadePixel(const RasterShading& shading, bool isFront, QRgb& pixel) const {
    Vector4f color = m_surface.color;
    if (m_shader != nullptr) {
        color = color.cwiseProduct(m_shader->sampleTexture(BaseMap, shading.segment<3>(5)));
    } else if (!m_texture.isNull()) {
        color = color.cwiseProduct(sampleImage(m_texture, shading.head<2>(), m_surface.textures[BaseMap].mapping));
    }
    if (color.w() < m_surface.alphaCutoff) {
        return false;
    }
    if (m_surface.hasVertexColors) {
        color.head<3>() = shading.segment<3>(2);
    }
    const Vector3f base = m_surface.weightBone == noBone ? color.head<3>().eval() : sampleWeightRamp(shading[2]);
    Vector3f lit;
    if (m_shader != nullptr) {
        lit = m_shader->computeColor(base, shading.segment<3>(5), isFront);
    } else {
        const Vector2f light = shading.segment<2>(isFront ? 5 : 7);
        lit = base * light[0] + Vector3f::Constant(light[1]);
    }
    lit = 255 * lit.cwiseMin(1.0F);
    if (m_surface.isBlended) {
        const Vector3f destination = Eigen::Vector3i(qRed(pixel), qGreen(pixel), qBlue(pixel)).cast<float>();
        lit = destination + color.w() * (lit - destination);
    }
    pixel = qRgb(static_cast<int>(lit.x()), static_cast<int>(lit.y()), static_cast<int>(lit.z()));
    return true;
}

}  // namespace rigtailor::render
