#include "core/source/port/PortManifest.h"

#include "core/base/JsonText.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace rigtailor::source {
namespace {

constexpr const char* portManifestFormat = "rigtailor-port-manifest";
constexpr int portManifestVersion = 1;

bool isValidManifestPath(std::string_view path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".qc", ".smd", ".vta", ".vrd", ".vmt", ".vtf", ".lua", ".txt", ".jpg", ".json"});
    const auto isInvalidSegment = [](std::string_view segment) {
        return segment.empty() || segment.starts_with('.') || segment.contains('\\') || segment.contains(':') ||
               segment.contains('\0');
    };
    return std::ranges::none_of(split(path, '/'), isInvalidSegment) &&
           std::ranges::contains(extensions, getLowerExtension(parsePath(path)));
}

}  // namespace

std::string computeContentHash(std::string_view bytes) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    }
    return std::format("{:016x}", hash);
}

std::string serializePortManifest(const PortManifest& manifest) {
    return formatJson({{"format", portManifestFormat}, {"version", portManifestVersion}, {"files", manifest}});
}

Result<PortManifest> parsePortManifest(std::string bytes, const fs::path& file) {
    Json document;
    if (!parseJson(std::move(bytes), file, document) || !document.is_object() ||
        document["format"] != portManifestFormat || document["version"] != portManifestVersion ||
        !document["files"].is_object()) {
        return makeError("port.bad-manifest", {file},
                         "The earlier port's manifest is malformed or has an unknown version, so every existing "
                         "file that differs from this port is treated as edited.");
    }
    PortManifest manifest;
    for (const auto& [path, hash] : document["files"].get_ref<const Json::object_t&>()) {
        if (hash.is_string() && isValidManifestPath(path)) {
            manifest[path] = hash.get<std::string>();
        }
    }
    return manifest;
}

}  // namespace rigtailor::source
