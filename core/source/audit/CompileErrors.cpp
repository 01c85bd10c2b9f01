#include "core/source/audit/CompileErrors.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/qc/QcCommandNames.h"
#include "core/source/audit/BoneReferences.h"
#include "core/source/audit/FileReferences.h"
#include "core/source/compiler/BoneCollapse.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

void predictUnknownCommands(const qc::QcScript& script, PredictionList& predictions) {
    if (!script.missingIncludes.empty()) {
        return;  // Any unknown command may be a macro that the missing include defines.
    }
    for (const qc::QcCommand& command : script.commands) {
        if (!std::ranges::binary_search(qc::getKnownQcCommands(), command.name)) {
            predictions.add(Severity::Warning, "qc.unknown-command", command.name, script.getLocation(command), [&] {
                return std::format("{} is neither a known QC command nor a macro defined above. studiomdl stops here, "
                                   "unless your compiler adds this command.{}",
                                   command.tokens.front().text,
                                   formatNearestName(command.name, qc::getKnownQcCommands()));
            });
        }
    }
}

/// Predicts duplicate-name errors. Sequences and animations share one namespace; a declaration only reserves an index.
void predictDuplicateClips(const QcDescription& qc, PredictionList& predictions) {
    std::map<std::string, const QcClip*> clipsByName;
    for (const QcClip& clip : qc.clips) {
        if (clip.isDeclaration || hasUnexpandedVariable(clip.name)) {
            continue;
        }
        const auto [entry, isNew] = clipsByName.try_emplace(toLowerCase(clip.name), &clip);
        if (isNew) {
            continue;
        }
        const QcClip& first = *entry->second;
        const std::string key = std::format("{} {}", clip.commands.front(), clip.name);
        predictions.add(Severity::Error, "qc.duplicate-name", key, qc.getLocation(clip), [&] {
            const SourceLocation location = qc.getLocation(first);
            return std::format("The name '{}' is already used by the {} at line {} of {}. studiomdl stops at a "
                               "duplicate sequence or animation name, in any letter case. Rename or remove one.",
                               clip.name, first.isSequence ? "sequence" : "animation", location.line,
                               formatPath(location.file.filename()));
        });
    }
}

void predictUnknownSubtractions(const QcDescription& qc, PredictionList& predictions) {
    if (!qc.script.missingIncludes.empty()) {
        return;
    }
    const auto names = qc.clips | std::views::transform(&QcClip::name) | std::ranges::to<std::vector>();
    const auto keys = names | std::views::transform(toLowerCase) | std::ranges::to<std::set>();
    for (const QcClip& clip : qc.clips) {
        const std::vector<std::string>* arguments = clip.findSubtractArguments();
        // studiomdl names the implicit animation of a sequence "@" plus the sequence's name.
        if (arguments == nullptr || keys.contains(toLowerCase(arguments->front())) ||
            hasUnexpandedVariable(arguments->front()) || arguments->front().starts_with('@')) {
            continue;
        }
        const std::string& name = arguments->front();
        predictions.add(Severity::Error, "qc.unknown-animation", name, qc.getLocation(clip), [&] {
            return std::format(
                "'{}' subtracts '{}', but no $animation or $sequence has that name, so studiomdl stops here.{}",
                clip.name, name, formatNearestName(name, names));
        });
    }
}

/// The 2006 studiomdl applies a `$definebone` fixup to the children that have no `$definebone` of their own.
void predictMisplacedChildren(const QcDescription& qc, const BoneTable& table, PredictionList& predictions) {
    const auto getLowerName = [](const QcDefinedBone& bone) { return toLowerCase(bone.name); };
    const auto definedNames = qc.definedBones | std::views::transform(getLowerName) | std::ranges::to<std::set>();
    std::vector<std::string> children;
    BoneIndex firstParent = noBone;
    for (const studio::StudioBone& bone : table.bones) {
        if (bone.parent != noBone && !definedNames.contains(toLowerCase(bone.name)) &&
            definedNames.contains(toLowerCase(table.bones[bone.parent].name)) &&
            !table.fixups[bone.parent].isApprox(Isometry3d::Identity(), 1e-3)) {
            children.push_back(std::format("'{}'", bone.name));
            firstParent = firstParent == noBone ? bone.parent : firstParent;
        }
    }
    if (firstParent != noBone) {
        predictions.add(Severity::Warning, "qc.undefined-child", {}, table.locations[firstParent], [&] {
            return std::format("If a $definebone has a non-zero fixup (its last six numbers), Valve's 2006 studiomdl "
                               "misplaces the children that have no $definebone. Add one for {}.",
                               formatList(children, 4));
        });
    }
}

}  // namespace

Diagnostics predictCompileErrors(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                                 ReadContext& context) {
    if (qc.isLikelyGoldSrc) {
        return {};  // GoldSrc's compiler has other rules.
    }
    PredictionList predictions;
    predictUnknownCommands(qc.script, predictions);
    predictDuplicateClips(qc, predictions);
    predictUnknownSubtractions(qc, predictions);
    predictMissingFiles(qc, context.files, predictions);
    if (!qc.isStaticProp) {
        predictUnknownBones(qc, sources, table, context, predictions);
        predictMisplacedChildren(qc, table, predictions);
    }
    Diagnostics diagnostics = std::move(predictions).takeDiagnostics({qc.script.path()});
    if (!table.collapse.staticCoreBones.empty()) {
        const Severity severity = table.collapse.isCertain ? Severity::Error : Severity::Warning;
        diagnostics.push_back(describeCollapsedCoreBones(qc, table.collapse, severity));
    }
    return diagnostics;
}

}  // namespace rigtailor::source
