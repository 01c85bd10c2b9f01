#include "core/source/trick/PatchRisks.h"

#include "core/base/Text.h"
#include "core/formats/qc/QcCommandNames.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/trick/BoneMaximum.h"
#include "core/source/trick/TrickBlock.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns whether `trick` has RigTailor's file names and block comment. Other tools use the same file names.
bool isGeneratedTrick(const QcDescription& qc, const ExistingTrick& trick) {
    const qc::QcCommand& command = qc.script.commands[qc.clips[trick.sequence].commands.front()];
    return findGeneratedPrefix(qc, trick) &&
           qc.script.files[command.tokens.front().span.file].content.text.contains(TrickBlock::heading);
}

/// Returns whether `source` has limb bones. An accessory often has only its attachment bone and that bone's ancestors.
bool hasLimbBones(const MeshSource& source) {
    return studio::findBone(source.model.bones, "ValveBiped.Bip01_L_Foot") &&
           studio::findBone(source.model.bones, "ValveBiped.Bip01_L_Hand");
}

/// If `name` is unknown and resembles a command that the trick depends on, returns that command.
std::optional<std::string_view> findIntendedCommand(const std::string& name) {
    constexpr size_t maxEditDistance = 2;
    constexpr std::array<std::string_view, 14> relevantCommands{
        "$animation", "$body",   "$bodygroup",  "$definebone", "$hierarchy", "$ikchain",           "$include",
        "$model",     "$origin", "$renamebone", "$scale",      "$sequence",  "$unlockdefinebones", "$upaxis"};
    if (std::ranges::binary_search(qc::getKnownQcCommands(), name)) {
        return std::nullopt;
    }
    const auto found = std::ranges::find_if(relevantCommands, [&](std::string_view command) {
        return computeEditDistance(name, command) <= maxEditDistance;
    });
    return found == relevantCommands.end() ? std::nullopt : std::optional(*found);
}

/// Returns the core bone whose length under `layer` differs most from its length in `table`.
BoneMaximum findLargestLengthChange(const BoneTable& table, const DeltaLayer& layer,
                                    const studio::StudioSkeleton& stock) {
    BoneMaximum largest;
    for (const auto& [bone, delta] : std::views::zip(table.bones, layer.delta)) {
        if (const std::optional<BoneIndex> stockBone = studio::findBone(stock, bone.name);
            stockBone && bone.parent != noBone && isCoreBone(bone.name)) {
            const double length = (stock[*stockBone].parentFromBone.translation() + delta.translation()).norm();
            largest.updateMaximum(std::abs(length - bone.parentFromBone.translation().norm()), bone.name);
        }
    }
    return largest;
}

}  // namespace

std::optional<Diagnostic> findShapeChange(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                                          const Reference& reference, FileSource& files) {
    constexpr double lengthTolerance = 0.1;
    const bool isMeshShapeUnknown = !sources.missing.empty() && std::ranges::none_of(sources.loaded, hasLimbBones);
    if (!table.overridesMeshShape && !isMeshShapeUnknown) {
        return std::nullopt;
    }
    Diagnostics ignored;
    ReadContext context{files, ignored};
    for (const ExistingTrick& trick : findExistingTricks(qc, context)) {
        if (trick.isInactive || isGeneratedTrick(qc, trick)) {
            continue;
        }
        std::string effect = "cannot be evaluated, so replacing it may change the model's shape";
        if (const Result<DeltaLayer> layer = compileDelta(qc, table, trick.sequence, context)) {
            const BoneMaximum change = findLargestLengthChange(table, *layer, reference.skeleton);
            if (change.magnitude <= lengthTolerance) {
                continue;
            }
            effect = std::format("does not give $definebone's lengths, so replacing it would change the model's shape "
                                 "({} by {:.2f} units)",
                                 getShortBoneName(change.name), change.magnitude);
        }
        const QcClip& sequence = qc.clips[trick.sequence];
        return makeWarning(
            "patch.may-change-shape", qc.getLocation(sequence),
            !table.overridesMeshShape
                ? std::format("The meshes are missing, and the existing trick '{}' {}. It may restore the meshes' own "
                              "bone lengths. Put the meshes back, and patch again.",
                              sequence.name, effect)
                : std::format(
                      "$definebone and the meshes have different bone lengths, and the existing trick '{}' {}. To "
                      "keep the meshes' shape, leave the QC as it is, or add $unlockdefinebones and patch again.",
                      sequence.name, effect));
    }
    return std::nullopt;
}

Diagnostics findPatchRisks(const QcDescription& qc, std::span<const Diagnostic> diagnostics) {
    Diagnostics risks;
    if (!qc.script.missingIncludes.empty()) {
        const auto quoteName = [](const std::string& name) { return std::format("'{}'", name); };
        auto names = qc.script.missingIncludes | std::views::transform(quoteName) | std::ranges::to<std::vector>();
        risks.push_back(
            makeWarning("patch.incomplete-qc", {qc.script.path()},
                        "Missing $include: {}. It may define bones, a $scale or a trick, which would distort or double "
                        "the new trick. Restore the file or remove its $include, and patch again.",
                        formatList(names)));
    }
    for (const qc::QcCommand& command : qc.script.commands) {
        if (const std::optional<std::string_view> intended = findIntendedCommand(command.name)) {
            risks.push_back(
                makeWarning("patch.incomplete-qc", qc.script.getLocation(command),
                            "{} seems to be a misspelling of {}, which affects the trick. Correct it, and patch again.",
                            command.tokens.front().text, *intended));
        }
    }
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.code == "qc.not-modelled" || diagnostic.code == "bones.not-upright") {
            risks.push_back(makeWarning("patch.unknown-skeleton", diagnostic.location, diagnostic.message));
        }
    }
    if (auto guess = std::ranges::find(diagnostics, "anims.unknown", &Diagnostic::code); guess != diagnostics.end()) {
        risks.push_back(makeWarning(
            "patch.unknown-reference", guess->location,
            "The QC includes no known animation set, and a trick for the wrong set puts joints up to 2.7 units off. "
            "Select the reference (command line: --reference ID), or add the $includemodel, and patch again."));
    }
    return risks;
}

Diagnostic makeUnsafePatchError(std::span<const Diagnostic> risks) {
    constexpr size_t maxMessageCount = 4;
    return makeError(
        "patch.unsafe", risks.front().location,
        joinText(risks | std::views::take(maxMessageCount) | std::views::transform(&Diagnostic::message), " ") +
            " To patch regardless, use Patch QC in the GUI or `proportions --patch --force`.");
}

}  // namespace rigtailor::source
