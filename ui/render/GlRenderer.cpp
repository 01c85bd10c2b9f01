#include "ui/render/GlRenderer.h"

#include "ui/render/PosedMesh.h"

#include <QFile>
#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QRegularExpression>

namespace rigtailor::render {
namespace {

/// The units before these are indexed by `TextureRole`.
enum TextureUnit { JointUnit = static_cast<int>(TextureRoleCount), InfluenceUnit };

QByteArray readShaderSource(const QString& file, const QByteArray& defines) {
    QFile resource(":/shaders/" + file);
    if (!resource.open(QIODevice::ReadOnly)) {
        return {};
    }
    const QByteArray versionLine = resource.readLine();
    return versionLine + defines + resource.readAll();
}

/// Casts the buffer offset `bytes` to the pointer type that OpenGL requires.
const void* toBufferOffset(size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

/// Returns the preprocessor lines that select the variant of the mesh shaders for `surface`.
QByteArray buildMeshDefines(const Surface& surface) {
    const std::initializer_list<std::pair<const char*, bool>> features{
        {"TEXTURED", surface.hasTexture(BaseMap)},
        {"CUT_OUT", surface.alphaCutoff > 0},
        {"WEIGHTS", surface.weightBone != noBone},
        {"COLORS", surface.hasVertexColors},
        {"FLAT_NORMALS", surface.hasFlatNormals},
        {"NORMAL_MAP", surface.hasTexture(NormalMap)},
        {"TANGENTS", surface.hasTexture(NormalMap) && surface.usesMeshTangents},
        {"GLOSSY", surface.isGlossy()},
        {"EMISSIVE", surface.isEmissive()},
        {"EMISSIVE_MAP", surface.hasTexture(EmissiveMap)},
        {"UNLIT", surface.shading == Shading::Unlit},
        {"TOON", surface.shading == Shading::Toon},
        {"OUTLINE", surface.shading == Shading::Outline},
        {"SHADE_MAP", surface.hasTexture(ShadeMap)},
        {"RAMP_MAP", surface.hasTexture(RampMap)},
        {"SPHERE_MAP", surface.hasTexture(SphereMap)},
        {"SPHERE_MULTIPLY", surface.sphereBlend == SphereBlend::Multiply}};
    QByteArray defines;
    for (const auto& [name, isEnabled] : features) {
        if (isEnabled) {
            defines.append("#define ").append(name).append('\n');
        }
    }
    return defines;
}

/// Sets the uniforms of the material features that `surface` uses. `program` must be bound.
void setMaterialUniforms(Gl& gl, QOpenGLShaderProgram& program, const Surface& surface) {
    constexpr std::array<const char*, TextureRoleCount> imageNames{"baseImage",  "normalImage", "emissiveImage",
                                                                   "shadeImage", "rampImage",   "sphereImage"};
    constexpr std::array<const char*, uvRoleCount> transformNames{"baseTransform", "normalTransform",
                                                                  "emissiveTransform", "shadeTransform"};
    for (size_t role = 0; role < TextureRoleCount; ++role) {
        if (surface.hasTexture(role)) {
            program.setUniformValue(imageNames[role], static_cast<GLint>(role));
        }
        if (role < uvRoleCount && surface.hasTexture(role)) {
            const Eigen::Affine2f transform = surface.textures[role].mapping.matrix();
            gl.glUniformMatrix3fv(program.uniformLocation(transformNames[role]), 1, GL_FALSE, transform.data());
        }
    }
    if (surface.hasTexture(NormalMap)) {
        program.setUniformValue("normalScale", surface.normalScale);
    }
    if (surface.isGlossy()) {
        program.setUniformValueArray("specular", surface.specular.data(), 1, 2);
    }
    if (surface.isEmissive()) {
        program.setUniformValueArray("emissiveColor", surface.emissiveColor.data(), 1, 3);
    }
    if (surface.shading != Shading::Lit) {
        program.setUniformValueArray("shadeColor", surface.shadeColor.data(), 1, 3);
        program.setUniformValueArray("shadeRange", surface.shadeRange.data(), 1, 2);
        program.setUniformValueArray("sphereColor", surface.sphereColor.data(), 1, 3);
        program.setUniformValueArray("outlineColor", surface.outlineColor.data(), 1, 3);
        program.setUniformValue("outlineWidth", surface.outlineWidth);
    }
}

}  // namespace

QSurfaceFormat GlRenderer::getSurfaceFormat() {
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setDepthBufferSize(24);
    return format;
}

QString GlRenderer::probeSupport() {
    // These platforms can create a context, but crash when a window uses it.
    const bool hasWindows = !QStringList{"offscreen", "minimal", "vnc"}.contains(QGuiApplication::platformName());
    QOpenGLContext context;
    context.setFormat(getSurfaceFormat());
    QOffscreenSurface surface;
    if (hasWindows && context.create()) {
        surface.setFormat(context.format());
        surface.create();
    }
    if (!surface.isValid() || !context.makeCurrent(&surface)) {
        return tr("OpenGL 3.3 is not available.");
    }
    return GlRenderer().errorString();
}

GlRenderer::GlRenderer(TextureDecoding decoding) : m_decoding(decoding) {
    const QOpenGLContext* context = QOpenGLContext::currentContext();
    if (context->isOpenGLES() || context->format().version() < qMakePair(3, 3) || !m_gl.initializeOpenGLFunctions()) {
        m_errorString = tr("OpenGL 3.3 is not available.");
        return;
    }
    const QString name = QString::fromLatin1(reinterpret_cast<const char*>(m_gl.glGetString(GL_RENDERER)));
    m_isSoftware = name.contains(QRegularExpression("llvmpipe|softpipe|SwiftShader|Software|Basic Render"));
    m_gl.glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &m_maxBufferTexels);
    m_joints.emplace(m_gl);
    m_samplers.emplace(m_gl, m_isSoftware ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    m_flatArrays.create();
    m_flatPoints.create();
    getProgram("flat");
    getProgram("mesh");
}

QOpenGLShaderProgram& GlRenderer::getProgram(const QString& name, const QByteArray& defines) {
    const auto [entry, isNew] = m_programs.try_emplace(name + QString::fromLatin1(defines));
    QOpenGLShaderProgram& program = entry->second;
    const auto addShader = [&](QOpenGLShader::ShaderTypeBit type, const char* suffix) {
        return program.addShaderFromSourceCode(type, readShaderSource(name + suffix, defines));
    };
    if (isNew &&
        !(addShader(QOpenGLShader::Vertex, ".vert") && addShader(QOpenGLShader::Fragment, ".frag") && program.link())) {
        m_errorString = tr("The graphics driver failed to compile a shader.");
    }
    return program;
}

void GlRenderer::draw(const Scene& scene, const View& view, const ViewOptions& options, GLuint framebuffer,
                      const QSize& size) {
    if (!m_errorString.isEmpty()) {
        return;
    }
    m_models.evictExpiredEntries();
    m_boundJointsKey = {};
    m_hasPendingTextures = false;
    bindTarget(options.multisampling, framebuffer, size);

    const Vector4f top = toVector(options.colors.skyTop);
    const Vector4f bottom = toVector(options.colors.skyBottom);
    const std::array<ColoredPoint, 4> sky{
        {{{-1, -1, 0}, bottom}, {{1, -1, 0}, bottom}, {{-1, 1, 0}, top}, {{1, 1, 0}, top}}};
    m_gl.glDisable(GL_DEPTH_TEST);
    m_gl.glDisable(GL_BLEND);
    drawUnlit(GL_TRIANGLE_STRIP, sky, Eigen::Matrix4f::Identity());

    // Blending preserves the destination alpha; otherwise the window would become translucent.
    m_gl.glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    m_gl.glEnable(GL_BLEND);
    m_gl.glEnable(GL_LINE_SMOOTH);
    drawUnlit(GL_LINES, buildFloorGrid(view, options), view.clipFromWorld());
    m_gl.glDisable(GL_LINE_SMOOTH);

    m_gl.glEnable(GL_DEPTH_TEST);
    m_gl.glDepthFunc(GL_LEQUAL);
    m_gl.glPolygonOffset(1, 1);
    (m_gl.*(options.showsWireframe ? &Gl::glEnable : &Gl::glDisable))(GL_POLYGON_OFFSET_FILL);
    m_gl.glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    for (Batch& batch : buildBatches(scene.drawList(), options)) {
        drawBatch(scene.drawList().instances[batch.instance], batch, view);
    }
    m_gl.glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    m_gl.glDepthMask(GL_TRUE);
    m_gl.glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    m_gl.glDisable(GL_CULL_FACE);
    m_gl.glCullFace(GL_BACK);
    for (GLuint unit = 0; unit < TextureRoleCount; ++unit) {
        m_gl.glBindSampler(unit, 0);  // QPainter relies on the parameters of its textures.
    }
    m_gl.glBindVertexArray(0);

    if (m_multisampled) {
        m_gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        m_gl.glBlitFramebuffer(0, 0, size.width(), size.height(), 0, 0, size.width(), size.height(),
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
        m_gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    }
    if (const GLenum error = m_gl.glGetError(); error != GL_NO_ERROR && m_errorString.isEmpty()) {
        m_errorString = tr("The graphics driver reported error 0x%1.").arg(error, 0, 16);
    }
}

void GlRenderer::bindTarget(Multisampling multisampling, GLuint framebuffer, const QSize& size) {
    if (multisampling == Multisampling::Off || (multisampling == Multisampling::Automatic && m_isSoftware)) {
        m_multisampled.reset();
    } else if (!m_multisampled || m_multisampled->size() != size) {
        QOpenGLFramebufferObjectFormat samples;
        samples.setSamples(4);
        samples.setAttachment(QOpenGLFramebufferObject::CombinedDepthStencil);
        m_multisampled = std::make_unique<QOpenGLFramebufferObject>(size, samples);
        if (!m_multisampled->isValid()) {
            m_multisampled.reset();
        }
    }
    m_gl.glGetError();  // Clears any error raised before this frame.
    m_gl.glBindFramebuffer(GL_FRAMEBUFFER, m_multisampled ? m_multisampled->handle() : framebuffer);
    m_gl.glViewport(0, 0, size.width(), size.height());
    m_gl.glClear(GL_DEPTH_BUFFER_BIT);
}

void GlRenderer::drawUnlit(GLenum mode, std::span<const ColoredPoint> points, const Eigen::Matrix4f& clipFromWorld) {
    QOpenGLShaderProgram& program = getProgram("flat");
    program.bind();
    m_gl.glUniformMatrix4fv(program.uniformLocation("clipFromWorld"), 1, GL_FALSE, clipFromWorld.data());
    m_flatArrays.bind();
    m_flatPoints.bind();
    m_flatPoints.allocate(points.data(), static_cast<int>(points.size_bytes()));
    program.setAttributeBuffer(0, GL_FLOAT, 0, 3, sizeof(ColoredPoint));
    program.setAttributeBuffer(1, GL_FLOAT, sizeof(Vector3f), 4, sizeof(ColoredPoint));
    program.enableAttributeArray(0);
    program.enableAttributeArray(1);
    m_gl.glDrawArrays(mode, 0, static_cast<GLsizei>(points.size()));
}

void GlRenderer::drawBatch(const ModelInstance& instance, Batch& batch, const View& view) {
    const Mesh& mesh = instance.model->meshes[batch.mesh];
    const MeshOverrides& overrides = instance.meshOverrides[batch.mesh];
    const InstanceMesh key{overrides.positions || overrides.colors ? static_cast<int>(batch.instance) : -1,
                           static_cast<int>(batch.mesh)};
    GlModel& model = m_models.getOrCreate(instance.model);
    std::unique_ptr<GlMesh>& uploaded = model.meshes[key];
    if (!uploaded) {
        uploaded = std::make_unique<GlMesh>(m_gl, mesh);
    }
    if (mesh.positions.size() * uploaded->texelsPerVertex() > static_cast<size_t>(m_maxBufferTexels)) {
        m_errorString = tr("A mesh is too large for the graphics card.");
    }
    bindTextures(model, batch.surface);
    QOpenGLShaderProgram& program = bindSurface(batch.surface);
    if (!m_errorString.isEmpty()) {
        return;
    }
    uploaded->bind(instance, batch.mesh, batch.surface);
    uploaded->influences().bind(InfluenceUnit);
    bindJoints(instance, batch.mesh);
    program.setUniformValue("texelsPerVertex", uploaded->texelsPerVertex());
    m_gl.glUniformMatrix4fv(program.uniformLocation("clipFromWorld"), 1, GL_FALSE, view.clipFromWorld().data());
    m_gl.glUniformMatrix3fv(program.uniformLocation("viewFromWorld"), 1, GL_FALSE, view.viewFromWorld().data());
    m_gl.glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(batch.part.indexCount), GL_UNSIGNED_INT,
                        toBufferOffset(batch.part.firstIndex * sizeof(std::uint32_t)));
}

QOpenGLShaderProgram& GlRenderer::bindSurface(const Surface& surface) {
    QOpenGLShaderProgram& program = getProgram("mesh", buildMeshDefines(surface));
    if (!program.isLinked()) {
        return program;
    }
    program.bind();
    setMaterialUniforms(m_gl, program, surface);
    program.setUniformValue("joints", GLint{JointUnit});
    program.setUniformValue("influences", GLint{InfluenceUnit});
    program.setUniformValue("alphaCutoff", surface.alphaCutoff);
    program.setUniformValueArray("color", surface.color.data(), 1, 4);
    program.setUniformValueArray("weightRamp", getWeightRamp()[0].data(), static_cast<int>(getWeightRamp().size()), 3);
    (m_gl.*(surface.isBlended ? &Gl::glEnable : &Gl::glDisable))(GL_BLEND);
    (m_gl.*(surface.isDoubleSided ? &Gl::glDisable : &Gl::glEnable))(GL_CULL_FACE);
    m_gl.glCullFace(surface.shading == Shading::Outline ? GL_FRONT : GL_BACK);
    m_gl.glDepthMask(surface.writesDepth ? GL_TRUE : GL_FALSE);
    m_gl.glPolygonMode(GL_FRONT_AND_BACK, surface.isWireframe ? GL_LINE : GL_FILL);
    return program;
}

void GlRenderer::bindJoints(const ModelInstance& instance, size_t meshIndex) {
    if (m_boundJointsKey == std::pair(&instance, meshIndex)) {
        return;
    }
    m_boundJointsKey = {&instance, meshIndex};
    const std::vector<Affine3f> worldFromMesh = computeSkinningMatrices(instance, meshIndex);
    std::vector<float> rows(worldFromMesh.size() * 12);
    for (size_t joint = 0; joint < worldFromMesh.size(); ++joint) {
        Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>> target(&rows[joint * 12]);
        target = worldFromMesh[joint].affine();
    }
    m_joints->upload(rows);
    m_joints->bind(JointUnit);
    m_gl.glFrontFace(isMirrored(instance, meshIndex) ? GL_CW : GL_CCW);
}

void GlRenderer::bindTextures(GlModel& model, Surface& surface) {
    for (size_t role = 0; role < TextureRoleCount; ++role) {
        if (!surface.hasTexture(role)) {
            continue;
        }
        const auto unit = static_cast<GLuint>(role);
        const int texture = surface.textures[role].texture;
        m_gl.glActiveTexture(GL_TEXTURE0 + unit);
        std::unique_ptr<QOpenGLTexture>& uploaded = model.textures[texture];
        if (!uploaded) {
            const auto image = model.images.requestImage(surface, role, m_isSoftware ? 2048 : 4096, m_decoding);
            m_hasPendingTextures = m_hasPendingTextures || !image;
            if (!image || image->isNull()) {
                surface.dropTexture(role);
                continue;
            }
            uploaded = std::make_unique<QOpenGLTexture>(*image);
            model.images.releaseImage(texture);
        }
        uploaded->bind();
        m_samplers->bind(unit, surface.textures[role].mapping);
    }
    m_gl.glActiveTexture(GL_TEXTURE0);
}

}  // namespace rigtailor::render
