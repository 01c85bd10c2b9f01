#include "core/base/Parallel.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/common/Surface.h"
#include "core/formats/common/TextureSearch.h"
#include "core/formats/image/Image.h"
#include "core/formats/mmd/MmdConversion.h"

namespace rigtailor::mmd {
namespace {

Vector3f convertMmdColor(const Vector3f& srgb) {
    return formats::convertSrgbToLinear(Vector4f(srgb.x(), srgb.y(), srgb.z(), 1)).head<3>();
}

/// Returns the shade color of toon01.bmp to toon10.bmp, which are installed with MikuMikuDance and not with a model.
std::optional<Vector3f> findSharedToonColor(std::string_view reference) {
    const std::array<Vector3f, 6> colors{
        {{205, 205, 205}, {245, 225, 225}, {154, 154, 154}, {248, 239, 235}, {254, 231, 222}, {195, 172, 3}}};
    for (size_t index = 0; index < 10; ++index) {
        if (equalsIgnoringCase(reference, std::format("toon{:02}.bmp", index + 1))) {
            return index < colors.size() ? convertMmdColor(colors[index] / 255) : Vector3f::Ones();
        }
    }
    return std::nullopt;
}

/// MikuMikuDance blends every material. Other renderers need to know whether a texture is opaque, cut out or blended.
AlphaMode classifyTextureAlpha(const Texture& texture) {
    const bool isJpeg = texture.bytes.view().starts_with("\xFF\xD8");
    const Result<image::Image> decoded = isJpeg ? image::Image{} : image::decodeImage(texture.bytes);
    size_t transparentCount = 0;
    size_t translucentCount = 0;
    size_t opaqueCount = 0;
    for (size_t index = 3; decoded && index < decoded->rgba.size(); index += 4) {
        const int alpha = decoded->rgba[index];
        transparentCount += alpha < 8 ? 1 : 0;
        translucentCount += alpha >= 8 && alpha < 248 ? 1 : 0;
        opaqueCount += alpha >= 248 ? 1 : 0;
    }
    if (4 * translucentCount > opaqueCount) {
        return AlphaMode::Blend;
    }
    return transparentCount + translucentCount > 0 ? AlphaMode::Mask : AlphaMode::Opaque;
}

void applyTextureAlpha(Model& model) {
    std::vector<AlphaMode> modes(model.textures.size());
    std::ignore = runInParallel(modes.size(), [&](size_t index) -> Status {
        if (std::ranges::contains(model.materials, static_cast<int>(index), &Material::texture)) {
            modes[index] = classifyTextureAlpha(model.textures[index]);
        }
        return {};
    });
    for (Material& material : model.materials) {
        if (material.alphaMode == AlphaMode::Opaque && material.texture >= 0) {
            material.alphaMode = modes[material.texture];
        }
    }
}

}  // namespace

void addMmdMaterials(Model& model, const MmdFile& file, ReadContext& context) {
    constexpr float defaultLightIntensity = 0.6F;
    constexpr float metersPerEdgeUnit = 0.002F;  // An edge size of 1 is about one pixel in a full-body view.
    formats::TextureSearch search(file.path, {}, context);
    const auto loadTexture = [&](const std::string& reference) {
        return search.convertMaterial({.textureReference = reference}).texture;
    };
    for (const MmdMaterial& source : file.materials) {
        // The lit color adds the ambient color, and many models store most of their color there.
        const Vector3f color = convertMmdColor(defaultLightIntensity * source.diffuse.head<3>() + source.ambient);
        Material material{.name =
                              source.name.empty() ? std::format("material {}", model.materials.size()) : source.name,
                          .texture = loadTexture(source.texture),
                          .isDoubleSided = source.isDoubleSided,
                          .textureFileName = formatPath(parseFileReference(source.texture).filename())};
        material.baseColor << color, formats::convertSrgbToLinear(source.diffuse).w();
        material.alphaMode = material.baseColor.w() < 1 ? AlphaMode::Blend : AlphaMode::Opaque;
        ToonShading toon{.shadeColor = color,
                         .shadeTexture = {material.texture},
                         .sphereTexture = {loadTexture(source.sphereTexture)},
                         .sphereBlend = source.sphereBlend,
                         .outlineWidth =
                             source.edgeSize > 0 ? std::min(source.edgeSize, 100.0F) * metersPerEdgeUnit : 0,
                         .outlineColor = convertMmdColor(source.edgeColor)};
        const std::optional<Vector3f> sharedColor = findSharedToonColor(source.toonTexture);
        if (sharedColor && !context.files.findFile(file.path.parent_path() / source.toonTexture)) {
            toon.shadeColor = color.cwiseProduct(*sharedColor);
        } else {
            toon.rampTexture = {loadTexture(source.toonTexture),
                                {.wrapU = TextureWrap::Clamp, .wrapV = TextureWrap::Clamp}};
        }
        material.toon = toon;
        model.materials.push_back(std::move(material));
    }
    model.textures = std::move(search).finish();
    applyTextureAlpha(model);
}

}  // namespace rigtailor::mmd
