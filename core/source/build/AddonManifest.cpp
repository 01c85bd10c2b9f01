#include "core/source/build/AddonManifest.h"

#include "core/base/FileSource.h"
#include "core/base/JsonText.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/build/AddonFiles.h"
#include "core/source/install/GameInstall.h"

#include <nlohmann/json.hpp>

namespace rigtailor::source {
namespace {

Diagnostic makeManifestError(const fs::path& file, std::string_view cause) {
    return makeError("addon.bad-manifest", {file}, "{}. Correct the file in a text editor.", cause);
}

/// Converts `value` to lower case, and fails unless it is one of the space-separated `allowedValues`.
Status normalizeManifestValue(std::string& value, std::string_view key, std::string_view allowedValues,
                              const fs::path& file) {
    value = toLowerCase(value);
    if (const std::vector<std::string_view> names = split(allowedValues, ' '); !std::ranges::contains(names, value)) {
        return makeManifestError(
            file, std::format("'{}' has '{}', and the Workshop allows only {}", key, value, joinText(names, ", ")));
    }
    return {};
}

}  // namespace

Result<AddonManifest> readAddonManifest(const fs::path& addonDirectory) {
    AddonManifest manifest{.title = toValidUtf8(formatPath(addonDirectory.filename()))};
    FileSource files;
    const std::optional<fs::path> file = files.findFile(addonDirectory / gmodManifestName);
    if (!file) {
        return manifest;
    }
    RT_TRY(std::string bytes, files.read(*file));
    Json json;
    RT_CHECK(parseJson(std::move(bytes), *file, json));
    try {
        manifest = {json.value("title", manifest.title), json.value("description", ""),
                    json.value("type", manifest.type), json.value("tags", manifest.tags),
                    json.value("ignore", manifest.ignoredPatterns)};
    } catch (const Json::exception&) {
        return makeManifestError(*file, "Expected an object with the strings 'title', 'description' and 'type', and "
                                        "the string arrays 'tags' and 'ignore'");
    }
    if (manifest.title.contains('\0')) {
        return makeManifestError(*file, "'title' contains a NUL character");
    }
    if (manifest.tags.size() > 2) {
        return makeManifestError(*file, std::format("'tags' has {} items, and the limit is 2", manifest.tags.size()));
    }
    RT_CHECK(normalizeManifestValue(manifest.type, "type",
                                    "gamemode map weapon vehicle npc entity tool effects model servercontent", *file));
    for (std::string& tag : manifest.tags) {
        RT_CHECK(
            normalizeManifestValue(tag, "tags", "fun roleplay scenic movie realism cartoon water comic build", *file));
    }
    return manifest;
}

std::string formatGmaDescription(const AddonManifest& manifest) {
    return formatJson({{"description", manifest.description}, {"type", manifest.type}, {"tags", manifest.tags}});
}

std::string formatGmodManifest(std::string_view title) {
    return formatJson({{"title", title},
                       {"type", "model"},
                       {"tags", Json::array({"fun"})},
                       {"ignore", Json::array({std::format("{}/*", addonStateDirectory)})}});
}

std::string formatL4d2Manifest(std::string_view title, bool replacesSurvivor) {
    std::string quotableTitle(title);
    std::ranges::replace(quotableTitle, '"', '\'');
    return std::format("\"AddonInfo\"\n{{\n    addonSteamAppID {}\n    addontitle \"{}\"\n    addonversion 1.0\n"
                       "    addonContent_Survivor {:d}\n}}\n",
                       getSteamAppId(l4d2GameId), quotableTitle, replacesSurvivor);
}

}  // namespace rigtailor::source
