#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/compiler/QcInterpreter.h"

#include <array>

namespace rigtailor::source {
namespace {

using namespace qc;

Result<Isometry3d> parseTransform(QcArguments& arguments, std::string_view description) {
    std::array<double, 6> numbers{};
    for (double& number : numbers) {
        RT_TRY(number, arguments.readNumber(description));
    }
    return studio::qcNumbersToTransform(numbers);
}

Status readDefinedBone(QcInterpreter& interpreter, QcArguments& arguments) {
    QcDefinedBone bone{
        .fixup = Isometry3d::Identity(), .location = arguments.location(), .command = interpreter.command};
    RT_TRY(bone.name, arguments.readName("a bone's name"));
    if (bone.name.empty()) {
        return makeError("qc.missing-argument", bone.location, "This $definebone has an empty name. Name the bone.");
    }
    RT_TRY(bone.parent, arguments.readName("the parent's name, or \"\""));
    RT_TRY(bone.parentFromBone, parseTransform(arguments, "six numbers (x y z pitch yaw roll)"));
    if (!arguments.isAtEnd()) {
        RT_TRY(bone.fixup, parseTransform(arguments, "either six or twelve numbers"));
    }
    interpreter.qc.definedBones.push_back(std::move(bone));
    return checkLimit(limits::bones, interpreter.qc.definedBones.size(), arguments.location());
}

Status readRenamedBone(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_TRY(const std::string oldName, arguments.readName("the old name"));
    RT_TRY(std::string newName, arguments.readName("the new name"));
    if (!newName.empty()) {
        interpreter.qc.newBoneNames.try_emplace(toLowerCase(oldName), std::move(newName));
    }
    return {};
}

Status readForcedParent(QcInterpreter& interpreter, QcArguments& arguments) {
    QcForcedParent forced{.location = arguments.location(), .command = interpreter.command};
    RT_TRY(forced.child, arguments.readName("a bone's name"));
    RT_TRY(forced.parent, arguments.readName("the parent's name, or \"\""));
    interpreter.qc.forcedParents.push_back(std::move(forced));
    return {};
}

/// Reports an error in `result` as a warning and returns false. Used for values that do not affect the skeleton.
template <class T>
bool checkResultOrWarn(const Result<T>& result, QcInterpreter& interpreter) {
    if (!result) {
        interpreter.context.diagnostics.push_back(result.error());
        interpreter.context.diagnostics.back().severity = Severity::Warning;
    }
    return result.has_value();
}

Status parseAttachmentTransform(QcAttachment& attachment, QcArguments& arguments, const QcState& state) {
    RT_TRY(const Vector3d position, parseVector(arguments, "x, y and z"));
    attachment.transform.translation() = position * state.scale;
    while (!arguments.isAtEnd()) {
        const QcToken& option = arguments.take();
        if (option.matches("absolute")) {
            attachment.isInModelSpace = true;
            attachment.transform.linear() = state.getRootRotation().transpose();
        } else if (option.matches("rotate")) {
            RT_TRY(const Vector3d angles, parseVector(arguments, "pitch, yaw and roll"));
            attachment.transform.linear() =
                studio::qcNumbersToTransform(std::array{0.0, 0.0, 0.0, angles.x(), angles.y(), angles.z()}).linear();
        }
    }
    return {};
}

Status readAttachment(QcInterpreter& interpreter, QcArguments& arguments) {
    QcAttachment attachment;
    RT_TRY(attachment.name, arguments.readName("a name"));
    const bool isNumbered = !arguments.previous().isQuoted && parseInteger(attachment.name);
    RT_TRY(attachment.bone, arguments.readName("a bone's name"));
    interpreter.qc.isLikelyGoldSrc |= isNumbered && attachment.bone.starts_with("Bip01 ");
    // A rigid attachment on an unused bone moves to the nearest used ancestor.
    const auto options =
        std::span(interpreter.qc.script.commands[interpreter.command].tokens).last(arguments.remainingCount());
    if (std::ranges::none_of(options, [](const QcToken& option) { return option.matches("rigid"); })) {
        interpreter.qc.requestedBones.push_back(attachment.bone);
    }
    if (checkResultOrWarn(parseAttachmentTransform(attachment, arguments, interpreter.state), interpreter)) {
        interpreter.qc.attachments.push_back(std::move(attachment));
    }
    return {};
}

Status readIkChain(QcInterpreter& interpreter, QcArguments& arguments) {
    QcIkChain chain{.command = interpreter.command};
    RT_TRY(chain.name, arguments.readName("a name"));
    RT_TRY(chain.endBone, arguments.readName("the end bone's name"));
    while (!arguments.isAtEnd()) {
        if (arguments.take().matches("knee")) {
            const Result<Vector3d> knee = parseVector(arguments, "x, y and z after 'knee'");
            chain.knee = checkResultOrWarn(knee, interpreter) ? *knee : chain.knee;
        }
    }
    if (std::ranges::none_of(interpreter.qc.ikChains, std::bind_front(equalsIgnoringCase, chain.name),
                             &QcIkChain::name)) {
        interpreter.qc.requestedBones.push_back(chain.endBone);
        interpreter.qc.ikChains.push_back(std::move(chain));
    }
    return {};
}

Status readIkLock(QcInterpreter& interpreter, QcArguments& arguments) {
    QcIkLock lock{.command = interpreter.command};
    RT_TRY(lock.chain, arguments.readName("a chain's name"));
    const Result<double> position = arguments.readNumber("two weights");
    const Result<double> rotation = arguments.readNumber("two weights");
    if (checkResultOrWarn(position, interpreter) && checkResultOrWarn(rotation, interpreter)) {
        lock.weights = {*position, *rotation};
        interpreter.qc.ikLocks.push_back(std::move(lock));
    }
    return {};
}

template <std::vector<std::string> QcDescription::* list>
Status readListedBone(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_TRY(std::string bone, arguments.readName("a bone's name"));
    (interpreter.qc.*list).push_back(std::move(bone));
    return {};
}

template <bool QcDescription::* flag>
Status readFlag(QcInterpreter& interpreter, QcArguments& /*arguments*/) {
    interpreter.qc.*flag = true;
    return {};
}

Status readCollapseBones(QcInterpreter& interpreter, QcArguments& /*arguments*/) {
    std::optional<size_t>& command = interpreter.qc.collapseCommand;
    if (!command || interpreter.qc.script.commands[*command].name == "$alwayscollapse") {
        command = interpreter.command;
    }
    return {};
}

/// `$alwayscollapse` also enables `$collapsebones`.
Status readAlwaysCollapsed(QcInterpreter& interpreter, QcArguments& arguments) {
    interpreter.qc.collapseCommand = interpreter.qc.collapseCommand.value_or(interpreter.command);
    return readListedBone<&QcDescription::alwaysCollapsedBones>(interpreter, arguments);
}

Status readHelperBoneFile(QcInterpreter& interpreter, QcArguments& arguments) {
    if (!arguments.isAtEnd()) {
        interpreter.qc.helperBoneFile = interpreter.qc.findSourceFile(
            interpreter.context.files, interpreter.state.directories.back(), arguments.take().text, {});
    }
    return {};
}

Status reportUnsupportedCommand(QcInterpreter& interpreter, QcArguments& arguments) {
    interpreter.context.diagnostics.push_back(
        makeWarning("qc.not-modelled", arguments.location(),
                    "{} changes the skeleton in a way that RigTailor does not simulate, so the affected bones may be "
                    "wrong. Fix the skeleton with $definebone lines (studiomdl -definebones prints them).",
                    arguments.previous().text));
    return {};
}

}  // namespace

QcHandlers createBoneHandlers() {
    return {{"$definebone", readDefinedBone},
            {"$renamebone", readRenamedBone},
            {"$hierarchy", readForcedParent},
            {"$heirarchy", readForcedParent},
            {"$attachment", readAttachment},
            {"$ikchain", readIkChain},
            {"$ikautoplaylock", readIkLock},
            {"$bonemerge", readListedBone<&QcDescription::requestedBones>},
            {"$jigglebone", readListedBone<&QcDescription::jiggleBones>},
            {"$alwayscollapse", readAlwaysCollapsed},
            {"$proceduralbones", readHelperBoneFile},
            {"$collapsebones", readCollapseBones},
            {"$collapsebonesaggressive", readCollapseBones},
            {"$unlockdefinebones", readFlag<&QcDescription::unlocksDefinedBones>},
            {"$realignbones", readFlag<&QcDescription::realignsBones>},
            {"$staticprop", readFlag<&QcDescription::isStaticProp>},
            {"$renamebonesubstr", reportUnsupportedCommand},
            {"$stripboneprefix", reportUnsupportedCommand},
            {"$forcerealign", reportUnsupportedCommand},
            {"$movebone", reportUnsupportedCommand},
            {"$rotatebone", reportUnsupportedCommand},
            {"$transformbindposebone", reportUnsupportedCommand},
            {"$alwayscollapsebyprefix", reportUnsupportedCommand},
            {"$insertbone", reportUnsupportedCommand}};
}

}  // namespace rigtailor::source
