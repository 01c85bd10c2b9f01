#include "core/source/compiler/BoneCollapse.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/References.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::source {
namespace {

/// Erases the VRD file's helper and control bones from `candidates`. VRD names may omit "ValveBiped.".
void keepHelperBones(std::set<BoneIndex>& candidates, const BoneTableBuilder& builder, const QcDescription& qc,
                     FileSource& files) {
    const Result<std::string> bytes = qc.helperBoneFile ? files.read(*qc.helperBoneFile) : std::string();
    std::string text = bytes ? toLowerCase(decodeText(*bytes).text) : "";
    std::ranges::replace_if(text, [](char byte) { return byte == '\t' || byte == '\r' || byte == '\n'; }, ' ');
    const std::vector<std::string_view> tokens = split(text, ' ');
    const std::set<std::string_view> names(tokens.begin(), tokens.end());
    std::erase_if(candidates, [&](BoneIndex bone) {
        const std::string name = toLowerCase(builder.entries[bone].name);
        return names.contains(name) || names.contains(std::string_view(name).substr(name.find('.') + 1));
    });
}

/// Returns the frames of `file` that the `frame` or `frames` option of `clip` selects.
std::span<const studio::StudioPose> selectFrameRange(const QcClip& clip, const studio::StudioModel& file) {
    if (file.clips.empty() || file.clips.front().frames.empty()) {
        return {};
    }
    const std::span<const studio::StudioPose> frames = file.clips.front().frames;
    const auto range = clip.options.find(clip.hasOption("frames") ? "frames" : "frame");
    if (range == clip.options.end() || range->second.size() != 2) {
        return frames;
    }
    const int lastIndex = static_cast<int>(frames.size()) - 1;
    const int first = std::clamp<int>(parseInteger(range->second[0]).value_or(0), 0, lastIndex);
    const int last = std::clamp<int>(parseInteger(range->second[1]).value_or(lastIndex), first, lastIndex);
    return frames.subspan(first, last - first + 1);
}

bool isBoneAnimated(std::span<const studio::StudioPose> frames, size_t bone, double scale) {
    constexpr double tolerance = 0.01;  // In units for a position, and in radians for a rotation.
    return std::ranges::any_of(frames, [&](const studio::StudioPose& frame) {
        const Isometry3d& first = frames.front()[bone];
        return (frame[bone].translation() - first.translation()).cwiseAbs().maxCoeff() * scale > tolerance ||
               (frame[bone].linear() - first.linear()).cwiseAbs().maxCoeff() > tolerance;
    });
}

/// Erases from `candidates` each bone whose transform varies within one animation. Differences between animations are
/// ignored. Returns false if an animation file could not be read.
bool keepAnimatedBones(std::set<BoneIndex>& candidates, const BoneTableBuilder& builder, const QcDescription& qc,
                       ReadContext& context) {
    bool isEveryFileRead = true;
    std::map<fs::path, std::vector<std::pair<const QcClip*, double>>> clipsAndScalesByFile;
    for (const QcClip& clip : qc.clips) {
        for (const QcFileUse& file : clip.files) {
            if (file.resolvedPath) {
                clipsAndScalesByFile[*file.resolvedPath].emplace_back(&clip, file.scale);
            } else {
                isEveryFileRead = false;
            }
        }
    }
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, {context.job.stop}};
    for (const auto& [path, clipsAndScales] : clipsAndScalesByFile) {
        if (candidates.empty()) {
            break;
        }
        const auto file = studio::readStudioFile(path, studio::StudioDetail::Full, silentContext);
        isEveryFileRead = isEveryFileRead && file.has_value();
        for (size_t index = 0; file && index < file->bones.size(); ++index) {
            const BoneIndex bone = builder.find(qc.resolveBoneName(file->bones[index].name));
            for (const auto& [clip, scale] : clipsAndScales) {
                if (candidates.contains(bone) && isBoneAnimated(selectFrameRange(*clip, *file), index, scale)) {
                    candidates.erase(bone);
                }
            }
        }
    }
    return isEveryFileRead;
}

}  // namespace

BoneCollapseResult collapseBones(BoneTableBuilder& builder, const QcDescription& qc, StaticCoreBones staticCoreBones,
                                 ReadContext& context) {
    BoneCollapseResult result;
    if (!qc.collapseCommand) {
        return result;
    }
    std::set<BoneIndex> namedBones;
    for (const std::string& name : qc.alwaysCollapsedBones) {
        if (const BoneIndex bone = builder.find(qc.resolveBoneName(name));
            bone != noBone && !builder.entries[bone].isDefined) {
            namedBones.insert(bone);
        }
    }
    std::set<BoneIndex> staticBones;
    for (BoneIndex bone = 0; bone < std::ssize(builder.entries); ++bone) {
        // The child of a collapsed root becomes a root itself.
        BoneIndex parent = builder.entries[bone].parent;
        while (namedBones.contains(parent)) {
            parent = builder.entries[parent].parent;
        }
        if (!builder.entries[bone].isDefined && parent != noBone && !namedBones.contains(bone)) {
            staticBones.insert(bone);
        }
    }
    for (const auto* list : {&qc.requestedBones, &qc.jiggleBones}) {
        for (const std::string& name : *list) {
            staticBones.erase(builder.find(qc.resolveBoneName(name)));
        }
    }
    keepHelperBones(staticBones, builder, qc, context.files);
    result.isCertain = keepAnimatedBones(staticBones, builder, qc, context) && qc.script.missingIncludes.empty() &&
                       !std::ranges::contains(qc.script.commands, "$donotcollapse", &qc::QcCommand::name);

    std::set<BoneIndex> bonesToCollapse = std::move(namedBones);
    for (const BoneIndex bone : staticBones) {
        const bool isCore = isCoreBone(builder.entries[bone].name);
        if (isCore) {
            result.staticCoreBones.push_back(builder.entries[bone].name);
        }
        if (!isCore || (result.isCertain && staticCoreBones == StaticCoreBones::Collapse)) {
            bonesToCollapse.insert(bone);
        }
    }
    for (const BoneIndex bone : bonesToCollapse) {
        result.removedBones.push_back(builder.entries[bone].name);
        builder.collapseBone(bone);
    }
    return result;
}

Diagnostic describeCollapsedCoreBones(const QcDescription& qc, const BoneCollapseResult& collapse, Severity severity) {
    const qc::QcCommand& command = qc.script.commands[qc.collapseCommand.value()];
    const auto names = collapse.staticCoreBones | std::views::transform(getShortBoneName) |
                       std::ranges::to<std::vector<std::string>>();
    return DiagnosticFactory{severity}(
               "qc.collapsed-core-bones", qc.script.getLocation(command),
               "{} makes studiomdl remove every bone that moves within no animation of the QC; the one-frame trick "
               "does not count. {} {}: {}. Add a $definebone for each, or remove the command.",
               command.name,
               collapse.isCertain ? "That removes" : "Unless a missing file or $donotcollapse keeps them, that removes",
               formatCount(names.size(), "core bone"), formatList(names, 4))
        .attachBone(collapse.staticCoreBones.front());
}

}  // namespace rigtailor::source
