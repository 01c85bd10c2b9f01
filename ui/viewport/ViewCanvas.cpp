#include "ui/viewport/ViewCanvas.h"

#include "ui/viewport/GlSurface.h"

#include <QTimer>

namespace rigtailor::viewport {
namespace {

/// A transparent overlay widget. QPainter on an OpenGL surface is antialiased only with multisampling.
class OverlayWidget : public QWidget {
public:
    OverlayWidget(std::function<void(QPainter&)> paintCallback, QWidget* parent)
        : QWidget(parent), m_paintCallback(std::move(paintCallback)) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        m_paintCallback(painter);
    }

private:
    std::function<void(QPainter&)> m_paintCallback;
};

}  // namespace

ViewCanvas::ViewCanvas(const render::Scene& scene, const render::Camera& camera, const render::ViewOptions& options,
                       std::function<void(QPainter&)> overlayPainter, QWidget* parent)
    : QWidget(parent), m_scene(scene), m_camera(camera), m_options(options),
      m_overlay(new OverlayWidget(std::move(overlayPainter), this)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

ViewCanvas::~ViewCanvas() = default;

void ViewCanvas::setRenderer(Renderer renderer) {
    if (renderer == Renderer::Software) {
        useSoftwareRenderer({});
        return;
    }
    if (m_glSurface) {
        return;
    }
    static const QString probeError = render::GlRenderer::probeSupport();
    if (!probeError.isEmpty()) {
        useSoftwareRenderer(probeError);
        return;
    }
    m_fallbackReason.clear();
    m_glSurface = std::make_unique<GlSurface>(m_scene, m_camera, m_options, this);
    // Queued, because the slot destroys the surface.
    connect(m_glSurface.get(), &GlSurface::failed, this, &ViewCanvas::useSoftwareRenderer, Qt::QueuedConnection);
    m_glSurface->resize(size());
    m_glSurface->lower();
    m_glSurface->show();
    redraw();
}

void ViewCanvas::useSoftwareRenderer(const QString& reason) {
    m_glSurface.reset();
    m_fallbackReason =
        reason.isEmpty() ? tr("Drawing without OpenGL.") : tr("%1 Using the slower built-in renderer.").arg(reason);
    redraw();
}

void ViewCanvas::redraw() {
    m_softwareImage = {};
    if (m_glSurface) {
        m_glSurface->update();
    }
    redrawOverlay();
}

void ViewCanvas::paintEvent(QPaintEvent* /*event*/) {
    if (m_glSurface) {
        return;
    }
    if (m_softwareImage.isNull() || m_softwareImage.devicePixelRatio() != devicePixelRatioF()) {
        m_softwareImage =
            m_software.draw(m_scene, render::View(m_camera, size(), m_scene.bounds()), m_options, devicePixelRatioF());
        if (m_software.hasPendingTextures()) {
            QTimer::singleShot(render::texturePollIntervalMs, this, &ViewCanvas::redraw);
        }
    }
    QPainter(this).drawImage(0, 0, m_softwareImage);
}

void ViewCanvas::resizeEvent(QResizeEvent* /*event*/) {
    m_overlay->resize(size());
    if (m_glSurface) {
        m_glSurface->resize(size());
    }
    redraw();
}

}  // namespace rigtailor::viewport
