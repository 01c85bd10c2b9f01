#pragma once

#include "ui/render/PixelShader.h"
#include "ui/render/Scene.h"
#include "ui/render/TextureImages.h"
#include "ui/render/ViewOptions.h"

#include <QImage>

namespace rigtailor::render {

/// A CPU renderer with the same output as `GlRenderer`.
class SoftwareRenderer {
public:
    SoftwareRenderer() = default;
    explicit SoftwareRenderer(TextureDecoding decoding) : m_decoding(decoding) {}

    /// Renders `scene` from `view` to an image. `scale` is the device pixel ratio.
    QImage draw(const Scene& scene, const View& view, const ViewOptions& options, qreal scale);

    /// Whether the last frame omitted a texture that is still being decoded, so that it must be drawn again.
    bool hasPendingTextures() const { return m_hasPendingTextures; }

private:
    /// Returns the images of `surface`, and drops its textures that are unavailable.
    SurfaceImages resolveTextures(const ModelInstance& instance, Surface& surface);

    TextureDecoding m_decoding = TextureDecoding::Blocking;
    bool m_hasPendingTextures = false;
    ModelCache<TextureImages> m_textures;
};

}  // namespace rigtailor::render
