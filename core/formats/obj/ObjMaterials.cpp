#include "core/formats/obj/ObjMaterials.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"
#include "core/formats/common/TextCursor.h"

namespace rigtailor::obj {
namespace {

struct MapStatement {
    formats::TextureReference texture;
    float bumpMultiplier = 1;
};

/// Applies the value `token`, at `index` among the values of `option`, to `map`.
void applyMapOption(std::string_view option, int index, std::string_view token, MapStatement& map) {
    TextureMapping& mapping = map.texture.mapping;
    const auto number = static_cast<float>(std::clamp(parseNumber(token).value_or(0), -1e6, 1e6));
    if ((option == "-s" || option == "-o") && index < 2) {
        (option == "-s" ? mapping.scale : mapping.offset)[index] = number;
    } else if (option == "-bm") {
        map.bumpMultiplier = number;
    } else if (option == "-clamp" && token == "on") {
        mapping.wrapU = mapping.wrapV = TextureWrap::Clamp;
    }
}

/// Parses the arguments of a map statement: options such as "-s 1 1 1", then a file name that may contain spaces.
MapStatement parseMapStatement(std::string_view line) {
    MapStatement map;
    std::string_view option;
    int valueCount = 0;
    for (std::string_view rest = line;; line = rest) {
        const std::string_view token = formats::takeToken(rest);
        const bool isValue =
            !option.empty() && (parseNumber(token) || token == "on" || token == "off" || token.size() == 1);
        if (rest.empty() || (!isValue && !token.starts_with('-'))) {
            break;
        }
        if (isValue) {
            applyMapOption(option, valueCount++, token, map);
        } else {
            option = token;
            valueCount = 0;
        }
    }
    // The V axis of an OBJ file points upward.
    TextureMapping& mapping = map.texture.mapping;
    mapping.offset.y() = 1 - mapping.scale.y() - mapping.offset.y();
    std::string name(line);
    std::erase_if(name, [](unsigned char character) { return character < ' ' || character == '"'; });
    map.texture.fileName = trimWhitespace(name);
    return map;
}

void applyMapStatement(std::string_view keyword, const MapStatement& map, formats::PhongMaterial& material) {
    static const std::map<std::string_view, const char*> unreadMaps{
        {"map_ks", "specular map"}, {"map_ns", "roughness map"},   {"map_pr", "roughness map"},
        {"map_pm", "metallic map"}, {"map_ka", "ambient map"},     {"disp", "displacement map"},
        {"refl", "reflection map"}, {"map_refl", "reflection map"}};
    if (map.texture.fileName.empty()) {
        return;
    }
    if (keyword == "map_kd") {
        material.textureReference = map.texture.fileName;
        material.textureMapping = map.texture.mapping;
    } else if (keyword == "map_d") {
        material.opacityTexture = map.texture;
    } else if (keyword == "map_ke") {
        material.emissiveTexture = map.texture;
    } else if (keyword.ends_with("norm") || keyword.ends_with("bump")) {
        (keyword.ends_with("norm") ? material.normalTexture : material.bumpTexture) = map.texture;
        material.normalScale = map.bumpMultiplier;
    } else {
        const auto found = unreadMaps.find(keyword);
        ++material.unreadFeatures[found == unreadMaps.end() ? "shader texture" : found->second];
    }
}

/// Applies the statement `keyword` with the arguments `rest` to `material`. Ignores an unsupported `keyword`.
void applyMtlStatement(const std::string& keyword, std::string_view rest, formats::PhongMaterial& material) {
    const auto readComponent = [&](double fallback, double maximum = 1) {
        return static_cast<float>(std::clamp(parseNumber(formats::takeToken(rest)).value_or(fallback), 0.0, maximum));
    };
    const auto readColor = [&](double fallback, double maximum) {
        const float red = readComponent(fallback, maximum);
        const float green = readComponent(red, maximum);
        return Vector3f(red, green, readComponent(red, maximum));
    };
    if (keyword.starts_with("map_") || std::ranges::contains(std::array{"norm", "bump", "disp", "refl"}, keyword)) {
        applyMapStatement(keyword, parseMapStatement(rest), material);
    } else if (keyword == "kd") {
        material.diffuseColor = readColor(0.8, 1);
    } else if (keyword == "ke") {
        material.emissiveColor = readColor(0, 1e6);
    } else if (keyword == "d" || keyword == "tr") {
        material.opacity = keyword == "d" ? readComponent(1) : 1 - readComponent(0);
    }
}

/// Adds the materials in `text` to `materials`, by name. A repeated name extends the earlier definition.
void parseMaterialLibrary(std::string_view text, std::map<std::string, formats::PhongMaterial>& materials) {
    formats::PhongMaterial* current = nullptr;
    for (formats::TextCursor lines(text); !lines.isAtEnd();) {
        std::string_view line = lines.readRestOfLine();
        if (const std::string keyword = toLowerCase(formats::takeToken(line)); keyword == "newmtl") {
            current = &materials[std::string(trimWhitespace(line))];
        } else if (current != nullptr) {
            applyMtlStatement(keyword, line, *current);
        }
    }
}

/// Resolves `line` as one file name with spaces or as several names. The name may be stale if `objFile` was renamed.
Result<std::vector<fs::path>> locateMaterialLibraries(std::string_view line, const fs::path& objFile,
                                                      const FileScope& scope) {
    const std::vector<fs::path> directories = formats::listFallbackDirectories(objFile);
    const std::string defaultName = formatPath(objFile.stem()) + ".mtl";
    std::vector<fs::path> libraries;
    for (const std::vector<std::string_view>& references :
         {std::vector{line}, split(line, ' '), std::vector<std::string_view>{defaultName}}) {
        for (const std::string_view reference : references) {
            RT_TRY(const auto library, reference.empty() ? std::nullopt : scope.locateFile(reference, directories));
            if (library) {
                libraries.push_back(*library);
            }
        }
        if (!libraries.empty()) {
            break;
        }
    }
    return libraries;
}

}  // namespace

Result<std::vector<formats::PhongMaterial>> readObjMaterials(std::span<const std::string> libraries,
                                                             std::span<const std::string> names,
                                                             const fs::path& objFile, ReadContext& context) {
    const FileScope scope(objFile, context.files);
    std::map<std::string, formats::PhongMaterial> definitions;
    std::set<fs::path> filesRead;
    std::vector<std::string> missing;
    for (const std::string& line : libraries) {
        RT_TRY(const std::vector<fs::path> files, locateMaterialLibraries(line, objFile, scope));
        if (files.empty()) {
            missing.push_back(line);
        }
        for (const fs::path& file : files) {
            if (!filesRead.insert(file).second) {
                continue;
            }
            if (Result<std::string> bytes = context.files.read(file)) {
                RT_TRY(const DecodedText decoded, decodeTextChecked(*std::move(bytes), file));
                parseMaterialLibrary(decoded.text, definitions);
            } else {
                missing.push_back(formatPath(file.filename()));
            }
        }
    }
    if (!missing.empty()) {
        context.diagnostics.push_back(makeWarning(
            "obj.missing-materials", {objFile},
            "Cannot find {}, so the materials are gray. Put it in the model's directory.", formatList(missing)));
    }
    std::vector<formats::PhongMaterial> materials;
    for (const std::string& name : names) {
        formats::PhongMaterial& material = materials.emplace_back(definitions[name]);
        material.name = name;
        // Exporters leave "Ke" black if a texture replaces it.
        if (!material.emissiveTexture.fileName.empty() && material.emissiveColor.isZero()) {
            material.emissiveColor.setOnes();
        }
    }
    return materials;
}

}  // namespace rigtailor::obj
