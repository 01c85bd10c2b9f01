#pragma once

#include "ui/render/SoftwareRenderer.h"
#include "ui/viewport/Viewport.h"

#include <functional>

namespace rigtailor::viewport {

class GlSurface;

/// Displays the meshes from the active renderer, with an overlay. It receives no input events.
class ViewCanvas : public QWidget {
    Q_OBJECT
public:
    /// `scene`, `camera` and `options` must outlive the widget; they are read on each repaint.
    ViewCanvas(const render::Scene& scene, const render::Camera& camera, const render::ViewOptions& options,
               std::function<void(QPainter&)> overlayPainter, QWidget* parent);
    ~ViewCanvas() override;

    void setRenderer(Renderer renderer);
    Renderer renderer() const { return m_glSurface ? Renderer::OpenGl : Renderer::Software; }
    /// Returns the reason for software rendering; empty if OpenGL is active.
    const QString& fallbackReason() const { return m_fallbackReason; }

    void redraw();
    void redrawOverlay() { m_overlay->update(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void useSoftwareRenderer(const QString& reason);

    const render::Scene& m_scene;
    const render::Camera& m_camera;
    const render::ViewOptions& m_options;
    std::unique_ptr<GlSurface> m_glSurface;
    QWidget* m_overlay;
    render::SoftwareRenderer m_software{render::TextureDecoding::Background};
    QImage m_softwareImage;  ///< Null when out of date.
    QString m_fallbackReason;
};

}  // namespace rigtailor::viewport
