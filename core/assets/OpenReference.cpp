#include "core/assets/OpenReference.h"

#include "core/assets/FormatTable.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/ModelConversion.h"
#include "core/source/compiler/BoneTableBuilder.h"
#include "core/source/compiler/QcModel.h"
#include "core/source/trick/TrickPaths.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::inline assets {
namespace {

using namespace source;

Diagnostic makeUnknownReferenceError(std::string_view name) {
    return makeError("reference.unknown", {},
                     "'{}' is neither a built-in reference nor a file. Give a file with the skeleton, or one of {}.",
                     name, joinText(getStockSets() | std::views::transform(&StockSet::id), ", "));
}

/// Applies the `reference` sequence of `file`: an animation library's clips use its offsets, not the bind pose's.
void applyReferenceSequence(mdl::MdlFile& file) {
    const auto isReference = [](const mdl::MdlSequence& entry) { return equalsIgnoringCase(entry.name, "reference"); };
    const auto sequence = std::ranges::find_if(file.sequences, isReference);
    if (sequence == file.sequences.end() || sequence->animations.size() != 1) {
        return;
    }
    const mdl::MdlAnimation& animation = file.animations[sequence->animations.front()];
    if (animation.isDelta || animation.firstFrame.size() != file.model.bones.size()) {
        return;
    }
    // studiomdl has rotated the roots of every animation to face +X.
    const Isometry3d bindFromAnimation(Matrix3d(QcState().getRootRotation().transpose()));
    for (auto&& [bone, transform] : std::views::zip(file.model.bones, animation.firstFrame)) {
        bone.parentFromBone = bone.parent == noBone ? bindFromAnimation * transform : transform;
    }
}

Result<studio::StudioModel> readInSourceSpace(const fs::path& path, ReadContext& context) {
    RT_TRY(const FileFormat format, detectFileFormat(path, context.files));
    if (format == FileFormat::Mdl) {
        RT_TRY(mdl::MdlFile file, mdl::readMdl(path, context));
        if (!file.hasBodyParts) {
            applyReferenceSequence(file);
        }
        return std::move(file.model);
    }
    if (format == FileFormat::Qc) {
        return readQcModel(path, context);
    }
    if (isSourceFormat(format)) {
        return studio::readStudioFile(path, studio::StudioDetail::Full, context);
    }
    RT_TRY(Model model, readAsModel(path, context));
    return fromModel({.skeleton = std::move(model.skeleton)}, context.diagnostics);
}

/// Exporters put an armature node above the pelvis, and Valve's clips also parent the spine to it. Stock animations do
/// not contain that node, so a core bone without a core ancestor gets its stock parent or becomes a root.
Result<studio::StudioSkeleton> rerootAtCoreBones(const studio::StudioModel& model, const SourceLocation& location) {
    const studio::StudioSkeleton defaultSkeleton = loadStockSkeleton(getStockSets().front());
    const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(model.bones);
    const Isometry3d toZUp(model.isYUp ? Matrix3d(getYUpFromZUp().transpose()) : Matrix3d::Identity());
    BoneTableBuilder builder;
    std::vector<bool> isInCore;
    for (const studio::StudioBone& bone : model.bones) {
        const bool isUnderCore = bone.parent != noBone && isInCore[bone.parent];
        builder.addBone({bone.name, isUnderCore ? bone.parent : noBone, toZUp * modelFromBone[isInCore.size()]});
        isInCore.push_back(isUnderCore || isCoreBone(bone.name));
    }
    for (const studio::StudioBone& stock : defaultSkeleton) {
        const BoneIndex bone = isCoreBone(stock.name) && stock.parent != noBone ? builder.find(stock.name) : noBone;
        const BoneIndex parent = bone == noBone ? noBone : builder.find(defaultSkeleton[stock.parent].name);
        if (parent != noBone && builder.entries[bone].parent == noBone && !builder.isAncestorOrSelf(bone, parent)) {
            builder.entries[bone].parent = parent;
        }
    }
    RT_TRY(BoneTable table, builder.buildTable(location));
    return std::move(table.bones);
}

}  // namespace

Result<Reference> openReference(std::string_view idOrPath, ReadContext& context) {
    if (const StockSet* set = findStockSet(idOrPath)) {
        return makeStockReference(*set, "You chose it.");
    }
    const std::optional<fs::path> path = context.files.findFile(parsePath(idOrPath));
    if (!path) {
        return makeUnknownReferenceError(idOrPath);
    }
    Diagnostics ignoredDiagnostics;
    ReadContext quietContext{context.files, ignoredDiagnostics, context.job};
    RT_TRY(const studio::StudioModel model, readInSourceSpace(*path, quietContext));
    RT_TRY(studio::StudioSkeleton skeleton, rerootAtCoreBones(model, {*path}));
    if (getLowerExtension(*path) == ".smd" && !model.clips.empty() && isAnimated(model.clips.front())) {
        context.diagnostics.push_back(
            makeWarning("reference.is-a-clip", {*path},
                        "The reference is an animation, whose first frame is not a bind pose, so the pelvis and spine "
                        "may be misplaced. Give the skeleton's own SMD or MDL."));
    }
    // The ID is used in output file names, so it must not collide with a stock set's ID.
    const std::string stem = sanitizeFileStem(*path);
    return Reference{.id = findStockSet(stem) == nullptr ? stem : stem + "_file",
                     .label = formatPath(path->filename()),
                     .skeleton = std::move(skeleton),
                     .file = *path,
                     .reason = "You chose this file."};
}

}  // namespace rigtailor::inline assets
