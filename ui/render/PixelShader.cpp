#include "ui/render/PixelShader.h"

#include "core/model/SurfaceBaking.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::render {
namespace {

int wrapTexel(float coordinate, int size, TextureWrap wrap) {
    if (wrap == TextureWrap::Repeat) {
        coordinate -= std::floor(coordinate);
    } else if (wrap == TextureWrap::Mirror) {
        coordinate = 1 - std::abs(coordinate - 2 * std::floor(coordinate / 2) - 1);
    }
    // A NaN selects texel 0.
    return coordinate > 0 ? std::min(static_cast<int>(std::min(coordinate, 1.0F) * static_cast<float>(size)), size - 1)
                          : 0;
}

template <class Vector>
Vector interpolateCorners(const std::vector<Vector>& values, const std::array<std::uint32_t, 3>& vertices,
                          const Vector3f& barycentrics) {
    return barycentrics[0] * values[vertices[0]] + barycentrics[1] * values[vertices[1]] +
           barycentrics[2] * values[vertices[2]];
}

}  // namespace

Vector2f computeLighting(const Vector3f& normalInView, const Vector2f& specular) {
    const float key = std::max(normalInView.dot(Vector3f(-0.38F, 0.5F, 0.57F)) + 0.15F, 0.0F);
    const float fill = std::max(normalInView.dot(Vector3f(0.17F, -0.02F, 0.03F)), 0.0F);
    const float highlight = std::pow(std::max(normalInView.dot(Vector3f(-0.246F, 0.324F, 0.913F)), 0.1F), specular[1]);
    const float rim = 1 - std::abs(normalInView.z());
    return {0.42F + 0.06F * normalInView.y() + 0.6F * key + fill, specular[0] * highlight + 0.14F * rim * rim * rim};
}

Vector4f sampleImage(const QImage& image, const Vector2f& uv, const TextureMapping& mapping) {
    const uchar* texel = image.constScanLine(wrapTexel(uv.y(), image.height(), mapping.wrapV)) +
                         4 * wrapTexel(uv.x(), image.width(), mapping.wrapU);
    return Vector4f(texel[0], texel[1], texel[2], texel[3]) / 255;
}

bool needsPixelShader(const Surface& surface) {
    const TextureMapping& mapping = surface.textures[BaseMap].mapping;
    return surface.shading != Shading::Lit || surface.hasFlatNormals || surface.hasTexture(NormalMap) ||
           surface.isEmissive() || surface.isGlossy() || mapping.uvSet != 0 || mapping.hasTransform();
}

void ShaderInputs::addAttributes(const ModelInstance& instance, size_t meshIndex, const Surface& surface) {
    if (surface.hasTexture(NormalMap) && surface.usesMeshTangents && tangentsInWorld.empty()) {
        tangentsInWorld = computeWorldTangents(instance, meshIndex);
    }
    for (size_t role = 0; role < uvRoleCount; ++role) {
        if (const int uvSet = surface.textures[role].mapping.uvSet;
            surface.hasTexture(role) && !uvSets.contains(uvSet)) {
            uvSets[uvSet] = getUvSet(instance.model->meshes[meshIndex], uvSet);
        }
    }
}

PixelShader::PixelShader(const Surface& surface, const SurfaceImages& images, const ShaderInputs& inputs,
                         const View& view, bool isMirrored)
    : m_surface(surface), m_images(images), m_inputs(inputs), m_view(view), m_isMirrored(isMirrored) {
    for (size_t role = 0; role < uvRoleCount; ++role) {
        m_uvTransforms[role] = surface.textures[role].mapping.matrix();
        m_uvs[role].setZero();
    }
    m_edges.fill(Vector3f::Zero());
}

Vector4f PixelShader::computeClipOffset(std::uint32_t vertex) const {
    if (m_surface.shading != Shading::Outline) {
        return Vector4f::Zero();
    }
    const Vector3f offset = m_surface.outlineWidth * m_inputs.worldMesh.normals[vertex].normalized();
    return m_view.clipFromWorld().leftCols<3>() * offset;
}

void PixelShader::setTriangle(const std::array<std::uint32_t, 3>& vertices) {
    m_vertices = vertices;
    const std::vector<Vector3f>& positions = m_inputs.worldMesh.positions;
    m_edges[0] = positions[vertices[1]] - positions[vertices[0]];
    m_edges[1] = positions[vertices[2]] - positions[vertices[0]];
    for (size_t role = 0; role < uvRoleCount; ++role) {
        if (m_surface.hasTexture(role)) {
            const std::vector<Vector2f>& uvs = m_inputs.uvSets.at(m_surface.textures[role].mapping.uvSet);
            for (int corner = 0; corner < 3; ++corner) {
                m_uvs[role].col(corner) = m_uvTransforms[role] * uvs[vertices[corner]];
            }
        }
    }
}

Vector4f PixelShader::sampleTexture(size_t role, const Vector3f& barycentrics) const {
    if (!m_surface.hasTexture(role)) {
        return Vector4f::Ones();
    }
    return sampleImage(m_images[role], m_uvs[role] * barycentrics, m_surface.textures[role].mapping);
}

Vector4f PixelShader::deriveTangent(const Vector3f& normalInWorld) const {
    const Vector2f first = m_uvs[NormalMap].col(1) - m_uvs[NormalMap].col(0);
    const Vector2f second = m_uvs[NormalMap].col(2) - m_uvs[NormalMap].col(0);
    const float determinant = first.x() * second.y() - second.x() * first.y();
    if (determinant == 0) {
        return Vector4f::Zero();
    }
    const Vector3f right = (m_edges[0] * second.y() - m_edges[1] * first.y()) / determinant;
    const Vector3f up = (m_edges[0] * second.x() - m_edges[1] * first.x()) / determinant;
    return {right.x(), right.y(), right.z(), normalInWorld.cross(right).dot(up) < 0 ? -1.0F : 1.0F};
}

Vector3f PixelShader::computeWorldNormal(const Vector3f& barycentrics) const {
    Vector3f normal = m_surface.hasFlatNormals
                          ? Vector3f(m_edges[0].cross(m_edges[1]) * (m_isMirrored ? -1.0F : 1.0F))
                          : interpolateCorners(m_inputs.worldMesh.normals, m_vertices, barycentrics);
    normal.normalize();
    if (!m_surface.hasTexture(NormalMap)) {
        return normal;
    }
    const Vector4f tangent = m_surface.usesMeshTangents
                                 ? interpolateCorners(m_inputs.tangentsInWorld, m_vertices, barycentrics)
                                 : deriveTangent(normal);
    const Vector3f right = (tangent.head<3>() - normal * normal.dot(tangent.head<3>())).normalized();
    const Vector3f up = normal.cross(right) * (tangent.w() < 0 ? -1.0F : 1.0F);
    const Vector3f texel = 2 * sampleTexture(NormalMap, barycentrics).head<3>() - Vector3f::Ones();
    return (m_surface.normalScale * (texel.x() * right + texel.y() * up) + texel.z() * normal).normalized();
}

Vector3f PixelShader::applyToon(const Vector3f& base, const Vector3f& barycentrics,
                                const Vector3f& normalInView) const {
    const float cosine = normalInView.dot(Vector3f(-0.448F, 0.59F, 0.672F));
    if (m_surface.hasTexture(RampMap)) {
        const Vector2f uv(0.5F, 0.5F - 0.5F * cosine);
        const Vector4f ramp = sampleImage(m_images[RampMap], uv, m_surface.textures[RampMap].mapping);
        return base.cwiseProduct(ramp.head<3>());
    }
    const Vector2f& range = m_surface.shadeRange;
    const Vector3f shade = m_surface.shadeColor.cwiseProduct(sampleTexture(ShadeMap, barycentrics).head<3>());
    return shade + std::clamp((cosine - range[0]) / (range[1] - range[0]), 0.0F, 1.0F) * (base - shade);
}

Vector3f PixelShader::applySphere(const Vector3f& color, const Vector3f& normalInView) const {
    const Vector2f uv(0.5F + 0.5F * normalInView.x(), 0.5F - 0.5F * normalInView.y());
    const Vector4f texel = sampleImage(m_images[SphereMap], uv, m_surface.textures[SphereMap].mapping);
    const Vector3f sphere = m_surface.sphereColor.cwiseProduct(texel.head<3>());
    return m_surface.sphereBlend == SphereBlend::Add ? Vector3f(color + sphere) : Vector3f(color.cwiseProduct(sphere));
}

Vector3f PixelShader::computeColor(const Vector3f& base, const Vector3f& barycentrics, bool isFront) const {
    if (m_surface.shading == Shading::Outline) {
        return m_surface.outlineColor;
    }
    const Vector3f normal = m_view.viewFromWorld() * computeWorldNormal(barycentrics) * (isFront ? 1.0F : -1.0F);
    Vector3f color = base;
    if (m_surface.shading == Shading::Lit) {
        const Vector2f light = computeLighting(normal, m_surface.specular);
        color = base * light[0] + Vector3f::Constant(light[1]);
    } else if (m_surface.shading == Shading::Toon) {
        color = applyToon(base, barycentrics, normal);
    }
    if (m_surface.hasTexture(SphereMap)) {
        color = applySphere(color, normal);
    }
    if (m_surface.isEmissive()) {
        const Vector3f texel = sampleTexture(EmissiveMap, barycentrics).head<3>();
        const Eigen::Array3f linear =
            color.array().pow(2.2F) + m_surface.emissiveColor.array() * texel.array().pow(2.2F);
        color = linear.pow(1 / 2.2F).matrix();
    }
    return color;
}

}  // namespace rigtailor::render
