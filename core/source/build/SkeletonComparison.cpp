#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/build/ModelComparison.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/compiler/QcInterpreter.h"
#include "core/source/trick/ExistingTricks.h"

namespace rigtailor::source {
namespace {

std::string formatParentName(const studio::StudioSkeleton& bones, size_t bone) {
    return bones[bone].parent == noBone ? "none" : std::format("'{}'", bones[bones[bone].parent].name);
}

/// Returns, per predicted bone, the compiled bone with the same name and parent, or `noBone`.
std::vector<BoneIndex> compareBindPoses(ModelComparison& comparison) {
    const studio::StudioSkeleton& predicted = comparison.table.bones;
    const studio::StudioSkeleton& compiled = comparison.compiled.model.bones;
    std::map<std::string, BoneIndex> unmatchedBones;
    for (BoneIndex bone = 0; bone < std::ssize(compiled); ++bone) {
        unmatchedBones.emplace(toLowerCase(compiled[bone].name), bone);
    }
    std::vector<BoneIndex> matches(predicted.size(), noBone);
    for (size_t bone = 0; bone < predicted.size(); ++bone) {
        const std::string& name = predicted[bone].name;
        const SourceLocation& location = comparison.table.locations[bone];
        const auto match = unmatchedBones.extract(toLowerCase(name));
        if (!match) {
            comparison.addDifference("bone", location, std::format("The bone '{}'", name), "present", "missing", name);
            continue;
        }
        const std::string predictedParent = formatParentName(predicted, bone);
        const std::string compiledParent = formatParentName(compiled, match.mapped());
        if (!equalsIgnoringCase(predictedParent, compiledParent)) {
            comparison.addDifference("parent", location, std::format("The parent of '{}'", name), predictedParent,
                                     compiledParent, name);
            continue;
        }
        matches[bone] = match.mapped();
        comparison.compareTransforms("bind-pose", location, std::format("The bind pose of '{}'", name),
                                     predicted[bone].parentFromBone, compiled[match.mapped()].parentFromBone,
                                     verifiedPositionTolerance, name);
    }
    for (const BoneIndex bone : unmatchedBones | std::views::values) {
        const std::string& name = compiled[bone].name;
        comparison.addDifference("bone", {comparison.qc.script.path()}, std::format("The bone '{}'", name), "missing",
                                 "present", name);
    }
    return matches;
}

std::string_view describeDeltaFlags(bool isAutoplay, bool isPostMultiplied) {
    return !isAutoplay ? "no autoplay" : isPostMultiplied ? "delta autoplay" : "predelta autoplay";
}

void compareDelta(ModelComparison& comparison, size_t sequenceIndex, std::span<const BoneIndex> matches) {
    const mdl::MdlFile& compiled = comparison.compiled;
    const QcClip& clip = comparison.qc.clips[sequenceIndex];
    const SourceLocation location = comparison.qc.getLocation(clip);
    const std::string subject = std::format("The sequence '{}'", clip.name);
    const auto sequence = std::ranges::find_if(compiled.sequences, [&](const mdl::MdlSequence& each) {
        return equalsIgnoringCase(each.name, clip.name) && !each.animations.empty();
    });
    if (sequence == compiled.sequences.end()) {
        comparison.addDifference("delta", location, subject, "present", "missing");
        return;
    }
    const Result<DeltaLayer> layer = compileDelta(comparison.qc, comparison.table, sequenceIndex, comparison.context);
    if (!layer) {
        comparison.addUnchecked(std::format("the sequence '{}'", clip.name), layer.error());
        return;
    }
    const std::string_view predictedFlags = describeDeltaFlags(clip.hasOption("autoplay"), layer->isPostMultiplied);
    const std::string_view compiledFlags = describeDeltaFlags(sequence->isAutoplay(), sequence->isPost());
    const studio::StudioPose& delta = compiled.animations[sequence->animations.front()].firstFrame;
    if (predictedFlags != compiledFlags || delta.empty()) {
        comparison.addDifference("delta", location, subject, predictedFlags,
                                 delta.empty() ? "unreadable" : compiledFlags);
        return;
    }
    // The compiler stores no animation for procedural bones.
    std::set<BoneIndex> proceduralBones(std::from_range, compiled.otherProceduralBones);
    for (const vrd::HelperBone& helper : compiled.helperBones) {
        proceduralBones.insert(helper.bone);
    }
    for (size_t bone = 0; bone < matches.size(); ++bone) {
        if (matches[bone] != noBone && !proceduralBones.contains(matches[bone])) {
            const std::string& name = comparison.table.bones[bone].name;
            comparison.compareTransforms("delta", location, std::format("The delta of '{}' in '{}'", name, clip.name),
                                         layer->delta[bone], delta[matches[bone]], verifiedDeltaTolerance, name);
        }
    }
}

/// Removes the compiled hitbox that `command`, an `$hbox` of the set `setName`, defines from `unmatched`.
Status compareHitbox(ModelComparison& comparison, size_t command, const std::string& setName,
                     std::vector<mdl::MdlHitbox>& unmatched) {
    qc::QcArguments arguments(comparison.qc.script, comparison.qc.script.commands[command]);
    const SourceLocation location = arguments.location();
    RT_TRY(const double group, arguments.readNumber("a hit group"));
    RT_TRY(const std::string sourceBone, arguments.readName("a bone's name"));
    RT_TRY(const Vector3d minimum, parseVector(arguments, "six coordinates"));
    RT_TRY(const Vector3d maximum, parseVector(arguments, "six coordinates"));
    const std::string& bone = comparison.qc.resolveBoneName(sourceBone);
    const std::string subject = std::format("The hitbox of '{}'", bone);
    const auto match = std::ranges::find_if(unmatched, [&](const mdl::MdlHitbox& each) {
        return equalsIgnoringCase(each.set, setName) &&
               equalsIgnoringCase(comparison.compiled.model.bones[each.bone].name, bone);
    });
    if (match == unmatched.end()) {
        comparison.addDifference("hitbox", location, subject, "present", "missing", bone);
        return {};
    }
    const double scale = comparison.qc.getStateBefore(command).scale;
    comparison.compareBoxes("hitbox", location, subject, {minimum * scale, maximum * scale}, match->boxInBone,
                            verifiedPositionTolerance, bone);
    if (group != match->group) {
        comparison.addDifference("hitbox", location, subject, std::format("group {}", group),
                                 std::format("group {}", match->group), bone);
    }
    unmatched.erase(match);
    return {};
}

void compareHitboxes(ModelComparison& comparison) {
    const std::vector<qc::QcCommand>& commands = comparison.qc.script.commands;
    // Without `$hbox`, the compiler generates hitboxes, which are not predicted.
    if (!std::ranges::contains(commands, "$hbox", &qc::QcCommand::name)) {
        return;
    }
    std::vector<mdl::MdlHitbox> unmatched = comparison.compiled.hitboxes;
    std::string setName = "default";
    for (size_t index = 0; index < commands.size(); ++index) {
        if (commands[index].name == "$hboxset" && commands[index].tokens.size() > 1) {
            setName = commands[index].tokens[1].text;
        } else if (commands[index].name == "$hbox") {
            if (const Status status = compareHitbox(comparison, index, setName, unmatched); !status) {
                comparison.addUnchecked("the remaining hitboxes", status.error());
                return;
            }
        }
    }
    for (const mdl::MdlHitbox& hitbox : unmatched) {
        const std::string& bone = comparison.compiled.model.bones[hitbox.bone].name;
        comparison.addDifference("hitbox", comparison.findCommandLocation("$hbox"),
                                 std::format("The hitbox of '{}'", bone), "missing", "present", bone);
    }
}

void compareAttachments(ModelComparison& comparison) {
    std::vector<studio::StudioAttachment> unmatched = comparison.compiled.model.attachments;
    for (const studio::StudioAttachment& attachment : comparison.predicted.attachments) {
        const SourceLocation location = comparison.findCommandLocation("$attachment", attachment.name);
        const std::string subject = std::format("The attachment '{}'", attachment.name);
        const std::string& bone = comparison.table.bones[attachment.bone].name;
        const auto match = std::ranges::find_if(unmatched, std::bind_front(equalsIgnoringCase, attachment.name),
                                                &studio::StudioAttachment::name);
        if (match == unmatched.end()) {
            comparison.addDifference("attachment", location, subject, "present", "missing", bone);
            continue;
        }
        if (const std::string& compiledBone = comparison.compiled.model.bones[match->bone].name;
            !equalsIgnoringCase(bone, compiledBone)) {
            comparison.addDifference("attachment", location, subject, std::format("on '{}'", bone),
                                     std::format("on '{}'", compiledBone), bone);
        } else {
            comparison.compareTransforms("attachment", location, subject, attachment.boneFromAttachment,
                                         match->boneFromAttachment, verifiedPositionTolerance, bone);
        }
        unmatched.erase(match);
    }
    // A DMX can define attachments, and the compiler adds its own with a "__" prefix, as for `$illumposition`.
    const bool hasDmxSource = std::ranges::any_of(comparison.sources.loaded, [](const MeshSource& source) {
        return getLowerExtension(*source.mesh->file.resolvedPath) == ".dmx";
    });
    for (const studio::StudioAttachment& attachment : unmatched) {
        if (!hasDmxSource && !attachment.name.starts_with("__")) {
            comparison.addDifference("attachment", comparison.findCommandLocation("$attachment", attachment.name),
                                     std::format("The attachment '{}'", attachment.name), "missing", "present",
                                     comparison.compiled.model.bones[attachment.bone].name);
        }
    }
}

}  // namespace

void compareSkeletons(ModelComparison& comparison) {
    const std::vector<BoneIndex> matches = compareBindPoses(comparison);
    for (const ExistingTrick& trick : findExistingTricks(comparison.qc, comparison.context)) {
        if (!trick.isInactive) {
            compareDelta(comparison, trick.sequence, matches);
        }
    }
    for (const mdl::MdlSequence& sequence : comparison.compiled.sequences) {
        if (sequence.isAutoplay() && sequence.isDelta() && comparison.qc.findClip(sequence.name) == nullptr) {
            comparison.addDifference("delta", {comparison.qc.script.path()},
                                     std::format("The sequence '{}'", sequence.name), "missing", "present");
        }
    }
    compareHitboxes(comparison);
    compareAttachments(comparison);
}

}  // namespace rigtailor::source
