#include "core/source/port/materials/VmtMaterial.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/image/Srgb.h"
#include "core/formats/image/Vtf.h"
#include "core/source/port/materials/TextureRecipe.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns the color `name` of `vmt` as linear RGB; white if it is missing.
Vector3f readLinearColor(const vmt::Vmt& vmt, const std::string& name) {
    constexpr float sourceGamma = 2.2F;
    return vmt.getColor(name).value_or(Vector3f(1, 1, 1)).array().pow(sourceGamma);
}

void convertVmtColor(const vmt::Vmt& vmt, Material& material) {
    // With this parameter the tint is masked by the texture's alpha, so most of the texture is untinted.
    if (!vmt.isEnabled("$blendtintbybasealpha")) {
        material.baseColor.head<3>().array() *=
            readLinearColor(vmt, "$color").array() * readLinearColor(vmt, "$color2").array();
    }
    const auto readFraction = [&](const char* name, double fallback) {
        return static_cast<float>(std::clamp(vmt.getNumber(name, fallback), 0.0, 1.0));
    };
    material.baseColor.w() = readFraction("$alpha", 1);
    material.alphaCutoff = readFraction("$alphatestreference", material.alphaCutoff);
    if (vmt.isEnabled("$alphatest")) {
        material.alphaMode = AlphaMode::Mask;
    } else if (vmt.isEnabled("$translucent") || material.baseColor.w() < 1) {
        material.alphaMode = AlphaMode::Blend;
    }
    // `Material` has no additive blending. Transparency at least keeps the surfaces behind it visible.
    if (vmt.isEnabled("$additive")) {
        material.alphaMode = AlphaMode::Blend;
        material.baseColor.w() *= 0.35F;
    }
    material.isDoubleSided = vmt.isEnabled("$nocull");
    material.isUnlit = vmt.shader == "unlitgeneric";
}

const Texture* findVmtTexture(const VmtMaterialData& data, const std::string& parameter) {
    const auto found = data.textures.find(parameter);
    return found == data.textures.end() ? nullptr : &found->second;
}

/// Decodes `texture`; of a VTF, a mip level of at most `maxSide` pixels if it has one.
Result<image::Image> decodeMipLevel(const Texture& texture, int maxSide) {
    return image::isVtf(texture.bytes) ? image::decodeVtf(texture.bytes, maxSide) : image::decodeImage(texture.bytes);
}

void convertVmtPhong(const VmtMaterialData& data, Material& material) {
    const vmt::Vmt& vmt = data.vmt;
    if (!vmt.isEnabled("$phong") || vmt.getNumber("$phongboost", 1) <= 0) {
        return;
    }
    auto exponent = static_cast<float>(vmt.getNumber("$phongexponent", 5));

    if (const Texture* texture = findVmtTexture(data, "$phongexponenttexture")) {
        if (const Result<image::Image> decoded = decodeMipLevel(*texture, 1)) {
            const image::Image mean = image::resizeImage(*decoded, 1, 1, image::ImageContent::Data);
            exponent =
                vmt.parameters.contains("$phongexponent") ? exponent : 1 + 149 * static_cast<float>(mean.rgba[0]) / 255;
            material.metallic = vmt.isEnabled("$phongalbedotint") ? static_cast<float>(mean.rgba[1]) / 255 : 0;
        }
    }
    material.roughness = convertPhongExponentToRoughness(exponent);
}

std::optional<std::string> invertNormalMapGreen(const Texture& texture, const Texture* /*mask*/) {
    if (image::isVtf(texture.bytes)) {
        Result<std::string> inverted = image::invertVtfGreen(std::string(texture.bytes.view()));
        return inverted ? std::optional(*std::move(inverted)) : std::nullopt;
    }
    const Result<BakedTexture> baked = bakeTexture({.kind = TextureKind::Normal, .source = texture});
    return baked && baked->decodeErrors.empty() ? std::optional(image::encodePng(baked->image)) : std::nullopt;
}

/// Returns a `ToonShading::rampTexture`. The game doubles a light warp, in linear space.
std::optional<std::string> convertLightWarpToRamp(const Texture& texture, const Texture* /*mask*/) {
    const Result<image::Image> warp = image::decodeImage(texture.bytes);
    if (!warp) {
        return std::nullopt;
    }
    image::Image ramp{1, warp->width, std::vector<std::uint8_t>(4UZ * warp->width, 255)};
    for (size_t row = 0; row < ramp.rgba.size() / 4; ++row) {
        for (size_t channel = 0; channel < 3; ++channel) {
            const double level = warp->rgba[4 * (warp->width - 1 - row) + channel] / 127.5;
            ramp.rgba[4 * row + channel] = std::lround(255 * image::convertLinearToSrgb(level));
        }
    }
    return image::encodePng(ramp);
}

/// Returns the base `texture` times the RGB of `mask`, or times its own alpha if `mask` is null.
std::optional<std::string> maskSelfIllumination(const Texture& texture, const Texture* mask) {
    constexpr int maxSide = 1024;
    Result<image::Image> color = decodeMipLevel(texture, maxSide);
    const Result<image::Image> decodedMask = mask == nullptr ? color : decodeMipLevel(*mask, maxSide);
    if (!color || !decodedMask) {
        return std::nullopt;
    }
    const image::Image factors =
        image::resizeImage(*decodedMask, color->width, color->height, image::ImageContent::Data);
    for (size_t byte = 0; byte < color->rgba.size(); ++byte) {
        const int factor = factors.rgba[mask == nullptr ? byte | 3U : byte];
        color->rgba[byte] = byte % 4 == 3 ? 255 : color->rgba[byte] * factor / 255;
    }
    return image::encodePng(*color);
}

}  // namespace

bool isTextureReference(std::string_view parameter, std::string_view value) {
    constexpr auto parameters = std::to_array<std::string_view>({"$ambientoccltexture",
                                                                 "$basetexture",
                                                                 "$basetexture2",
                                                                 "$bumpcompress",
                                                                 "$bumpmap",
                                                                 "$bumpstretch",
                                                                 "$compress",
                                                                 "$corneatexture",
                                                                 "$detail",
                                                                 "$dudvmap",
                                                                 "$emissiveblendbasetexture",
                                                                 "$emissiveblendflowtexture",
                                                                 "$emissiveblendtexture",
                                                                 "$envmap",
                                                                 "$envmapmask",
                                                                 "$glint",
                                                                 "$iris",
                                                                 "$lightwarptexture",
                                                                 "$normalmap",
                                                                 "$phongexponenttexture",
                                                                 "$phongwarptexture",
                                                                 "$refracttinttexture",
                                                                 "$selfillummask",
                                                                 "$stretch",
                                                                 "$texture2",
                                                                 "$tintmasktexture"});
    // The engine creates the map's cube map and render targets at run time.
    return std::ranges::contains(parameters, parameter) && !trimWhitespace(value).empty() &&
           !equalsIgnoringCase(value, "env_cubemap") && !startsWithIgnoringCase(value, "_rt_");
}

std::string getBaseTextureParameter(const vmt::Vmt& vmt) {
    return vmt.getString("$basetexture").empty() && !vmt.getString("$iris").empty() ? "$iris" : "$basetexture";
}

bool VmtMaterialConverter::convertMaterial(const vmt::Vmt& vmt, Material& material) {
    const auto data = std::make_shared<VmtMaterialData>();
    data->vmt = vmt;
    for (const auto& [parameter, value] : vmt.parameters) {
        if (std::optional<Texture> texture =
                isTextureReference(parameter, value) ? m_loadTexture(trimWhitespace(value)) : std::nullopt) {
            data->textures[parameter] = *std::move(texture);
        }
    }
    material.formatData = data;
    convertVmtColor(vmt, material);
    const std::string baseParameter = getBaseTextureParameter(vmt);
    const std::string_view basePath = vmt.getString(baseParameter);
    const Texture* base = findVmtTexture(*data, baseParameter);
    if (base != nullptr) {
        setBaseTexture(*base, material);
    } else if (!basePath.empty()) {
        material.textureFileName = formatPath(parseFileReference(basePath).filename().replace_extension(".vtf"));
    }
    convertVmtPhong(*data, material);
    convertEmission(*data, material);
    // A self-shadowed bump map does not store normals.
    if (!vmt.isEnabled("$ssbump")) {
        material.normalTexture.texture = addTexture(findVmtTexture(*data, "$bumpmap"), invertNormalMapGreen);
    }
    if (const int ramp = addTexture(findVmtTexture(*data, "$lightwarptexture"), convertLightWarpToRamp); ramp >= 0) {
        material.toon = ToonShading{.rampTexture = {ramp, {.wrapU = TextureWrap::Clamp, .wrapV = TextureWrap::Clamp}}};
    }
    return base != nullptr || basePath.empty();
}

void VmtMaterialConverter::setBaseTexture(const Texture& texture, Material& material) {
    material.textureFileName = texture.name;
    material.texture = addTexture(&texture);
}

int VmtMaterialConverter::addTexture(const Texture* texture, Conversion convert, const Texture* mask) {
    if (texture == nullptr) {
        return -1;
    }
    const auto getAddress = [](const Texture* source) {
        return reinterpret_cast<std::uintptr_t>(source == nullptr ? nullptr : source->bytes.view().data());
    };
    const auto [entry, isNew] =
        m_indices.try_emplace({getAddress(texture), reinterpret_cast<std::uintptr_t>(convert), getAddress(mask)}, -1);
    if (!isNew) {
        return entry->second;
    }
    if (convert == nullptr) {
        m_model.textures.push_back(*texture);
    } else if (std::optional<std::string> bytes = convert(*texture, mask)) {
        const std::string stem = formatPath(parsePath(texture->name).stem());
        m_model.textures.push_back({stem + (image::isVtf(*bytes) ? ".vtf" : "_converted.png"), *std::move(bytes)});
    } else {
        return -1;
    }
    return entry->second = static_cast<int>(m_model.textures.size() - 1);
}

void VmtMaterialConverter::convertEmission(const VmtMaterialData& data, Material& material) {
    const vmt::Vmt& vmt = data.vmt;
    const double blendMode = vmt.getNumber("$detailblendmode", 0);
    Vector3f color = Vector3f::Zero();
    if (blendMode == 5 || blendMode == 6) {
        constexpr double defaultDetailScale = 4;
        material.emissiveTexture.texture = addTexture(findVmtTexture(data, "$detail"));
        material.emissiveTexture.mapping.scale.setConstant(
            static_cast<float>(vmt.getNumber("$detailscale", defaultDetailScale)));
        color = readLinearColor(vmt, "$detailtint") *
                std::clamp(static_cast<float>(vmt.getNumber("$detailblendfactor", 1)), 0.0F, 1.0F);
    } else if (vmt.isEnabled("$selfillum")) {
        material.emissiveTexture.texture = addTexture(findVmtTexture(data, "$basetexture"), maskSelfIllumination,
                                                      findVmtTexture(data, "$selfillummask"));
        color = readLinearColor(vmt, "$selfillumtint");
    }
    if (material.emissiveTexture.texture >= 0) {
        material.emissiveColor = color;
    }
}

}  // namespace rigtailor::source
