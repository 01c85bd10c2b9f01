#include "core/source/audit/AuditInput.h"

#include "core/base/Text.h"
#include "core/source/References.h"
#include "core/source/game/MdlForGame.h"
#include "core/source/trick/ExistingTricks.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns the animation of `sequence` if it is a static autoplay delta that translates a core bone, or null.
const mdl::MdlAnimation* findTrickAnimation(const mdl::MdlFile& mdl, const mdl::MdlSequence& sequence) {
    if (!sequence.isAutoplay() || !sequence.isDelta() || sequence.animations.size() != 1) {
        return nullptr;
    }
    const mdl::MdlAnimation& animation = mdl.animations[sequence.animations.front()];
    if (animation.clip < 0 || isAnimated(mdl.model.clips[animation.clip])) {
        return nullptr;
    }
    for (size_t bone = 0; bone < animation.firstFrame.size(); ++bone) {
        if (isCoreBone(mdl.model.bones[bone].name) && animation.firstFrame[bone].translation().norm() > 0.01) {
            return &animation;
        }
    }
    return nullptr;
}

/// An absolute pose has bone offsets near those of `table`; a delta has offsets near zero.
bool isAbsolutePose(const QcDescription& qc, const BoneTable& table, const ExistingTrick& trick, ReadContext& context) {
    const Result<studio::StudioPose> pose = compilePose(qc, table, trick.sequence, 0, context);
    double distanceToModel = 0;
    double distanceToZero = 0;
    for (size_t index = 0; pose && index < table.bones.size(); ++index) {
        if (const studio::StudioBone& bone = table.bones[index]; bone.parent != noBone && isCoreBone(bone.name)) {
            distanceToModel += ((*pose)[index].translation() - bone.parentFromBone.translation()).norm();
            distanceToZero += (*pose)[index].translation().norm();
        }
    }
    return distanceToModel < 0.1 * distanceToZero;
}

}  // namespace

AuditInput createQcAuditInput(const QcDescription& qc, BoneTable table, ReadContext& context) {
    AuditInput input{qc.script.path(), std::move(table), qc.getFinalState().getRootRotation(), qc.includedModels};
    input.kind = classifyModel(qc);
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, {context.job.stop}};
    for (const ExistingTrick& trick : findExistingTricks(qc, silentContext)) {
        const QcClip& shape = qc.clips[trick.shape];
        Result<DeltaLayer> layer = compileDelta(qc, input.table, trick.sequence, silentContext);
        const bool addsAbsolutePose = !layer && layer.error().code == "trick.no-subtract" &&
                                      isAbsolutePose(qc, input.table, trick, silentContext);
        input.tricks.push_back(
            {qc.clips[trick.sequence].name, qc.getLocation(qc.clips[trick.sequence]), std::move(layer),
             Vector3d(-shape.state.getRootRotation() * getUserOffset(qc, trick)), shape.files.front().scale,
             input.table.overridesMeshShape && !findGeneratedPrefix(qc, trick), trick.isInactive, addsAbsolutePose});
    }

    if (const auto ragdoll = std::ranges::find_if(qc.clips, &QcClip::isRagdoll); ragdoll != qc.clips.end()) {
        const auto pose = compilePose(qc, input.table, ragdoll - qc.clips.begin(), 0, silentContext);
        input.ragdoll = {ragdoll->name, qc.getLocation(*ragdoll), pose.value_or(studio::StudioPose())};
    }
    for (const QcIkChain& chain : qc.ikChains) {
        input.chainEndBones.push_back(qc.resolveBoneName(chain.endBone));
    }
    input.chainsLocation = qc.ikChains.empty() ? SourceLocation{input.file}
                                               : qc.script.getLocation(qc.script.commands[qc.ikChains.front().command]);
    return input;
}

AuditInput createMdlAuditInput(const mdl::MdlFile& mdl, const fs::path& file) {
    const studio::StudioSkeleton& bones = mdl.model.bones;
    AuditInput input{.file = file,
                     .table = {bones, std::vector(bones.size(), Isometry3d::Identity()),
                               std::vector(bones.size(), SourceLocation{file})},
                     .rootRotation = inferRootRotation(bones),
                     .chainsLocation = {file},
                     .kind = classifyModel(mdl)};
    for (const std::string& included : mdl.includedModels) {
        input.includedModels.push_back({included, {file}});
    }
    for (const mdl::MdlSequence& sequence : mdl.sequences) {
        if (const mdl::MdlAnimation* trick = findTrickAnimation(mdl, sequence)) {
            input.tricks.push_back({sequence.name, {file}, DeltaLayer{trick->firstFrame, sequence.isPost()}});
        } else if (const std::optional<Diagnostic> error = checkUnreadableTrick(mdl, sequence, {file})) {
            input.tricks.push_back({sequence.name, {file}, *error});
        }
        if (!input.ragdoll && equalsIgnoringCase(sequence.activity, "ACT_DIERAGDOLL")) {
            input.ragdoll = {sequence.name,
                             {file},
                             sequence.animations.empty() ? studio::StudioPose()
                                                         : mdl.animations[sequence.animations.front()].firstFrame};
        }
    }
    for (const IkChain& chain : mdl.model.ikChains) {
        input.chainEndBones.push_back(chain.joints.empty() ? "" : bones[chain.joints.back()].name);
    }
    return input;
}

}  // namespace rigtailor::source
