#include "ui/render/SoftwareRenderer.h"

#include "ui/render/Floor.h"
#include "ui/render/Rasterizer.h"

#include <QPainter>

namespace rigtailor::render {
namespace {

struct TransformedMesh {
    std::vector<RasterVertex> vertices;
    ShaderInputs inputs;
};

void paintBackground(QImage& image, const View& view, const ViewOptions& options) {
    QPainter painter(&image);
    QLinearGradient sky(0, 0, 0, view.size().height());
    sky.setColorAt(0, options.colors.skyTop);
    sky.setColorAt(1, options.colors.skyBottom);
    painter.fillRect(image.rect(), sky);

    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<ColoredPoint> points = buildFloorGrid(view, options);
    for (size_t first = 0; first < points.size(); first += 2) {
        const auto from = view.projectToPixel(points[first].position);
        const auto to = view.projectToPixel(points[first + 1].position);
        if (from && to) {
            const Vector4f color = (points[first].color + points[first + 1].color) / 2;
            painter.setPen({QColor::fromRgbF(color[0], color[1], color[2], color[3]), 0, Qt::SolidLine, Qt::FlatCap});
            painter.drawLine(*from, *to);
        }
    }
}

}  // namespace

QImage SoftwareRenderer::draw(const Scene& scene, const View& view, const ViewOptions& options, qreal scale) {
    m_textures.evictExpiredEntries();
    QImage image((view.size() * scale).toSize(), QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    paintBackground(image, view, options);

    Rasterizer rasterizer(image);
    m_hasPendingTextures = false;
    std::map<std::pair<size_t, size_t>, TransformedMesh> transformedMeshes;
    for (auto& [index, mesh, part, surface] : buildBatches(scene.drawList(), options)) {
        const ModelInstance& instance = scene.drawList().instances[index];
        const std::span<const std::uint32_t> indices = instance.model->meshes[mesh].indices;
        auto& [vertices, inputs] = transformedMeshes[{index, mesh}];
        if (vertices.empty()) {
            inputs.worldMesh = computeWorldMesh(instance, mesh);
            vertices = transformVertices(instance, mesh, inputs.worldMesh, surface.weightBone, view);
        }
        const SurfaceImages images = resolveTextures(instance, surface);
        const bool isFlipped = isMirrored(instance, mesh);
        std::optional<PixelShader> shader;
        if (needsPixelShader(surface)) {
            inputs.addAttributes(instance, mesh, surface);
            shader.emplace(surface, images, inputs, view, isFlipped);
        }
        rasterizer.setSurface(surface, images[BaseMap], isFlipped, shader ? &*shader : nullptr);
        rasterizer.drawTriangles(vertices, indices.subspan(part.firstIndex, part.indexCount));
    }
    return image;
}

SurfaceImages SoftwareRenderer::resolveTextures(const ModelInstance& instance, Surface& surface) {
    SurfaceImages images;
    for (size_t role = 0; role < TextureRoleCount; ++role) {
        if (!surface.hasTexture(role)) {
            continue;
        }
        const auto image = m_textures.getOrCreate(instance.model).requestImage(surface, role, 1024, m_decoding);
        m_hasPendingTextures = m_hasPendingTextures || !image;
        images[role] = image.value_or(QImage());
        if (images[role].isNull()) {
            surface.dropTexture(role);
        }
    }
    return images;
}

}  // namespace rigtailor::render
