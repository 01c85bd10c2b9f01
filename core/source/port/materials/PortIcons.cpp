#include "core/source/port/materials/PortIcons.h"

#include "core/base/Parallel.h"
#include "core/formats/image/JpegWriter.h"
#include "core/formats/image/Vtf.h"
#include "core/formats/image/VtfWriter.h"
#include "core/formats/vmt/VmtWriter.h"
#include "core/math/TriangleRasterizer.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

constexpr int spawnIconSide = 256;
constexpr int thumbnailSide = 512;
constexpr int maxIconTextureSide = 512;

/// Returns the rotation to view space, where +X is right, +Y is up and +Z points to the camera. The camera is in front
/// of the model, and slightly to its left.
Eigen::Matrix3f getIconViewRotation() {
    return Eigen::Matrix3f({{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}) *
           Eigen::AngleAxisf(-0.3F, Vector3f::UnitZ()).toRotationMatrix();
}

Vector4f sampleIconTexture(const image::Image& texture, const Vector2f& uv) {
    const auto wrapTexel = [](float coordinate, int size) {
        const float fraction = coordinate - std::floor(coordinate);
        // A NaN selects texel 0.
        return fraction > 0 ? std::min(static_cast<int>(fraction * static_cast<float>(size)), size - 1) : 0;
    };
    const size_t texel =
        static_cast<size_t>(wrapTexel(1 - uv.y(), texture.height)) * texture.width + wrapTexel(uv.x(), texture.width);
    return Eigen::Map<const Eigen::Vector4<std::uint8_t>>(&texture.rgba[4 * texel]).cast<float>();
}

/// An orthographic view, rendered at twice the output size for antialiasing.
class IconRenderer {
public:
    /// `frame` is the visible square and the depth range, in view space.
    IconRenderer(const Eigen::AlignedBox3f& frame, int outputSide)
        : m_frame(frame), m_side(2 * outputSide), m_rasterizer(m_side, m_side), m_image{m_side, m_side} {
        m_image.rgba.resize(4UZ * m_side * m_side, 255);
        for (int row = 0; row < m_side; ++row) {
            const float fraction = static_cast<float>(row) / static_cast<float>(m_side);
            const Vector3f color = Vector3f(150, 158, 170) * (1 - 0.55F * fraction);
            for (int column = 0; column < m_side; ++column) {
                getPixel(static_cast<size_t>(row) * m_side + column) = color.cast<std::uint8_t>();
            }
        }
    }

    void drawPart(const studio::StudioMesh& mesh, const MeshPart& part, const PortMaterial& material,
                  const image::Image& texture) {
        const RasterState state{.drawsBackFaces = material.isDoubleSided};
        const bool isBlended = material.alphaMode == AlphaMode::Blend;
        const float alphaCutoff = material.alphaMode == AlphaMode::Mask ? 255 * material.alphaCutoff : 0;
        for (size_t first = part.firstIndex; first < size_t{part.firstIndex} + part.indexCount; first += 3) {
            std::array<Vector4f, 3> corners;
            Eigen::Matrix<float, 2, 3> uvs;
            Vector3f lighting;
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t vertex = mesh.indices[first + corner];
                const Vector3f position =
                    2 * (m_rotation * mesh.positions[vertex] - m_frame.center()).cwiseQuotient(m_frame.sizes());
                corners[corner] = {position.x(), position.y(), -position.z(), 1};
                uvs.col(corner) = mesh.uvs[vertex];
                lighting[corner] = (m_rotation * mesh.normals[vertex]).dot(Vector3f(-0.33F, 0.44F, 0.83F));
            }
            const auto shadePixel = [&](size_t pixelIndex, const Vector3f& barycentrics, bool isFront) {
                const Vector4f texel = sampleIconTexture(texture, uvs * barycentrics);
                if (texel.w() < alphaCutoff) {
                    return false;
                }
                const float cosine = std::clamp(lighting.dot(barycentrics) * (isFront ? 1.0F : -1.0F), -1.0F, 1.0F);
                const float opacity = isBlended ? texel.w() / 255 : 1;
                auto pixel = getPixel(pixelIndex);
                pixel = (pixel.cast<float>() * (1 - opacity) + texel.head<3>() * (opacity * (0.7F + 0.3F * cosine)))
                            .cast<std::uint8_t>();
                return opacity > 0.9F;
            };
            m_rasterizer.drawTriangle(corners[0], corners[1], corners[2], state, shadePixel);
        }
    }

    image::Image resolveImage() const { return image::resizeImage(m_image, m_side / 2, m_side / 2); }

private:
    Eigen::Map<Eigen::Vector3<std::uint8_t>> getPixel(size_t index) {
        return Eigen::Map<Eigen::Vector3<std::uint8_t>>(&m_image.rgba[4 * index]);
    }

    Eigen::Matrix3f m_rotation = getIconViewRotation();
    Eigen::AlignedBox3f m_frame;
    int m_side;
    TriangleRasterizer m_rasterizer;
    image::Image m_image;
};

image::Image renderIcon(std::span<const studio::StudioMesh* const> meshes, const PortMaterials& materials,
                        std::span<const image::Image> textures, const Eigen::AlignedBox3f& frame, int side) {
    IconRenderer renderer(frame, side);
    for (const bool isBlendedPass : {false, true}) {
        for (const studio::StudioMesh* mesh : meshes) {
            for (const MeshPart& part : mesh->parts) {
                const PortMaterial& material = materials.materials[part.material];
                if ((material.alphaMode == AlphaMode::Blend) == isBlendedPass) {
                    renderer.drawPart(*mesh, part, material, textures[part.material]);
                }
            }
        }
    }
    return renderer.resolveImage();
}

/// Returns the square of size `side` around `center`, with a depth range that contains `bounds`.
Eigen::AlignedBox3f createIconFrame(const Vector2f& center, float side, const Eigen::AlignedBox3f& bounds) {
    const Vector3f frameCenter(center.x(), center.y(), bounds.center().z());
    const Vector3f halfSize(side / 2, side / 2, bounds.sizes().z() + 1);
    return {frameCenter - halfSize, frameCenter + halfSize};
}

}  // namespace

PortIcons renderPortIcons(std::span<const studio::StudioMesh* const> meshes, const PortMaterials& materials,
                          const Vector3d& headPosition) {
    std::vector textures(materials.materials.size(), image::Image{1, 1, {160, 160, 160, 255}});
    std::ignore = runInParallel(textures.size(), [&](size_t index) {
        if (Result<image::Image> decoded =
                image::decodeVtf(materials.materials[index].baseTexture, maxIconTextureSide)) {
            textures[index] = *std::move(decoded);
        }
        return Status();
    });
    const Eigen::Matrix3f rotation = getIconViewRotation();
    const Vector3f head = rotation * headPosition.cast<float>();
    Eigen::AlignedBox3f bounds(head);
    for (const studio::StudioMesh* mesh : meshes) {
        for (const Vector3f& position : mesh->positions) {
            bounds.extend(rotation * position);
        }
    }
    const float height = std::max(bounds.sizes().y(), 1e-3F);
    // The upper limit excludes wings and tall hats.
    const float headHeight = std::clamp(bounds.max().y() - head.y(), 0.12F * height, 0.45F * height);
    const float portraitSide = std::min(2.3F * headHeight, 0.8F * height);
    const Vector2f portraitCenter(head.x(), head.y() + 1.1F * headHeight - portraitSide / 2);
    const std::array frames{
        createIconFrame(portraitCenter, portraitSide, bounds),
        createIconFrame(bounds.center().head<2>(), 1.08F * std::max(height, bounds.sizes().x()), bounds)};
    PortIcons icons;
    std::ignore = runInParallel(frames.size(), [&](size_t index) {
        image::Image image =
            renderIcon(meshes, materials, textures, frames[index], index == 0 ? spawnIconSide : thumbnailSide);
        if (index == 0) {
            icons.spawnIconVtf =
                image::encodeVtf(std::move(image), {.clampsU = true, .clampsV = true, .isLossless = true});
        } else {
            icons.thumbnailJpeg = image::encodeJpeg(image);
        }
        return Status();
    });
    return icons;
}

FilePlan planSpawnIconFiles(const PortIcons& icons, const fs::path& outputDirectory, const std::string& identifier) {
    const fs::path directory = outputDirectory / "materials" / "vgui" / "entities";
    const vmt::Vmt vmt{"UnlitGeneric",
                       {{"$basetexture", "vgui/entities/" + identifier}, {"$vertexalpha", "1"}, {"$vertexcolor", "1"}}};
    return {{directory / (identifier + ".vmt"), vmt::serializeVmt(vmt)},
            {directory / (identifier + ".vtf"), icons.spawnIconVtf}};
}

}  // namespace rigtailor::source
