#include "core/humanoid/export/MapFile.h"

#include "core/base/JsonText.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

namespace rigtailor::humanoid {
namespace {

constexpr std::string_view mapFormatName = "rigtailor-map";

Diagnostic makeMapFileError(const fs::path& file, std::string_view cause) {
    return makeError("map.damaged-file", {file},
                     "This is not a RigTailor map: {}. Choose a file that RigTailor exported as JSON.", cause);
}

Status checkMapHeader(const Json& document, const fs::path& file) {
    if (!document.is_object() || document.value("format", Json()) != mapFormatName) {
        return makeMapFileError(file, std::format(R"(it is missing "format": "{}")", mapFormatName));
    }
    const Json version = document.value("version", Json());
    if (!version.is_number_unsigned() || version == 0) {
        return makeMapFileError(file, R"("version" must be a positive integer)");
    }
    if (version.get<std::uint64_t>() > mapFileVersion) {
        return makeError(
            "map.newer-version", {file},
            "The map has format version {}, and this RigTailor reads up to version {}. Open it with a newer RigTailor.",
            version.dump(), mapFileVersion);
    }
    return {};
}

}  // namespace

std::string serializeMapFile(const MapFile& map) {
    Json document{{"format", mapFormatName}, {"version", mapFileVersion}, {"profile", getProfileName(map.profile)}};
    document["bones"] = Json::object();
    for (const Role role : getAllRoles()) {
        if (!map.bones[role].empty()) {
            document["bones"][getRoleName(role)] = map.bones[role];
        }
    }
    return formatJson(document);
}

Result<MapFile> readMapFile(const fs::path& file, FileSource& files) {
    RT_TRY(std::string bytes, files.read(file));
    Json document;
    RT_CHECK(parseJson(std::move(bytes), file, document));
    RT_CHECK(checkMapHeader(document, file));
    const Json profileText = document.value("profile", Json(getProfileName(MapProfile::Vrm)));
    const auto profile = profileText.is_string() ? parseProfile(profileText.get<std::string>()) : std::nullopt;
    if (!profile) {
        return makeMapFileError(file, R"("profile" must be "vrm" or "strict")");
    }
    const Json bones = document.value("bones", Json());
    if (!bones.is_object()) {
        return makeMapFileError(file, R"("bones" must be an object of bone names by role)");
    }
    MapFile map{.profile = *profile};
    for (const auto& [name, bone] : bones.get_ref<const Json::object_t&>()) {
        RT_TRY(const Role role, findRole(name, {file}));
        if (!bone.is_string() && !bone.is_null()) {
            return makeMapFileError(file, std::format("the bone of '{}' must be a string", name));
        }
        map.bones[role] = bone.is_null() ? "" : bone.get<std::string>();
    }
    return map;
}

Result<Role> findRole(std::string_view name, const SourceLocation& location) {
    if (const auto role = parseRole(name)) {
        return *role;
    }
    return makeError("map.unknown-role", location, "There is no role '{}'. The nearest are {}.", name,
                     formatList(findNearestNames(name, getAllRoleNames())));
}

}  // namespace rigtailor::humanoid
