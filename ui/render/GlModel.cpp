#include "ui/render/GlModel.h"

#include "core/model/SurfaceBaking.h"
#include "ui/render/Batches.h"
#include "ui/render/PosedMesh.h"

namespace rigtailor::render {
namespace {

/// Must match the attribute locations in mesh.vert. Each texture role with a UV set has its own location.
enum AttributeLocation : GLuint {
    PositionLocation,
    NormalLocation,
    TangentLocation,
    WeightLocation,
    ColorLocation,
    FirstUvLocation
};

std::vector<float> packInfluences(const Mesh& mesh, size_t texelsPerVertex) {
    const size_t count = mesh.skin.influencesPerVertex;
    std::vector<float> packed(mesh.positions.size() * texelsPerVertex * 4);
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        float* pairs = &packed[vertex * texelsPerVertex * 4];
        pairs[1] = 1;  // An unskinned mesh uses its single transform with weight 1.
        for (size_t influence = 0; influence < count; ++influence) {
            pairs[2 * influence] = mesh.skin.jointIndices[vertex * count + influence];
            pairs[2 * influence + 1] = mesh.skin.weights[vertex * count + influence];
        }
    }
    return packed;
}

}  // namespace

GlTextureBuffer::GlTextureBuffer(Gl& gl) : m_gl(gl) {
    gl.glGenBuffers(1, &m_buffer);
    gl.glGenTextures(1, &m_texture);
}

GlTextureBuffer::~GlTextureBuffer() {
    m_gl.glDeleteTextures(1, &m_texture);
    m_gl.glDeleteBuffers(1, &m_buffer);
}

void GlTextureBuffer::upload(std::span<const float> values) {
    m_gl.glBindBuffer(GL_TEXTURE_BUFFER, m_buffer);
    m_gl.glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), GL_DYNAMIC_DRAW);
}

void GlTextureBuffer::bind(int unit) {
    m_gl.glActiveTexture(GL_TEXTURE0 + unit);
    m_gl.glBindTexture(GL_TEXTURE_BUFFER, m_texture);
    m_gl.glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, m_buffer);
    m_gl.glActiveTexture(GL_TEXTURE0);
}

GlSamplers::GlSamplers(Gl& gl, GLint minificationFilter) : m_gl(gl) {
    constexpr std::array<GLint, 3> modes{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};  // In `TextureWrap` order.
    gl.glGenSamplers(static_cast<GLsizei>(m_samplers.size()), m_samplers.data());
    for (size_t index = 0; index < m_samplers.size(); ++index) {
        gl.glSamplerParameteri(m_samplers[index], GL_TEXTURE_WRAP_S, modes[index / 3]);
        gl.glSamplerParameteri(m_samplers[index], GL_TEXTURE_WRAP_T, modes[index % 3]);
        gl.glSamplerParameteri(m_samplers[index], GL_TEXTURE_MIN_FILTER, minificationFilter);
        gl.glSamplerParameteri(m_samplers[index], GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    }
}

GlSamplers::~GlSamplers() {
    m_gl.glDeleteSamplers(static_cast<GLsizei>(m_samplers.size()), m_samplers.data());
}

void GlSamplers::bind(GLuint unit, const TextureMapping& mapping) {
    m_gl.glBindSampler(unit, m_samplers[3 * static_cast<size_t>(mapping.wrapU) + static_cast<size_t>(mapping.wrapV)]);
}

GlMesh::GlMesh(Gl& gl, const Mesh& mesh)
    : m_gl(gl), m_influences(gl), m_texelsPerVertex(std::max((mesh.skin.influencesPerVertex + 1) / 2, 1)) {
    m_arrays.create();
    m_arrays.bind();
    m_indices.create();
    m_indices.bind();
    gl.glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(mesh.indices).size_bytes()),
                    mesh.indices.data(), GL_STATIC_DRAW);
    m_influences.upload(packInfluences(mesh, m_texelsPerVertex));
}

void GlMesh::bind(const ModelInstance& instance, size_t meshIndex, const Surface& surface) {
    const BoneIndex weightBone = surface.weightBone;
    const Mesh& mesh = instance.model->meshes[meshIndex];
    const MeshOverrides& overrides = instance.meshOverrides[meshIndex];
    m_arrays.bind();
    if (overrides.colors && overrides.colors != m_overrides.colors) {
        m_overrides.colors = overrides.colors;
        setAttribute(ColorLocation, 3, overrides.colors->data(), overrides.colors->size());
    }
    if (m_morphWeights != instance.morphWeights[meshIndex] || overrides.positions != m_overrides.positions ||
        overrides.normals != m_overrides.normals) {
        m_morphWeights = instance.morphWeights[meshIndex];
        m_overrides.positions = overrides.positions;
        m_overrides.normals = overrides.normals;
        m_hasCurrentTangents = false;
        const PosedMesh morphed = computeMorphedMesh(instance, meshIndex);
        setAttribute(PositionLocation, 3, morphed.positions.data(), morphed.positions.size());
        setAttribute(NormalLocation, 3, morphed.normals.data(), morphed.normals.size());
    }
    if (weightBone != noBone && weightBone != m_weightBone) {
        m_weightBone = weightBone;
        setAttribute(WeightLocation, 1, computeBoneWeights(mesh, weightBone).data(), mesh.positions.size());
    }
    if (surface.hasTexture(NormalMap) && surface.usesMeshTangents && !m_hasCurrentTangents) {
        m_hasCurrentTangents = true;
        setAttribute(TangentLocation, 4, computeMorphedTangents(instance, meshIndex).data(), mesh.tangents.size());
    }
    for (size_t role = 0; role < uvRoleCount; ++role) {
        if (surface.hasTexture(role) && m_boundUvSets[role] != surface.textures[role].mapping.uvSet) {
            bindUvSet(mesh, role, surface.textures[role].mapping.uvSet);
        }
    }
}

void GlMesh::bindUvSet(const Mesh& mesh, size_t role, int uvSet) {
    const auto [entry, isNew] = m_uvSets.try_emplace(uvSet);
    entry->second.create();
    entry->second.bind();
    if (isNew) {
        const std::vector<Vector2f> uvs = getUvSet(mesh, uvSet);
        m_gl.glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(uvs).size_bytes()), uvs.data(),
                          GL_STATIC_DRAW);
    }
    const GLuint location = FirstUvLocation + static_cast<GLuint>(role);
    m_gl.glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    m_gl.glEnableVertexAttribArray(location);
    m_boundUvSets[role] = uvSet;
}

void GlMesh::setAttribute(GLuint location, int components, const void* values, size_t vertexCount) {
    QOpenGLBuffer& buffer = m_attributes[location];
    buffer.create();
    buffer.bind();
    m_gl.glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertexCount * components * sizeof(float)), values,
                      GL_STATIC_DRAW);
    m_gl.glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, 0, nullptr);
    m_gl.glEnableVertexAttribArray(location);
}

}  // namespace rigtailor::render
