#pragma once

#include "ui/render/GlRenderer.h"

#include <QOpenGLWidget>

#include <memory>

namespace rigtailor::viewport {

/// Renders a scene's meshes with OpenGL. Construct it only after `GlRenderer::probeSupport` has succeeded.
class GlSurface : public QOpenGLWidget {
    Q_OBJECT
public:
    /// `scene`, `camera` and `options` must outlive the widget; they are read on each repaint.
    GlSurface(const render::Scene& scene, const render::Camera& camera, const render::ViewOptions& options,
              QWidget* parent);
    ~GlSurface() override { releaseRenderer(); }

signals:
    void failed(const QString& reason);

protected:
    void initializeGL() override;
    void paintGL() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void releaseRenderer();

    const render::Scene& m_scene;
    const render::Camera& m_camera;
    const render::ViewOptions& m_options;
    std::unique_ptr<render::GlRenderer> m_renderer;
    QMetaObject::Connection m_destroyConnection;
};

}  // namespace rigtailor::viewport
