#include "core/assets/TextureGrants.h"

#include "core/base/FilePlan.h"
#include "core/base/FileSource.h"
#include "core/base/JsonText.h"
#include "core/base/Paths.h"

#include <nlohmann/json.hpp>

namespace rigtailor::inline assets {
namespace {

constexpr const char* textureGrantsFileName = "texture-directories.json";

}  // namespace

TextureGrants loadTextureGrants(const fs::path& userDataDirectory) {
    Result<std::string> bytes = FileSource().read(userDataDirectory / textureGrantsFileName);
    Json entries;
    if (!bytes || !parseJson(*std::move(bytes), {}, entries)) {
        return {};
    }
    TextureGrants grants;
    for (Json& entry : entries) {
        if (entry.is_object() && entry["model"].is_string() && entry["directory"].is_string()) {
            grants.emplace(parsePath(entry["model"].get<std::string>()),
                           parsePath(entry["directory"].get<std::string>()));
        }
    }
    return grants;
}

Status saveTextureGrants(const fs::path& userDataDirectory, TextureGrants grants) {
    grants.merge(loadTextureGrants(userDataDirectory));
    Json entries = Json::array();
    for (const auto& [model, directory] : grants) {
        entries.push_back({{"model", formatPath(model)}, {"directory", formatPath(directory)}});
    }
    RT_CHECK(commitFiles({{userDataDirectory / textureGrantsFileName, formatJson(entries), Backup::None}}));
    return {};
}

}  // namespace rigtailor::inline assets
