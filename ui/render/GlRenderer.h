#pragma once

#include "ui/render/Batches.h"
#include "ui/render/Floor.h"
#include "ui/render/GlModel.h"
#include "ui/render/Scene.h"

#include <QCoreApplication>
#include <QOpenGLFramebufferObject>
#include <QOpenGLShaderProgram>
#include <QSurfaceFormat>

namespace rigtailor::render {

/// Draws a scene's background, floor and meshes with OpenGL 3.3. The context must be current for every call, including
/// the destructor.
class GlRenderer {
    Q_DECLARE_TR_FUNCTIONS(GlRenderer)
public:
    /// Returns the format to request for the OpenGL context.
    static QSurfaceFormat getSurfaceFormat();

    /// Initializes OpenGL offscreen. Returns an error message, or an empty string on success.
    static QString probeSupport();

    explicit GlRenderer(TextureDecoding decoding = TextureDecoding::Blocking);

    /// Renders into `framebuffer`, which must have a depth buffer. `size` is in device pixels.
    void draw(const Scene& scene, const View& view, const ViewOptions& options, GLuint framebuffer, const QSize& size);

    /// Returns the user-facing rendering error, or an empty string if there is none.
    const QString& errorString() const { return m_errorString; }

    /// Whether the last frame omitted a texture that is still being decoded, so that it must be drawn again.
    bool hasPendingTextures() const { return m_hasPendingTextures; }

private:
    QOpenGLShaderProgram& getProgram(const QString& name, const QByteArray& defines = {});
    void bindTarget(Multisampling multisampling, GLuint framebuffer, const QSize& size);
    void drawUnlit(GLenum mode, std::span<const ColoredPoint> points, const Eigen::Matrix4f& clipFromWorld);
    void drawBatch(const ModelInstance& instance, Batch& batch, const View& view);
    void bindJoints(const ModelInstance& instance, size_t meshIndex);
    /// Uploads and binds the textures of `surface`, and drops those that are unavailable.
    void bindTextures(GlModel& model, Surface& surface);
    QOpenGLShaderProgram& bindSurface(const Surface& surface);

    Gl m_gl;
    QString m_errorString;
    TextureDecoding m_decoding;
    bool m_hasPendingTextures = false;
    bool m_isSoftware = false;
    GLint m_maxBufferTexels = 0;
    std::map<QString, QOpenGLShaderProgram> m_programs;
    std::unique_ptr<QOpenGLFramebufferObject> m_multisampled;
    QOpenGLVertexArrayObject m_flatArrays;
    QOpenGLBuffer m_flatPoints;
    std::optional<GlTextureBuffer> m_joints;
    std::optional<GlSamplers> m_samplers;
    std::pair<const ModelInstance*, size_t> m_boundJointsKey;
    ModelCache<GlModel> m_models;
};

}  // namespace rigtailor::render
