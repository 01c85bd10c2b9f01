#include "core/source/compiler/QcInterpreter.h"

namespace rigtailor::source {
namespace {

using namespace qc;

Result<std::optional<QcMesh>> parseMesh(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_CHECK(arguments.readName("a mesh file"));
    const QcToken& file = arguments.previous();
    QcMesh mesh;
    double scale = interpreter.state.scale;
    while (!arguments.isAtEnd() && !arguments.peek().startsLine) {
        if (arguments.consumeToken("reverse")) {
            mesh.isReversed = true;
        } else if (arguments.consumeToken("scale")) {
            RT_TRY(scale, parseScale(arguments));
        } else {
            break;
        }
    }
    mesh.file = interpreter.resolveFileUse(file, scale);
    return std::optional(std::move(mesh));
}

/// Parses `eyeball name bone` or `mouth number name bone`, and marks the bone as requested.
void readFaceBone(QcInterpreter& interpreter, QcArguments& arguments) {
    const QcToken& keyword = arguments.previous();
    const bool isEyeball = keyword.matches("eyeball");
    const size_t tokensBefore = isEyeball ? 1 : 2;
    if (keyword.startsLine && !keyword.isQuoted && (isEyeball || keyword.matches("mouth")) &&
        arguments.remainingCount() > tokensBefore) {
        for (size_t skipped = 0; skipped < tokensBefore; ++skipped) {
            arguments.take();
        }
        interpreter.qc.requestedBones.push_back(arguments.take().text);
    }
}

/// Parses `$body` or `$model` (one file), `$bodygroup` (submodels in braces) or `$nekomodel` (either form).
Status readBodyPart(QcInterpreter& interpreter, QcArguments& arguments) {
    const bool isGroup = arguments.previous().matches("$bodygroup");
    const bool allowsSubmodels = isGroup || arguments.previous().matches("$nekomodel");
    QcBodyGroup group;
    RT_TRY(group.name, arguments.readName("a name"));
    if (!isGroup && (!allowsSubmodels || arguments.isAtEnd() || !arguments.peek().isBrace('{'))) {
        RT_TRY(group.submodels.emplace_back(), parseMesh(interpreter, arguments));
    }
    while (!arguments.isAtEnd()) {
        const QcToken& token = arguments.take();
        if (allowsSubmodels && token.matches("studio")) {
            RT_TRY(group.submodels.emplace_back(), parseMesh(interpreter, arguments));
        } else if (allowsSubmodels && token.matches("blank") && !token.isQuoted) {
            group.submodels.emplace_back();
        } else {
            readFaceBone(interpreter, arguments);
        }
    }
    interpreter.qc.bodyGroups.push_back(std::move(group));
    return {};
}

Status readCollisionModel(QcInterpreter& interpreter, QcArguments& arguments) {
    if (!arguments.isAtEnd() && !arguments.peek().isBrace('{')) {
        interpreter.qc.collisionFiles.push_back(interpreter.resolveFileUse(arguments.take(), interpreter.state.scale));
    }
    return {};
}

/// `replacemodel old new` loads the file `new`, unless either name is "blank".
Status readLod(QcInterpreter& interpreter, QcArguments& arguments) {
    while (!arguments.isAtEnd()) {
        if (arguments.take().matches("replacemodel") && arguments.remainingCount() >= 2) {
            const QcToken& original = arguments.take();
            const QcToken& replacement = arguments.take();
            if (!original.matches("blank") && !replacement.matches("blank") && !replacement.isBrace('}')) {
                interpreter.qc.lodFiles.push_back(interpreter.resolveFileUse(replacement, interpreter.state.scale));
            }
        }
    }
    return {};
}

Status readModelName(QcInterpreter& interpreter, QcArguments& arguments) {
    if (!arguments.isAtEnd()) {
        interpreter.qc.modelName = arguments.take().text;
    }
    return {};
}

Status readMaterialDirectories(QcInterpreter& interpreter, QcArguments& arguments) {
    while (!arguments.isAtEnd()) {
        interpreter.qc.materialDirectories.push_back(arguments.take().text);
    }
    return {};
}

Status markAsGoldSrc(QcInterpreter& interpreter, QcArguments& /*arguments*/) {
    interpreter.qc.isLikelyGoldSrc = true;
    return {};
}

}  // namespace

QcHandlers createMeshHandlers() {
    return {{"$body", readBodyPart},
            {"$model", readBodyPart},
            {"$bodygroup", readBodyPart},
            {"$nekomodel", readBodyPart},
            {"$collisionmodel", readCollisionModel},
            {"$collisionjoints", readCollisionModel},
            {"$lod", readLod},
            {"$shadowlod", readLod},
            {"$modelname", readModelName},
            {"$cdmaterials", readMaterialDirectories},
            {"$cdtexture", markAsGoldSrc},
            {"$texrendermode", markAsGoldSrc},
            {"$externaltextures", markAsGoldSrc}};
}

}  // namespace rigtailor::source
