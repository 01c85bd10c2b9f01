#include "ui/viewport/GlSurface.h"

#include <QOpenGLContext>
#include <QTimer>

namespace rigtailor::viewport {

GlSurface::GlSurface(const render::Scene& scene, const render::Camera& camera, const render::ViewOptions& options,
                     QWidget* parent)
    : QOpenGLWidget(parent), m_scene(scene), m_camera(camera), m_options(options) {
    setFormat(render::GlRenderer::getSurfaceFormat());
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void GlSurface::initializeGL() {
    // Reparenting to another window recreates the OpenGL context.
    m_destroyConnection = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &GlSurface::releaseRenderer);
    m_renderer = std::make_unique<render::GlRenderer>(render::TextureDecoding::Background);
}

void GlSurface::paintGL() {
    m_renderer->draw(m_scene, render::View(m_camera, size(), m_scene.bounds()), m_options, defaultFramebufferObject(),
                     size() * devicePixelRatioF());
    if (!m_renderer->errorString().isEmpty()) {
        emit failed(m_renderer->errorString());
    } else if (m_renderer->hasPendingTextures()) {
        QTimer::singleShot(render::texturePollIntervalMs, this, [this] { update(); });
    }
}

void GlSurface::resizeEvent(QResizeEvent* event) {
    QOpenGLWidget::resizeEvent(event);
    // Qt does not report a failed context creation; it only omits the `paintGL` call.
    QTimer::singleShot(0, this, [this] {
        if (isVisible() && !size().isEmpty() && !isValid()) {
            emit failed(tr("OpenGL could not be started in this window."));
        }
    });
}

void GlSurface::releaseRenderer() {
    disconnect(m_destroyConnection);
    if (m_renderer) {
        makeCurrent();
        m_renderer.reset();
        doneCurrent();
    }
}

}  // namespace rigtailor::viewport
