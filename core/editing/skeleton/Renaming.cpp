#include "core/base/Limits.h"
#include "core/base/Text.h"
#include "core/editing/skeleton/EditContext.h"

#include <re2/re2.h>

namespace rigtailor::editing {
namespace {

/// Returns why `name` is invalid for a bone, or an empty string.
std::string findNameViolation(std::string_view name) {
    if (trimWhitespace(name).empty()) {
        return "a bone's name must not be blank.";
    }
    if (name.size() > limits::studioNameBytes.maximum) {
        return std::format("a bone's name has at most {} bytes.", limits::studioNameBytes.maximum);
    }
    const bool hasControlCharacter = std::ranges::any_of(name, [](unsigned char byte) { return byte < ' '; });
    return hasControlCharacter ? "a bone's name must not contain a control character." : "";
}

/// Converts "$1", "$&" and "$$" in `replacement` to the syntax of RE2.
std::string toRewriteString(std::string_view replacement) {
    std::string rewrite;
    for (size_t index = 0; index < replacement.size(); ++index) {
        const char next = index + 1 < replacement.size() ? replacement[index + 1] : ' ';
        if (replacement[index] == '$' && std::string_view("0123456789&$").contains(next)) {
            rewrite += next == '$' ? "$" : std::string{'\\', next == '&' ? '0' : next};
            ++index;
        } else {
            rewrite.append(replacement[index] == '\\' ? 2 : 1, replacement[index]);
        }
    }
    return rewrite;
}

Status renameByPattern(EditContext& context) {
    const Edit& edit = context.edit;
    const RE2 pattern(edit.pattern, RE2::Quiet);
    if (!pattern.ok()) {
        return makeEditError(edit, "pattern", std::format("it is not a regular expression ({}).", pattern.error()));
    }
    const std::string rewrite = toRewriteString(*edit.replacement);
    if (std::string error; !pattern.CheckRewriteString(rewrite, &error)) {
        return makeEditError(
            edit, "replacement",
            std::format("'pattern' has only {}.", formatCount(pattern.NumberOfCapturingGroups(), "group")));
    }
    std::map<std::string, std::string> oldNames;  // By new name.
    bool hasMatch = false;
    for (Bone& bone : context.model.skeleton.bones) {
        const std::string oldName = bone.name;
        hasMatch = RE2::GlobalReplace(&bone.name, pattern, rewrite) > 0 || hasMatch;
        std::string violation = bone.name == oldName ? "" : findNameViolation(bone.name);
        if (const std::string& other = oldNames.try_emplace(bone.name, oldName).first->second; other != oldName) {
            violation = std::format("'{}' would have the same name.", other);
        }
        if (!violation.empty()) {
            return makeEditError(edit, "replacement",
                                 std::format("'{}' becomes '{:.200}', but {}", oldName, bone.name, violation));
        }
    }
    if (!hasMatch) {
        context.diagnostics.push_back(
            makeWarning("edit.no-effect", {}, "No bone's name matches the pattern \"{}\".", edit.pattern));
    }
    return {};
}

}  // namespace

Status checkNewBoneName(const EditContext& context, BoneIndex renamedBone) {
    const Edit& edit = context.edit;
    if (const std::string violation = findNameViolation(edit.name); !violation.empty()) {
        return makeEditError(edit, "name", violation);
    }
    for (const auto& [index, bone] : std::views::enumerate(context.model.skeleton.bones)) {
        if (index != renamedBone && bone.name == edit.name) {
            return makeEditError(edit, "name", "another bone has this name. Choose a unique one.");
        }
    }
    return {};
}

Status renameBones(EditContext& context) {
    const Edit& edit = context.edit;
    Model& model = context.model;
    if (!edit.pattern.empty()) {
        return renameByPattern(context);
    }
    if (edit.scheme) {
        RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(model, edit));
        if (map.countMappedRoles() == 0) {
            return makeEditError(edit, "scheme", "the model has no humanoid map. Assign its bones to roles first.");
        }
        // Meshes keep their names, even those that match a name of the scheme.
        model.skeleton = humanoid::applyNamingScheme({.skeleton = model.skeleton}, map, *edit.scheme).skeleton;
        return {};
    }
    RT_TRY(const BoneIndex bone, resolveBone(model.skeleton, "bone", edit.bone));
    RT_CHECK(checkNewBoneName(context, bone));
    model.skeleton.bones[bone].name = edit.name;
    return {};
}

}  // namespace rigtailor::editing
