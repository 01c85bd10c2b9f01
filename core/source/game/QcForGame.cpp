#include "core/base/Text.h"
#include "core/source/audit/AuditInput.h"
#include "core/source/compiler/QcInterpreter.h"
#include "core/source/compiler/QcJiggleBones.h"
#include "core/source/game/GameAssembly.h"
#include "core/source/game/IkLineAudit.h"
#include "core/source/game/QcHelperBones.h"
#include "core/source/trick/ExistingTricks.h"
#include "core/source/trick/ReferenceSelection.h"
#include "core/source/trick/TrickPoses.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

void addQcLocks(GameModel& model, const QcDescription& qc) {
    const studio::StudioSkeleton& bones = model.rig.bones;
    const auto findChain = [&](const QcIkChain& chain) {
        const BoneIndex end = studio::findBone(bones, qc.resolveBoneName(chain.endBone)).value_or(noBone);
        return findChainByEndBone(bones, end, chain.knee);
    };
    const auto chains = qc.ikChains | std::views::transform(findChain) | std::ranges::to<std::vector>();
    std::vector<mdl::MdlLock> locks;
    for (const QcIkLock& lock : qc.ikLocks) {
        const auto chain =
            std::ranges::find_if(qc.ikChains, std::bind_front(equalsIgnoringCase, lock.chain), &QcIkChain::name);
        locks.push_back({static_cast<int>(chain - qc.ikChains.begin()), lock.weights.position, lock.weights.rotation});
    }
    addChainsAndLocks(model, chains, locks, qc.includedModels);
}

void addQcAutoplay(GameModel& model, const QcDescription& qc, const BoneTable& table,
                   std::span<const ExistingTrick> tricks, ReadContext& context) {
    for (size_t clip = 0; clip < qc.clips.size(); ++clip) {
        const auto trick = std::ranges::find(tricks, clip, &ExistingTrick::sequence);
        if (trick == tricks.end() || trick->isInactive) {
            if (qc.clips[clip].isSequence && qc.clips[clip].hasOption("autoplay")) {
                model.otherAutoplaySequences.push_back(qc.clips[clip].name);
            }
        } else if (Result<DeltaLayer> layer = compileDelta(qc, table, clip, context)) {
            model.rig.tricks.push_back(*std::move(layer));
        } else {
            model.trickError = layer.error();
        }
    }
}

PlannedTrick computePlannedTrick(const GameModel& model, const BoneTable& table, const Vector3d& userOffset) {
    const Matrix3d& rootRotation = model.rig.rootRotation;
    const TrickPoses poses = makeTrickPoses(table, model.reference.skeleton, {rootRotation, rootRotation});
    const auto shape = mapPoseToModel(table.bones, table.fixups, poses.proportions, Isometry3d(rootRotation));
    const auto base = mapPoseToModel(table.bones, table.fixups, poses.reference, Isometry3d(rootRotation));
    const Vector3d translation = -(rootRotation * userOffset);
    PlannedTrick planned{.ragdoll = base, .heightOffset = translation.z() + 0.0};
    for (BoneIndex bone = 0; bone < std::ssize(shape); ++bone) {
        planned.layer.delta.emplace_back(Eigen::Translation3d(shape[bone].translation() - base[bone].translation()));
        if (table.bones[bone].parent == noBone && studio::findBone(poses.proportions, table.bones[bone].name)) {
            planned.roots.push_back(bone);
            planned.layer.delta.back().translation() += translation;
        }
    }
    return planned;
}

/// Adds the ragdoll sequence of `qc` to `model`. Generate preserves it, unless it was generated with the trick.
void addQcRagdoll(GameModel& model, const QcDescription& qc, const BoneTable& table,
                  std::span<const ExistingTrick> tricks, ReadContext& context) {
    const auto ragdoll = std::ranges::find_if(qc.clips, &QcClip::isRagdoll);
    if (ragdoll == qc.clips.end()) {
        return;
    }
    const size_t clip = ragdoll - qc.clips.begin();
    if (Result<studio::StudioPose> pose = compilePose(qc, table, clip, 0, context)) {
        model.rig.ragdoll = *std::move(pose);
    }
    if (findGeneratedRagdoll(qc, tricks) != clip) {
        model.planned->ragdoll = model.rig.ragdoll;
    }
}

Status readHitbox(GameModel& model, const QcDescription& qc, qc::QcArguments& arguments, double scale) {
    RT_CHECK(arguments.readNumber("a hit group"));
    RT_TRY(const std::string name, arguments.readName("a bone's name"));
    RT_TRY(const Vector3d low, parseVector(arguments, "two corners"));
    RT_TRY(const Vector3d high, parseVector(arguments, "two corners"));
    if (const std::optional<BoneIndex> bone = studio::findBone(model.rig.bones, qc.resolveBoneName(name))) {
        model.hitboxes.push_back(
            {.bone = *bone, .boxInBone = {low.cwiseMin(high) * scale, low.cwiseMax(high) * scale}});
    }
    return {};
}

Status readEyePosition(GameModel& model, qc::QcArguments& arguments) {
    RT_TRY(const Vector3d position, parseVector(arguments, "x, y and z"));
    model.eyeHeight = position.z();
    return {};
}

/// Adds the hitboxes and eye position of `qc` to `model`. They do not affect the pose, so errors become warnings.
void addHitboxesAndEyes(GameModel& model, const QcDescription& qc, Diagnostics& diagnostics) {
    bool isPastFirstSet = false;
    for (const auto& [index, command] : std::views::enumerate(qc.script.commands)) {
        qc::QcArguments arguments(qc.script, command);
        Status status;
        if (command.name == "$hboxset") {
            isPastFirstSet = !model.hitboxes.empty();
        } else if (command.name == "$hbox" && !isPastFirstSet) {
            status = readHitbox(model, qc, arguments, qc.getStateBefore(index).scale);
        } else if (command.name == "$eyeposition") {
            status = readEyePosition(model, arguments);
        }
        if (!status) {
            diagnostics.push_back(makeWarning(status.error().code, status.error().location, status.error().message));
        }
    }
}

}  // namespace

Result<GameModel> readQcForGame(const fs::path& path, std::optional<Reference> reference, ReadContext& context) {
    RT_TRY(const QcDescription qc, readQc(path, context));
    RT_TRY(const MeshSources sources, readMeshSources(qc, studio::StudioDetail::Skeleton, context));
    RT_TRY(const BoneTable table, buildBoneTable(qc, sources, context, StaticCoreBones::Collapse));
    RT_TRY(GameModel model, createGameModel(table.bones, qc.getFinalState().getRootRotation(),
                                            selectReference(qc, std::move(reference), context.diagnostics), path));
    const std::vector<ExistingTrick> tricks = findExistingTricks(qc, context);
    model.planned =
        computePlannedTrick(model, table, tricks.empty() ? Vector3d(0, 0, 0) : getUserOffset(qc, tricks.front()));
    addQcAutoplay(model, qc, table, tricks, context);
    addQcLocks(model, qc);
    context.diagnostics.append_range(auditIkLines(qc, Severity::Warning));
    addQcHelperBones(model, qc, table, context);
    addQcRagdoll(model, qc, table, tricks, context);
    addHitboxesAndEyes(model, qc, context.diagnostics);
    Diagnostics ignored;  // Reading the model itself reports invalid jiggle options.
    model.jiggleRules = readQcJiggleRules(qc, table.bones, ignored);
    model.qcIncludes = qc.includedModels;
    for (const QcClip& clip : qc.clips) {
        if (clip.isSequence && !clip.isDeclaration) {
            model.sequenceNames.insert(toLowerCase(clip.name));
        }
    }
    classifyGameModel(model, createQcAuditInput(qc, table, context), context.diagnostics);
    RT_CHECK(context.job.reportProgress(1, "Reading the QC"));
    return model;
}

}  // namespace rigtailor::source
