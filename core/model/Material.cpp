#include "core/model/Material.h"

namespace rigtailor::inline model {
namespace {

auto collectTextureIndices(auto& material) {
    std::vector indices{&material.texture, &material.normalTexture.texture, &material.emissiveTexture.texture,
                        &material.metallicRoughnessTexture.texture, &material.occlusionTexture.texture};
    if (auto& toon = material.toon) {
        indices.insert(indices.end(),
                       {&toon->shadeTexture.texture, &toon->rampTexture.texture, &toon->sphereTexture.texture});
    }
    return indices;
}

}  // namespace

bool TextureMapping::hasTransform() const {
    return offset != Vector2f::Zero() || scale != Vector2f::Ones() || rotation != 0;
}

Eigen::Affine2f TextureMapping::matrix() const {
    // The angle is negated because the V axis points downward.
    return Eigen::Translation2f(offset) * Eigen::Rotation2Df(-rotation) * Eigen::Scaling(scale);
}

std::vector<int*> listTextureIndices(Material& material) {
    return collectTextureIndices(material);
}

std::vector<const int*> listTextureIndices(const Material& material) {
    return collectTextureIndices(material);
}

}  // namespace rigtailor::inline model
