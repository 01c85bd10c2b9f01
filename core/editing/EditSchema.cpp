#include "core/base/FileSource.h"
#include "core/base/SchemaTable.h"
#include "core/base/Text.h"
#include "core/editing/EditFile.h"

namespace rigtailor::editing {
namespace {

constexpr std::string_view editFileFormat = "rigtailor-edits";
constexpr int editFileVersion = 1;

/// The keys of one `EditType`, separated by spaces.
struct EditSyntax {
    std::string_view name;
    std::string_view label;
    std::string_view requiredKeys;
    std::string_view optionalKeys;
    std::string_view alternativeKeys;  ///< Exactly one of these is required.
};

/// Indexed by `EditType`.
constexpr auto editSyntaxes = std::to_array<EditSyntax>({
    {"transform", "Transform model", "", "scale height rotation_deg position ground"},
    {"apply_scale", "Apply scale"},
    {"add_root", "Add root", "name"},
    {"add_bone", "Add bone", "name parent position"},
    {"rename", "Rename", "", "name replacement roles", "bone pattern scheme"},
    {"delete", "Delete", "bones"},
    {"reparent", "Reparent", "bone parent"},
    {"move_joint", "Move joint", "bone position", "mirror roles"},
    {"orient", "Orient", "aim_axis up_axis up_direction", "bones roles"},
    {"roll", "Roll", "bone angle_deg", "mirror roles"},
    {"symmetrize", "Symmetrize", "from", "roles"},
    {"set_rest_pose", "Set rest pose", "", "roles", "pose rotations"},
    {"merge_armatures", "Merge armatures"},
    {"limit_weights", "Limit weights", "max_influences"},
    {"prune_weights", "Prune weights", "threshold"},
    {"mirror_weights", "Mirror weights", "from", "roles"},
    {"smooth_weights", "Smooth weights", "bones", "iterations"},
    {"repair_weights", "Repair weights"},
    {"paint_weights", "Paint weights", "bone strokes"},
    {"delete_mesh", "Delete mesh", "meshes"},
});
static_assert(editSyntaxes.size() == static_cast<size_t>(EditType::DeleteMesh) + 1);

const EditSyntax& getEditSyntax(EditType type) {
    return editSyntaxes.at(static_cast<size_t>(type));
}

std::vector<std::string> splitKeys(std::string_view keys) {
    return keys | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
}

std::vector<std::string> listEditTypeNames() {
    return editSyntaxes | std::views::transform([](const auto& syntax) { return std::string(syntax.name); }) |
           std::ranges::to<std::vector>();
}

Field<Edit> describeAxis(std::optional<SignedAxis> Edit::* member, const char* key, const char* label,
                         const char* help) {
    return describeField(member, key, label, help).values({"+x", "-x", "+y", "-y", "+z", "-z"});
}

/// `Side` starts with `Center`, which is not a valid value, so the enumerators do not parallel the names.
Field<Edit> describeSourceSide() {
    using humanoid::Side;
    Field<Edit> field = describeField(&Edit::sourceSide, "from", "From", "The side to copy").values({"left", "right"});
    field.schema.read = [](const Schema&, const Json& json, void* value) {
        *static_cast<std::optional<Side>*>(value) = json == "left" ? Side::Left : Side::Right;
    };
    field.schema.write = [](const Schema&, const void* value, Json& json) {
        if (const auto& side = *static_cast<const std::optional<Side>*>(value)) {
            json = side == Side::Left ? "left" : side == Side::Right ? "right" : "center";
        }
    };
    return field;
}

bool hasKey(const Json& object, const std::string& key) {
    return object.contains(key) && !object[key].is_null();
}

Diagnostic makeKeyError(const Json& object, const std::string& key, std::string_view reason) {
    constexpr size_t maxValueLength = 200;
    std::string value =
        hasKey(object, key) ? object[key].dump(-1, ' ', false, Json::error_handler_t::replace) : "missing";
    if (value.size() > maxValueLength) {
        value = toValidUtf8(value.substr(0, maxValueLength)) + "...";
    }
    return makeError("edit.invalid", {}, "'{}' is {}: {}", key, value, reason);
}

Status validateKeyNames(const Json& object, const EditSyntax& syntax) {
    std::vector<std::string> keys = splitKeys(syntax.requiredKeys);
    keys.append_range(splitKeys(syntax.alternativeKeys));
    keys.append_range(splitKeys(syntax.optionalKeys));
    keys.emplace_back("enabled");
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if (key != "op" && !std::ranges::contains(keys, key)) {
            return makeKeyError(
                object, key,
                std::format("{} has no such key. It takes {}.", syntax.name, formatList(keys, keys.size())));
        }
    }
    return {};
}

/// Fails if `object` lacks a required key, or has a combination of keys that `type` does not allow.
Status validateKeyCombination(const Json& object, EditType type) {
    const EditSyntax& syntax = getEditSyntax(type);
    for (const std::string& key : splitKeys(syntax.requiredKeys)) {
        if (!hasKey(object, key)) {
            return makeKeyError(object, key, std::format("{} requires a value that is not empty.", syntax.name));
        }
    }
    const std::vector<std::string> alternatives = splitKeys(syntax.alternativeKeys);
    const auto isPresent = [&](const std::string& key) { return hasKey(object, key); };
    if (!alternatives.empty() && std::ranges::count_if(alternatives, isPresent) != 1) {
        const auto present = std::ranges::find_if(alternatives, isPresent);
        return makeKeyError(object, present == alternatives.end() ? alternatives.front() : *present,
                            std::format("{} requires exactly one of {}.", syntax.name, formatList(alternatives)));
    }
    if (isPresent("scale") && isPresent("height")) {
        return makeKeyError(object, "height", "give either 'scale' or 'height', not both.");
    }
    for (const auto& [key, companion] : {std::pair("bone", "name"), std::pair("pattern", "replacement")}) {
        if (type == EditType::Rename && isPresent(key) != isPresent(companion)) {
            return makeKeyError(object, companion, std::format("rename takes it together with '{}'.", key));
        }
    }
    return {};
}

Status validateValues(const Edit& edit) {
    if (edit.aimAxis && edit.upAxis && std::to_underlying(*edit.aimAxis) / 2 == std::to_underlying(*edit.upAxis) / 2) {
        return makeEditError(edit, "up_axis", "it must be perpendicular to 'aim_axis'.");
    }
    if (edit.upDirection && !std::isnormal(edit.upDirection->squaredNorm())) {
        return makeEditError(edit, "up_direction", "a direction must have a nonzero length.");
    }
    for (const auto& [bone, rotation] : edit.rotations) {
        if (!std::isnormal(Vector4f(rotation.data()).squaredNorm())) {
            return makeEditError(edit, "rotations", std::format("the quaternion of '{}' has zero length.", bone));
        }
    }
    for (const std::string& role : edit.roles | std::views::keys) {
        if (!humanoid::parseRole(role)) {
            return makeEditError(edit, "roles", std::format("'{}' is not a humanoid role, such as leftHand.", role));
        }
    }
    return {};
}

Result<Edit> parseEdit(const Json& object) {
    if (!object.is_object()) {
        return makeError("edit.invalid", {}, R"(An edit must be an object, such as {"op": "apply_scale"}.)");
    }
    const std::vector<std::string> names = listEditTypeNames();
    const bool hasName = object.contains("op") && object["op"].is_string();
    const auto name = std::ranges::find(names, hasName ? object["op"].get<std::string>() : std::string());
    if (name == names.end()) {
        return makeKeyError(object, "op", std::format("the operations are {}.", formatList(names, names.size())));
    }
    RT_CHECK(validateKeyNames(object, editSyntaxes.at(name - names.begin())));
    RT_TRY(Edit edit, parseSettings<Edit>(object));
    if (edit.type == EditType::Orient && hasKey(object, "bones") && edit.bones.empty()) {
        return makeKeyError(object, "bones", "name at least one bone, or omit the key to orient all joints.");
    }
    RT_CHECK(validateEdit(edit));
    return edit;
}

std::string formatSubjects(const std::vector<std::string>& names, std::string_view noun) {
    return names.size() == 1 ? names.front() : formatCount(names.size(), noun, noun == "mesh" ? "meshes" : "");
}

std::string formatTransformLabel(const Edit& edit) {
    std::vector<std::string> steps;
    if (edit.scale || edit.height) {
        steps.push_back(edit.scale ? std::format("scale by {:.4g}", *edit.scale)
                                   : std::format("scale to {:.4g} m", *edit.height));
    }
    if (const auto& angles = edit.rotationDegrees) {
        steps.push_back(std::format("rotate by {:.4g}, {:.4g}, {:.4g}", angles->x(), angles->y(), angles->z()));
    }
    if (const auto& offset = edit.position; offset && !offset->isZero()) {
        steps.push_back(std::format("move by {:.4g}, {:.4g}, {:.4g}", offset->x(), offset->y(), offset->z()));
    }
    if (edit.isGrounded) {
        steps.emplace_back("ground");
    }
    return steps.empty() ? "" : "(" + joinText(steps, "; ") + ")";
}

/// Returns the part of the label that follows `EditSyntax::label`.
std::string formatLabelDetail(const Edit& edit) {
    switch (edit.type) {
    case EditType::Transform:
        return formatTransformLabel(edit);
    case EditType::Rename:
        return edit.scheme            ? std::format("bones to {} names", serialize(edit).value("scheme", ""))
               : edit.pattern.empty() ? std::format("{} to {}", edit.bone, edit.name)
                                      : std::format("bones matching {}", edit.pattern);
    case EditType::Reparent:
        return std::format("{} to {}", edit.bone, edit.parent);
    case EditType::Orient:
        return edit.bones.empty() ? "all joints" : formatSubjects(edit.bones, "bone");
    case EditType::Delete:
        return formatSubjects(edit.bones, "bone");
    case EditType::Roll:
        return std::format("{} by {:.4g} degrees", edit.bone, edit.angleDegrees.value_or(0));
    case EditType::Symmetrize:
    case EditType::MirrorWeights:
        return edit.sourceSide == humanoid::Side::Left ? "from left to right" : "from right to left";
    case EditType::SetRestPose:
        return edit.pose.empty()  ? "of " + formatCount(edit.rotations.size(), "bone")
               : edit.pose == "t" ? "to T-pose"
               : edit.pose == "a" ? "to A-pose"
                                  : "to " + edit.pose;
    case EditType::LimitWeights:
        return std::format("to {} per vertex", edit.maxInfluences.value_or(0));
    case EditType::PruneWeights:
        return std::format("below {:.4g}", edit.threshold.value_or(0));
    case EditType::SmoothWeights:
        return "of " + formatSubjects(edit.bones, "bone");
    case EditType::PaintWeights:
        return "of " + edit.bone;
    case EditType::DeleteMesh:
        return edit.meshes.size() == 1 ? edit.meshes.front() : "(" + formatSubjects(edit.meshes, "mesh") + ")";
    default:
        return edit.bone + edit.name;
    }
}

}  // namespace

RT_SCHEMA(WeightStroke,
          describeField(&T::points, "points", "Points", "Model-space positions in the bind pose").count(1).required(),
          describeField(&T::radius, "radius", "Radius", "The distance at which the falloff reaches no change")
              .range(1e-6, maxSettingMagnitude, "m")
              .required(),
          describeField(&T::weight, "weight", "Weight", "The bone's weight at the points").range(0, 1).required(),
          describeField(&T::isSmoothing, "smooth", "Smooth", "Average with adjacent vertices; weight is the strength"))

RT_SCHEMA(Edit, describeField(&T::type, "op", "Operation").values(listEditTypeNames()).required(),
          describeField(&T::isEnabled, "enabled", "Enabled", "A disabled edit stays in the stack and is skipped"),
          describeField(&T::bone, "bone", "Bone", "A bone's name; NAME#2 is the second bone with that name"),
          describeField(&T::bones, "bones", "Bones"), describeField(&T::name, "name", "Name", "The new name"),
          describeField(&T::parent, "parent", "Parent"),
          describeField(&T::position, "position", "Position", "In model space, in the bind pose")
              .range(-maxSettingMagnitude, maxSettingMagnitude, "m"),
          describeField(&T::isMirrored, "mirror", "Mirror", "Also apply the edit to the mirror bone"),
          describeSourceSide(), describeField(&T::scale, "scale", "Scale", "A uniform scale factor").range(1e-6),
          describeField(&T::height, "height", "Height", "The bind pose's extent along Y after the rotation")
              .range(1e-6, maxSettingMagnitude, "m"),
          describeField(&T::rotationDegrees, "rotation_deg", "Rotation", "About the fixed X, then Y, then Z axis")
              .range(-maxSettingMagnitude, maxSettingMagnitude, "degrees"),
          describeField(&T::isGrounded, "ground", "Ground", "Move the lowest vertex to y = 0"),
          describeField(&T::pattern, "pattern", "Pattern", "A regular expression in RE2 syntax"),
          describeField(&T::replacement, "replacement", "Replacement", "Replaces each match; $1 is the first group"),
          describeField(&T::scheme, "scheme", "Naming scheme").values({"vrm", "mixamo", "unreal"}),
          describeAxis(&T::aimAxis, "aim_axis", "Aim axis", "The bone axis that points at the main child"),
          describeAxis(&T::upAxis, "up_axis", "Up axis", "The bone axis that lies nearest to up_direction"),
          describeField(&T::upDirection, "up_direction", "Up direction", "In model space"),
          describeField(&T::angleDegrees, "angle_deg", "Angle", "About the direction to the main child, right-handed")
              .range(-maxSettingMagnitude, maxSettingMagnitude, "degrees"),
          describeField(&T::pose, "pose", "Pose", "t, a, or CLIP@FRAME with frames from 0").suggestions({"t", "a"}),
          describeField(&T::rotations, "rotations", "Rotations", "Local rotations by bone, as x, y, z, w"),
          describeField(&T::maxInfluences, "max_influences", "Maximum influences", "Per vertex").range(1, 256),
          describeField(&T::threshold, "threshold", "Threshold", "Smaller weights are removed").range(0, 1),
          describeField(&T::iterations, "iterations", "Iterations").range(1, 1000),
          describeField(&T::strokes, "strokes", "Strokes"), describeField(&T::meshes, "meshes", "Meshes"),
          describeField(&T::roles, "roles", "Roles", "Bones by humanoid role, which override the detected map"))

std::string_view getEditTypeName(EditType type) {
    return getEditSyntax(type).name;
}

std::string formatEditLabel(const Edit& edit) {
    const std::string detail = formatLabelDetail(edit);
    return std::format("{}{}{}{}", getEditSyntax(edit.type).label, detail.empty() ? "" : " ", detail,
                       edit.isMirrored ? " (mirrored)" : "");
}

Diagnostic makeEditError(const Edit& edit, std::string_view key, std::string_view reason) {
    return makeKeyError(serialize(edit), std::string(key), reason);
}

Status validateEdit(const Edit& edit) {
    const Json object = serialize(edit);
    RT_CHECK(validateKeyNames(object, getEditSyntax(edit.type)));
    RT_CHECK(validateSettings(Edit::getSchema(), object).transform_error([](Diagnostic error) {
        error.code = "edit.invalid";
        return error;
    }));
    RT_CHECK(validateKeyCombination(object, edit.type));
    return validateValues(edit);
}

Result<EditStack> parseEdits(const Json& array, const SourceLocation& location) {
    if (!array.is_array()) {
        return makeError("edit.invalid", location, "'edits' must be a list of operations.");
    }
    EditStack edits;
    for (const Json& object : array) {
        Result<Edit> edit = parseEdit(object);
        if (!edit) {
            return makeError("edit.invalid", location, "Edit {}: {}", edits.size(), edit.error().message);
        }
        edits.push_back(*std::move(edit));
    }
    return edits;
}

Json serializeEdits(std::span<const Edit> edits) {
    Json array = Json::array();
    for (const Edit& edit : edits) {
        array.push_back(serialize(edit));
    }
    return array;
}

Result<EditStack> readEditFile(const fs::path& path) {
    RT_TRY(std::string bytes, FileSource().read(path));
    Json document;
    RT_CHECK(parseJson(std::move(bytes), path, document));
    const auto makeFileError = [&](const std::string& key, const std::string& reason) {
        return makeError("edit.invalid-file", {path}, makeKeyError(document, key, reason).message);
    };
    if (!document.contains("format") || document["format"] != editFileFormat) {
        return makeFileError("format", std::format(R"(an edit stack has the format "{}".)", editFileFormat));
    }
    if (!document.contains("version") || document["version"] != editFileVersion) {
        return makeFileError("version", std::format("this RigTailor reads only version {}.", editFileVersion));
    }
    for (const auto& [key, value] : document.get_ref<const Json::object_t&>()) {
        if (key != "format" && key != "version" && key != "edits") {
            return makeFileError(key, "an edit stack has only the keys format, version and edits.");
        }
    }
    return parseEdits(document["edits"], {path});
}

std::string formatEditFile(std::span<const Edit> edits) {
    return formatJson({{"format", editFileFormat}, {"version", editFileVersion}, {"edits", serializeEdits(edits)}});
}

}  // namespace rigtailor::editing
