#include "core/project/ProjectFile.h"

#include "core/base/Paths.h"
#include "core/base/SchemaTable.h"
#include "core/base/StoredPaths.h"
#include "core/base/Text.h"
#include "core/editing/EditFile.h"
#include "core/garment/GarmentSettings.h"
#include "core/pose/PoseSettings.h"
#include "core/retarget/PlacementSettings.h"
#include "core/source/port/PortSettings.h"
#include "core/spline/SplineSettings.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace rigtailor::inline project {
namespace {

constexpr std::string_view formatName = "rigtailor-project";

/// JSON strings must be UTF-8, so a bone or file name in another code page is stored as an array of bytes.
Json serializeString(const std::string& bytes) {
    return isValidUtf8(bytes) ? Json(bytes) : Json(std::vector<unsigned char>(bytes.begin(), bytes.end()));
}

std::string deserializeString(const Json& value) {
    if (!value.is_array()) {
        return value.get<std::string>();
    }
    const auto bytes = value.get<std::vector<unsigned char>>();
    return {bytes.begin(), bytes.end()};
}

Json serializePath(const fs::path& path, const fs::path& directory) {
    return serializeString(formatPath(toStoredPath(directory, path)));
}

fs::path deserializePath(const Json& value, const fs::path& directory) {
    return resolveStoredPath(directory, parsePath(deserializeString(value)));
}

Json serializeRoles(const RoleNames& roles) {
    Json object = Json::object();
    for (const auto& [role, bone] : roles) {
        object[role] = serializeString(bone);
    }
    return object;
}

RoleNames deserializeRoles(const Json& object) {
    RoleNames roles;
    for (const auto& [role, bone] : object.get_ref<const Json::object_t&>()) {
        roles[role] = deserializeString(bone);
    }
    return roles;
}

Json serializeRetarget(const RetargetSettings& settings, const fs::path& directory) {
    const ReferencePoseSelection& pose = settings.referencePose;
    Json entry{{"is_source", settings.isSource},    {"is_target", settings.isTarget},
               {"plant_feet", settings.plantsFeet}, {"in_place", settings.isInPlace},
               {"fps", settings.framesPerSecond},   {"limit_deg", settings.limbLimitDegrees}};
    if (pose.kind == ReferencePoseKind::Node) {
        entry["pose_nodes"] = true;
    } else if (pose.kind == ReferencePoseKind::Frame) {
        entry["pose_clip"] = serializeString(pose.clip);
        entry["pose_frame"] = pose.frame;
    } else if (pose.kind == ReferencePoseKind::File) {
        entry["pose_file"] = serializePath(pose.file, directory);
    }
    return entry;
}

RetargetSettings deserializeRetarget(const Json& entry, const fs::path& directory) {
    RetargetSettings settings{
        .isSource = entry.at("is_source").get<bool>(),
        .isTarget = entry.at("is_target").get<bool>(),
        .plantsFeet = entry.at("plant_feet").get<bool>(),
        .isInPlace = entry.at("in_place").get<bool>(),
        .framesPerSecond = std::clamp(entry.at("fps").get<double>(), minRetargetRate, maxRetargetRate),
        .limbLimitDegrees = std::clamp(entry.at("limit_deg").get<double>(), minLimbLimit, maxLimbLimit)};
    if (entry.contains("pose_file")) {
        settings.referencePose = {.kind = ReferencePoseKind::File,
                                  .file = deserializePath(entry["pose_file"], directory)};
    } else if (entry.contains("pose_clip")) {
        settings.referencePose = {ReferencePoseKind::Frame, deserializeString(entry["pose_clip"]),
                                  entry.at("pose_frame").get<int>()};
    } else if (entry.value("pose_nodes", false)) {
        settings.referencePose.kind = ReferencePoseKind::Node;
    }
    return settings;
}

/// Calls `visit` with the name and the member of each section of `owner`, a `Project` or a `ProjectModel`.
void visitSections(auto& owner, const auto& visit) {
    visit("spline", owner.spline);
    if constexpr (requires { owner.pose; }) {
        visit("pose", owner.pose);
        visit("pose_timeline", owner.poseTimeline);
        visit("garment", owner.garment);
        visit("port", owner.port);
        visit("placement", owner.placement);
    }
}

void saveSections(const auto& owner, Json& entry, const fs::path& directory) {
    const auto saveSection = [&](const std::string& name, const SectionStorage& section) {
        if (!section.isEmpty()) {
            entry["sections"][name] = section.save(directory);
        }
    };
    visitSections(owner, saveSection);
    for (const auto& [name, section] : owner.unknownSections) {
        saveSection(name, section);
    }
}

void loadSections(auto& owner, const Json& entry, const fs::path& file) {
    Json stored = entry.value("sections", Json::object());
    visitSections(owner, [&](const char* name, auto& section) {
        if (stored.contains(name)) {
            section.load(stored[name], file);
            stored.erase(name);
        }
    });
    for (const auto& [name, section] : stored.get_ref<const Json::object_t&>()) {
        owner.unknownSections[name].loadUnparsed(section, file);
    }
}

Json serializeModel(const ProjectModel& model, const fs::path& directory) {
    Json entry{{"id", model.id}, {"path", serializePath(model.path, directory)}};
    for (const auto& [group, selection] : model.bodyGroupSelection) {
        entry["body_choices"].push_back({{"group", serializeString(group)}, {"choice", selection}});
    }
    if (const fs::path file = parsePath(model.reference); file.has_root_directory()) {
        entry["reference_file"] = serializePath(file, directory);
    } else if (!model.reference.empty()) {
        entry["reference"] = model.reference;
    }
    if (model.tuning.heightOffset) {
        entry["height_offset"] = *model.tuning.heightOffset;
    }
    if (model.tuning.footLocks) {
        entry["locks"] = {model.tuning.footLocks->position, model.tuning.footLocks->rotation};
    }
    if (model.map) {
        entry["map"] = {{"profile", model.map->profile},
                        {"detected", serializeRoles(model.map->detected)},
                        {"overrides", serializeRoles(model.map->overrides)}};
    }
    if (model.retarget != RetargetSettings()) {
        entry["retarget"] = serializeRetarget(model.retarget, directory);
    }
    for (const fs::path& textureDirectory : model.textureDirectories) {
        entry["texture_directories"].push_back(serializePath(textureDirectory, directory));
    }
    if (!model.skeletonFile.empty()) {
        entry["skeleton_file"] = serializePath(model.skeletonFile, directory);
    }
    if (!model.edits.empty()) {
        entry["edits"] = editing::serializeEdits(model.edits);
    }
    saveSections(model, entry, directory);
    return entry;
}

ProjectModel deserializeModel(const Json& entry, const fs::path& directory) {
    ProjectModel model{.id = entry.at("id").get<AssetId>(), .path = deserializePath(entry.at("path"), directory)};
    for (const Json& selection : entry.value("body_choices", Json::array())) {
        model.bodyGroupSelection[deserializeString(selection.at("group"))] = selection.at("choice").get<int>();
    }
    model.reference = entry.contains("reference_file") ? formatPath(deserializePath(entry["reference_file"], directory))
                                                       : entry.value("reference", "");
    if (entry.contains("height_offset")) {
        model.tuning.heightOffset = entry["height_offset"].get<double>();
    }
    if (entry.contains("locks")) {
        model.tuning.footLocks = {std::clamp(entry["locks"].at(0).get<double>(), 0.0, 1.0),
                                  std::clamp(entry["locks"].at(1).get<double>(), 0.0, 1.0)};
    }
    if (entry.contains("map")) {
        const Json& map = entry["map"];
        model.map = {deserializeRoles(map.at("detected")), deserializeRoles(map.at("overrides")),
                     map.at("profile").get<std::string>()};
    }
    if (entry.contains("retarget")) {
        model.retarget = deserializeRetarget(entry["retarget"], directory);
    }
    for (const Json& textureDirectory : entry.value("texture_directories", Json::array())) {
        model.textureDirectories.push_back(deserializePath(textureDirectory, directory));
    }
    if (entry.contains("skeleton_file")) {
        model.skeletonFile = deserializePath(entry["skeleton_file"], directory);
    }
    return model;
}

Diagnostic makeMalformedProjectError(const SourceLocation& location, std::string_view cause) {
    return makeError("project.damaged", location,
                     "This is not a valid RigTailor project: {}. It was not modified; the previous save may be in a "
                     ".bak file in the same directory.",
                     cause);
}

Result<Project> deserializeProject(const Json& document, const fs::path& file) {
    if (!document.is_object() || document.value("format", "") != formatName) {
        return makeMalformedProjectError({file}, std::format(R"(it is missing "format": "{}")", formatName));
    }
    const Json& version = document.at("version");
    if (!version.is_number_unsigned() || version == 0) {
        return makeMalformedProjectError({file}, R"("version" must be a positive integer)");
    }
    if (version.get<std::uint64_t>() > projectFormatVersion) {
        return makeError("project.newer-version", {file},
                         "The project has format version {}, and this RigTailor reads up to "
                         "version {}. Open it with a newer RigTailor.",
                         version.dump(), projectFormatVersion);
    }
    constexpr AssetId maxId = std::numeric_limits<AssetId>::max() / 2;
    Project project{.nextId = std::clamp(document.at("next_id").get<AssetId>(), 1, maxId)};
    std::set<AssetId> ids;
    for (const Json& entry : document.at("models").get_ref<const Json::array_t&>()) {
        ProjectModel model = deserializeModel(entry, file.parent_path());
        loadSections(model, entry, file);
        Result<editing::EditStack> edits = editing::parseEdits(entry.value("edits", Json::array()));
        if (!edits) {
            const std::string& message = edits.error().message;
            return makeMalformedProjectError({file},
                                             std::format("model {} has an invalid edit stack ({})", model.id, message));
        }
        model.edits = *std::move(edits);
        if (model.id < 1 || model.id > maxId || !ids.insert(model.id).second) {
            return makeMalformedProjectError({file},
                                             std::format("the model ID {} is repeated or out of range", model.id));
        }
        project.nextId = std::max(project.nextId, model.id + 1);
        project.models.push_back(std::move(model));
    }
    loadSections(project, document, file);
    return project;
}

}  // namespace

RT_SCHEMA(PoseTimeline, describeField(&T::clip, "clip"))

std::string serializeProject(const Project& project, const fs::path& file, std::string_view workspace) {
    const bool isVersionOne = std::ranges::all_of(
        project.models, [](const ProjectModel& model) { return model.edits.empty() && model.skeletonFile.empty(); });
    Json document{{"format", formatName},
                  {"version", isVersionOne ? 1 : projectFormatVersion},
                  {"next_id", project.nextId},
                  {"models", Json::array()}};
    for (const ProjectModel& model : project.models) {
        document["models"].push_back(serializeModel(model, toAbsolutePath(file).parent_path()));
    }
    saveSections(project, document, toAbsolutePath(file).parent_path());
    if (!workspace.empty()) {
        document["workspace"] = workspace;
    }
    return formatJson(document);
}

Result<Project> readProjectFile(const fs::path& file, FileSource& files) {
    RT_TRY(std::string bytes, files.read(file));
    Json document;
    if (const Status parsed = parseJson(std::move(bytes), file, document); !parsed) {
        const Diagnostic& error = parsed.error();
        return error.code != "json.invalid" ? error : makeMalformedProjectError(error.location, "it is not valid JSON");
    }
    try {
        return deserializeProject(document, toAbsolutePath(file));
    } catch (const Json::exception& error) {
        return makeMalformedProjectError({file}, formatJsonError(error));
    }
}

std::string readSavedWorkspace(const fs::path& file, FileSource& files) {
    Result<std::string> bytes = files.read(file);
    Json document;
    const bool hasWorkspace = bytes && parseJson(*std::move(bytes), file, document) && document.contains("workspace") &&
                              document["workspace"].is_string();
    return hasWorkspace ? document["workspace"].get<std::string>() : std::string();
}

}  // namespace rigtailor::inline project
