#pragma once

#include "ui/render/TextureImages.h"

#include <QOpenGLBuffer>
#include <QOpenGLFunctions_3_3_Core>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>

#include <map>
#include <vector>

/// The types in this file must be created, used and destroyed with their OpenGL context current.
namespace rigtailor::render {

using Gl = QOpenGLFunctions_3_3_Core;

/// An array of vec4 that a shader can index.
class GlTextureBuffer {
public:
    explicit GlTextureBuffer(Gl& gl);
    ~GlTextureBuffer();
    Q_DISABLE_COPY_MOVE(GlTextureBuffer)

    void upload(std::span<const float> values);
    void bind(int unit);

private:
    Gl& m_gl;
    GLuint m_buffer = 0;
    GLuint m_texture = 0;
};

/// Sampler objects, which let two slots use one texture with different wrap modes.
class GlSamplers {
public:
    GlSamplers(Gl& gl, GLint minificationFilter);
    ~GlSamplers();
    Q_DISABLE_COPY_MOVE(GlSamplers)

    /// Binds the sampler with the wrap modes of `mapping` to texture unit `unit`.
    void bind(GLuint unit, const TextureMapping& mapping);

private:
    Gl& m_gl;
    std::array<GLuint, 9> m_samplers{};  ///< Indexed by 3 * wrapU + wrapV.
};

class GlMesh {
public:
    GlMesh(Gl& gl, const Mesh& mesh);

    /// Uploads the attributes that changed since the last call, and binds the vertex array.
    void bind(const ModelInstance& instance, size_t meshIndex, const Surface& surface);

    GlTextureBuffer& influences() { return m_influences; }
    int texelsPerVertex() const { return m_texelsPerVertex; }

private:
    void setAttribute(GLuint location, int components, const void* values, size_t vertexCount);
    void bindUvSet(const Mesh& mesh, size_t role, int uvSet);

    Gl& m_gl;
    QOpenGLVertexArrayObject m_arrays;
    std::array<QOpenGLBuffer, 5> m_attributes;
    std::map<int, QOpenGLBuffer> m_uvSets;
    std::array<std::optional<int>, uvRoleCount> m_boundUvSets;
    bool m_hasCurrentTangents = false;
    QOpenGLBuffer m_indices{QOpenGLBuffer::IndexBuffer};
    GlTextureBuffer m_influences;
    int m_texelsPerVertex;
    std::optional<std::vector<float>> m_morphWeights;
    MeshOverrides m_overrides;
    BoneIndex m_weightBone = noBone;
};

/// A model's GPU resources. Each entry is created lazily on its first draw.
struct GlModel {
    explicit GlModel(const Model& model) : textures(model.textures.size()), images(model) {}

    /// Shared meshes have the instance index -1. An instance with vertex overrides has a separate entry, because two
    /// instances would otherwise overwrite each other's buffers every frame.
    std::map<InstanceMesh, std::unique_ptr<GlMesh>> meshes;
    std::vector<std::unique_ptr<QOpenGLTexture>> textures;
    TextureImages images;  ///< The textures that are not uploaded.
};

}  // namespace rigtailor::render
