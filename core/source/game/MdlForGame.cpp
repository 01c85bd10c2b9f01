#include "core/source/game/MdlForGame.h"

#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/source/audit/AuditInput.h"
#include "core/source/game/GameAssembly.h"
#include "core/source/trick/ExistingTricks.h"
#include "core/source/trick/ReferenceSelection.h"

namespace rigtailor::source {
namespace {

using namespace mdl;

/// Returns null if `sequence` is a blend or its animation could not be read.
const MdlAnimation* findSingleAnimation(const MdlFile& file, const MdlSequence& sequence) {
    const auto* animation = sequence.animations.size() == 1 ? &file.animations[sequence.animations[0]] : nullptr;
    return animation != nullptr && animation->clip >= 0 ? animation : nullptr;
}

void addMdlSequences(GameModel& model, const MdlFile& file, const SourceLocation& location) {
    for (const MdlSequence& sequence : file.sequences) {
        const MdlAnimation* animation = findSingleAnimation(file, sequence);
        if (!sequence.isAutoplay()) {
            if (animation != nullptr && equalsIgnoringCase(sequence.activity, "ACT_DIERAGDOLL") && !model.rig.ragdoll) {
                model.rig.ragdoll = file.model.clips[animation->clip].frames.front();
            }
        } else if (animation != nullptr && animation->isDelta && !isAnimated(file.model.clips[animation->clip])) {
            model.rig.tricks.push_back({animation->firstFrame, sequence.isPost()});
        } else if (std::optional<Diagnostic> error = checkUnreadableTrick(file, sequence, location)) {
            model.trickError = std::move(error);
        } else {
            model.otherAutoplaySequences.push_back(sequence.name);
        }
    }
}

}  // namespace

std::optional<Diagnostic> checkUnreadableTrick(const MdlFile& file, const MdlSequence& sequence,
                                               const SourceLocation& location) {
    if (!sequence.isAutoplay() || !sequence.isDelta() || sequence.animations.size() != 1 ||
        findSingleAnimation(file, sequence) != nullptr) {
        return {};
    }
    return makeError("trick.unreadable", location,
                     "The autoplay sequence '{}' may be a proportion trick, but it could not be read, so the pose in "
                     "the game is unknown. Decompile the model, and open its QC.",
                     sequence.name);
}

Matrix3d inferRootRotation(const studio::StudioSkeleton& bones) {
    QcState state;
    const BoneIndex head = findBipedBone(bones, "Head1");
    const BoneIndex pelvis = findBipedBone(bones, "Pelvis");
    if (head != noBone && pelvis != noBone) {
        const std::vector<Isometry3d> modelFromBone = studio::toModelSpace(bones);
        const Vector3d torso = modelFromBone[head].translation() - modelFromBone[pelvis].translation();
        state.rootDegrees.x() = torso.y() > 2 * std::abs(torso.z()) ? 90 : 0;
    }
    return state.getRootRotation();
}

Result<GameModel> readMdlForGame(const fs::path& path, std::optional<Reference> reference, ReadContext& context) {
    RT_TRY(const MdlFile file, readMdl(path, context));
    return convertMdlToGameModel(file, path, std::move(reference), context.diagnostics);
}

Result<GameModel> convertMdlToGameModel(const MdlFile& file, const fs::path& path, std::optional<Reference> reference,
                                        Diagnostics& diagnostics) {
    const studio::StudioSkeleton& bones = file.model.bones;
    const auto toInclude = [&](const std::string& included) { return QcIncludedModel{included, {path}}; };
    const auto includes = file.includedModels | std::views::transform(toInclude) | std::ranges::to<std::vector>();
    RT_TRY(GameModel model, createGameModel(bones, inferRootRotation(bones),
                                            selectReference(includes, path, std::move(reference), diagnostics), path));
    addMdlSequences(model, file, {path});

    std::vector<std::optional<GameChain>> chains;
    for (size_t chain = 0; chain < file.model.ikChains.size(); ++chain) {
        const std::vector<BoneIndex>& joints = file.model.ikChains[chain].joints;
        chains.push_back(
            findChainByEndBone(bones, joints.size() == 3 ? joints.back() : noBone, file.kneeDirections[chain]));
    }
    addChainsAndLocks(model, chains, file.autoplayLocks, includes);

    model.rig.helpers = file.helperBones;
    model.hitboxes = file.hitboxes;
    std::erase_if(model.hitboxes, [&](const MdlHitbox& box) { return box.set != file.hitboxes.front().set; });
    model.jiggleRules = file.jiggleRules;
    std::vector<std::string> aimingBones;
    for (const BoneIndex bone : file.otherProceduralBones) {
        if (!std::ranges::contains(file.jiggleRules, bone, &JiggleRule::bone)) {
            aimingBones.push_back(bones[bone].name);
        }
    }
    addUnsimulatedFeature(model.unsimulated, "procedural bone", std::move(aimingBones));
    classifyGameModel(model, createMdlAuditInput(file, path), diagnostics);
    return model;
}

}  // namespace rigtailor::source
