#include "core/source/compiler/QcDescription.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/compiler/QcInterpreter.h"

#include <algorithm>

namespace rigtailor::source {

Matrix3d QcState::getRootRotation() const {
    return eulerToRotation(rootDegrees * toRadians(1.0));
}

bool QcFileUse::refersTo(const fs::path& file) const {
    return isSamePathIgnoringCase(requestedPath, file) ||
           isSamePathIgnoringCase(requestedPath, fs::path(file).replace_extension());
}

bool QcClip::isRagdoll() const {
    const auto activity = options.find("activity");
    return activity != options.end() && !activity->second.empty() &&
           equalsIgnoringCase(activity->second.front(), "ACT_DIERAGDOLL");
}

const std::vector<std::string>* QcClip::findSubtractArguments() const {
    for (const char* option : {"subtract", "presubtract"}) {
        if (const auto found = options.find(option); found != options.end() && !found->second.empty()) {
            return &found->second;
        }
    }
    return nullptr;
}

std::optional<size_t> QcDescription::findFileClip(size_t clip) const {
    while (clips[clip].files.empty() && clips[clip].playedClips.size() == 1 && clips[clip].playedClips.front() < clip) {
        clip = clips[clip].playedClips.front();
    }
    const bool isBlend = clips[clip].files.size() > 1 && clips[clip].hasOption("blend");
    return clips[clip].files.empty() || isBlend ? std::nullopt : std::optional(clip);
}

const QcState& QcDescription::getStateBefore(size_t command) const {
    return std::prev(statesFromCommand.upper_bound(command))->second;
}

const std::string& QcDescription::resolveBoneName(const std::string& bone) const {
    const auto found = newBoneNames.find(toLowerCase(bone));
    return found == newBoneNames.end() ? bone : found->second;
}

std::optional<fs::path> QcDescription::findSourceFile(FileSource& files, const fs::path& directory,
                                                      std::string_view literal,
                                                      std::initializer_list<std::string_view> extensions) const {
    const fs::path relativePath = parseFileReference(literal);
    const bool hasExtension = std::ranges::contains(extensions, getLowerExtension(relativePath));
    for (size_t index = 0; index <= searchDirectories.size(); ++index) {
        const auto path = toAbsolutePath((index == 0 ? directory : searchDirectories[index - 1]) / relativePath);
        std::optional<fs::path> found = files.findFile(path);
        for (const std::string_view extension : extensions) {
            if (!found && !hasExtension) {
                found = files.findFile(fs::path(path).concat(extension));
            }
        }
        if (found) {
            return found;
        }
    }
    return std::nullopt;
}

const QcClip* QcDescription::findClip(std::string_view name) const {
    const auto found = std::ranges::find_if(clips, std::bind_front(equalsIgnoringCase, name), &QcClip::name);
    return found == clips.end() ? nullptr : &*found;
}

std::vector<const QcMesh*> QcDescription::listMeshes() const {
    std::vector<const QcMesh*> result;
    for (const QcBodyGroup& group : bodyGroups) {
        for (const std::optional<QcMesh>& submodel : group.submodels) {
            if (submodel) {
                result.push_back(&*submodel);
            }
        }
    }
    return result;
}

std::set<std::string> QcDescription::collectRequiredBones() const {
    std::set<std::string> names;
    for (const QcDefinedBone& bone : definedBones) {
        names.insert(toLowerCase(bone.name));
    }
    for (const std::string& bone : requestedBones) {
        names.insert(toLowerCase(resolveBoneName(bone)));
    }
    return names;
}

Result<QcDescription> readQc(const fs::path& path, ReadContext& context) {
    QcDescription qc;
    RT_TRY(qc.script, qc::readQcScript(path, context));
    QcInterpreter interpreter{qc, context, {.directories = {qc.script.path().parent_path()}}};
    qc.statesFromCommand[0] = interpreter.state;

    QcHandlers handlers;
    for (const auto group : {createStateHandlers, createMeshHandlers, createBoneHandlers, createClipHandlers}) {
        handlers.merge(group());
    }
    for (; interpreter.command < qc.script.commands.size(); ++interpreter.command) {
        const qc::QcCommand& command = qc.script.commands[interpreter.command];
        if (const auto handler = handlers.find(command.name); handler != handlers.end()) {
            qc::QcArguments arguments(qc.script, command);
            RT_CHECK(handler->second(interpreter, arguments));
        }
    }
    return qc;
}

}  // namespace rigtailor::source
