#include "core/source/game/GameScene.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/game/BoneMerge.h"
#include "core/source/game/GameAssembly.h"
#include "core/source/game/PoseBlending.h"
#include "core/source/trick/BoneMaximum.h"

namespace rigtailor::source {
namespace {

constexpr int maxEvaluationFrameCount = 32;

/// Calls `computePose` at up to `maxFrameCount` evenly spaced frames of `frameCount`.
Result<std::vector<studio::StudioPose>>
sampleFrames(int frameCount, int maxFrameCount, const std::function<Result<studio::StudioPose>(double)>& computePose) {
    const int count = std::min(frameCount, maxFrameCount);
    std::vector<studio::StudioPose> poses;
    for (int index = 0; index < count; ++index) {
        RT_TRY(poses.emplace_back(), computePose(index * (frameCount - 1.0) / std::max(count - 1, 1)));
    }
    return poses;
}

/// Replaces the assumed locks of the stock animations by those of the included `libraries`. They merge by chain index.
void adoptIncludedLocks(GameModel& model, std::span<const mdl::MdlLibrary> libraries) {
    std::erase_if(model.rig.locks, [](const IkLock& lock) { return lock.isInherited; });
    for (const mdl::MdlLibrary& library : libraries) {
        for (auto&& [chain, knee] : std::views::zip(model.indexedChains, library.tables.kneeDirections)) {
            if (chain && chain->knee.isZero()) {
                chain->knee = knee;
            }
        }
        for (const mdl::MdlLock& lock : library.tables.autoplayLocks) {
            const auto chain =
                lock.chain < std::ssize(model.indexedChains) ? model.indexedChains[lock.chain] : std::nullopt;
            const auto getJoints = [](const IkLock& existing) { return existing.chain.joints; };
            if (chain && !std::ranges::contains(model.rig.locks, chain->joints, getJoints)) {
                model.rig.locks.push_back({*chain, {lock.positionWeight, lock.rotationWeight}, true});
            }
        }
    }
}

/// The trick is computed for the reference skeleton, so it is wrong for animations with other limb lengths.
void checkLimbLengths(GameScene& scene, Diagnostics& diagnostics) {
    const Reference& reference = scene.model.reference;
    BoneMaximum maximum;
    for (const auto& [bone, played] : std::views::zip(reference.skeleton, scene.stockClips.idle.frames.front())) {
        const auto isSuffix = [&](const char* suffix) { return bone.name.ends_with(suffix); };
        if (std::ranges::any_of(std::array{"_Calf", "_Foot", "_Forearm", "_Hand"}, isSuffix)) {
            maximum.updateMaximum(std::abs(played.translation().norm() - bone.parentFromBone.translation().norm()),
                                  bone.name);
        }
    }
    if (maximum.magnitude > 0.5) {
        scene.model.hasCorrectTrick = false;
        const SequenceSet& set = scene.player->set();
        const fs::path& file = set.libraries[set.entries[*scene.stockSequences[0]].library].path;
        diagnostics.push_back(makeWarning("game.other-skeleton", {file},
                                          "The game's sequences have other bone lengths than the reference {}: {} by "
                                          "{:.2f} units. A trick made for that "
                                          "reference will be wrong. Select this file as the reference.",
                                          reference.id, getShortBoneName(maximum.name), maximum.magnitude));
    }
}

void bakeEvaluationClips(GameScene& scene, Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 4> activities{
        standingActivities, "ACT_HL2MP_WALK ACT_WALK_RIFLE ACT_WALK",
        "ACT_HL2MP_IDLE_CROUCH ACT_CROUCHIDLE_RIFLE ACT_COVER_LOW",
        "ACT_HL2MP_IDLE_AR2 ACT_IDLE_RIFLE ACT_IDLE_ANGRY_SMG1 ACT_IDLE_ANGRY"};
    StockClips& clips = scene.stockClips;
    const std::array targets{&clips.idle, &clips.walk, &clips.crouch, &clips.aim};
    for (size_t index = 0; index < targets.size(); ++index) {
        const std::optional<size_t> sequence = scene.player->set().findActivity(activities[index]);
        if (!sequence) {
            continue;
        }
        const Motion motion{.sequence = *sequence};
        auto frames = sampleFrames(scene.getTiming(motion).frameCount, maxEvaluationFrameCount,
                                   [&](double frame) { return scene.computeReferencePose(motion, frame); });
        if (!frames) {
            diagnostics.push_back(makeWarning(frames.error().code, frames.error().location,
                                              "{} The ground offsets use the built-in clips instead.",
                                              frames.error().message));
            return;
        }
        targets[index]->frames = *std::move(frames);
        scene.stockSequences[index] = sequence;
    }
}

Status addModelSequences(GameScene& scene, const fs::path& path, ReadContext& context) {
    GameModel& model = scene.model;
    SequenceSources sources{model.planned ? fs::path() : path, {}, model.sequenceNames};
    for (const QcIncludedModel& include : model.qcIncludes) {
        sources.includes.push_back({"models/" + include.path, include.location});
    }
    RT_TRY(SequenceSet loaded, loadSequenceSet(sources, *scene.game, context));
    const auto set = std::make_shared<const SequenceSet>(std::move(loaded));
    const auto included = std::span(set->libraries).subspan(set->hasOwnLibrary ? 1 : 0);
    // The built-in clips are a better preview than a model's ragdoll pose alone.
    if (set->listSequences().empty() || (included.empty() && !set->findActivity(standingActivities))) {
        return {};
    }
    if (!included.empty()) {
        adoptIncludedLocks(model, included);
    }
    scene.player.emplace(set, model.rig.bones, model.indexedChains);
    const auto& bones = scene.referenceRig.bones;
    scene.referencePlayer.emplace(
        set, bones, mapLibraryChains(included.empty() ? set->libraries.front() : included.front(), bones));
    if (!model.isFirstPersonArms) {
        bakeEvaluationClips(scene, context.diagnostics);
    }
    if (scene.stockSequences[0] && !included.empty()) {
        checkLimbLengths(scene, context.diagnostics);
    }
    return {};
}

Status addViewModel(GameScene& scene, const HoldType* requested, ReadContext& context) {
    for (const HoldType& holdType : requested == nullptr ? getHoldTypes() : std::span(requested, 1)) {
        if (const std::optional<fs::path> path = findWeaponFile(*scene.game, holdType.viewModels, context.files)) {
            RT_TRY(WeaponModel weapon, loadWeaponModel(*scene.game, *path, context.job));
            RT_TRY(SequenceSet set, loadSequenceSet({*path}, *scene.game, context));
            if (!set.listSequences().empty()) {
                auto chains = mapLibraryChains(set.libraries.front(), weapon.rig.bones);
                scene.player.emplace(std::make_shared<const SequenceSet>(std::move(set)), weapon.rig.bones,
                                     std::move(chains));
                scene.viewModel = std::move(weapon);
                scene.viewHoldType = &holdType;
                return {};
            }
        }
    }
    return makeError("game.missing-weapon", {}, "The game has no view model{}. Select another hold type or game.",
                     requested == nullptr ? "" : std::format(" for the hold type '{}'", requested->name));
}

}  // namespace

mdl::MdlAnimationHeader GameScene::getTiming(const Motion& motion) const {
    if (motion.clip != nullptr) {
        return {motion.clip->name, motion.clip->framesPerSecond, static_cast<int>(motion.clip->frames.size())};
    }
    mdl::MdlAnimationHeader timing = player->set().getTiming(motion.sequence, motion.parameters);
    timing.name = player->set().getSequence(motion.sequence).name;
    return timing;
}

const HoldType* GameScene::getHoldType(const Motion& motion) const {
    if (motion.clip != nullptr) {
        return nullptr;
    }
    return viewModel ? viewHoldType : &getActivityHoldType(player->set().getSequence(motion.sequence).activity);
}

Result<SequencePose> GameScene::computePose(const GameRig& rig, const Motion& motion, double frame) const {
    if (motion.clip != nullptr) {
        return SequencePose{computeGamePose(rig, samplePose(motion.clip->frames, frame))};
    }
    RT_TRY(SequencePose result, player->computePose(viewModel ? viewModel->rig : rig, motion.sequence, frame,
                                                    motion.parameters, motion.startSeconds));
    if (viewModel) {
        result.pose = computeMergedPose(rig.bones, rig.helpers, viewModel->rig.bones, result.pose);
    }
    return result;
}

Result<studio::StudioPose> GameScene::computeReferencePose(const Motion& motion, double frame) const {
    if (motion.clip != nullptr) {
        return samplePose(motion.clip->frames, frame);
    }
    const auto result = viewModel ? computePose(referenceRig, motion, frame)
                                  : referencePlayer->computePose(referenceRig, motion.sequence, frame,
                                                                 motion.parameters, motion.startSeconds);
    return result.transform([](const SequencePose& posed) { return posed.pose; });
}

Result<std::vector<studio::StudioPose>> GameScene::computePoses(const GameRig& rig, const Motion& motion,
                                                                int maxFrameCount) const {
    return sampleFrames(getTiming(motion).frameCount, maxFrameCount, [&](double frame) {
        return computePose(rig, motion, frame).transform([](const SequencePose& posed) { return posed.pose; });
    });
}

GameMetrics GameScene::measure(const GameRig& rig) const {
    if (model.isFirstPersonArms) {
        return {};
    }
    GameMetrics metrics = measureRig(rig, model.reference.skeleton, stockClips);
    if (const std::optional<size_t> aim = stockSequences[3]) {
        if (const Result<SequencePose> posed = computePose(rig, {.sequence = *aim}, 0)) {
            measureHandOffsets(metrics, rig, posed->pose, model.reference.skeleton, stockClips.aim.frames.front());
            metrics.gripError = posed->gripError;
        }
    }
    return metrics;
}

std::vector<std::string> GameScene::listUnsimulated(bool simulatesJiggle) const {
    std::vector<std::string> phrases{"feet on uneven ground"};
    if (!player) {
        phrases = {"the animations' own IK rules (feet on uneven ground, the left hand on a weapon)",
                   "blends and gestures"};
    }
    phrases.emplace_back("ragdoll physics");
    if (model.isFirstPersonArms) {
        phrases = {"the view model's bob and sway"};
    }
    if (!player || !player->set().hasOwnLibrary) {
        addUnsimulatedFeature(phrases, "autoplay sequence", model.otherAutoplaySequences);
    }
    phrases.append_range(model.unsimulated);
    std::vector<std::string> jiggleBones;
    for (const mdl::JiggleRule& rule : model.jiggleRules) {
        if (!simulatesJiggle || rule.isBoing()) {
            jiggleBones.push_back(model.rig.bones[rule.bone].name);
        }
    }
    addUnsimulatedFeature(phrases, "jiggle bone", std::move(jiggleBones));
    return phrases;
}

Result<GameScene> createGameScene(GameModel model, const fs::path& path, StockClips builtInClips,
                                  std::optional<GameAssets> game, const HoldType* viewHoldType, ReadContext& context) {
    GameScene scene{.model = std::move(model), .game = std::move(game), .stockClips = std::move(builtInClips)};
    const studio::StudioSkeleton& reference = scene.model.reference.skeleton;
    scene.referenceRig = createBaseRig(reference, reference, QcState().getRootRotation());
    if (!scene.game) {
        return scene;
    }
    scene.game->mountInto(context.files);
    if (scene.model.isFirstPersonArms) {
        const Status status = addViewModel(scene, viewHoldType, context);
        if (status) {
            return scene;
        }
        if (viewHoldType != nullptr) {
            return status.error();
        }
        context.diagnostics.push_back(
            makeWarning(status.error().code, status.error().location, status.error().message));
    }
    RT_CHECK(addModelSequences(scene, path, context));
    return scene;
}

std::optional<fs::path> findWeaponFile(const GameAssets& game, std::string_view modelList, FileSource& files) {
    for (const std::string_view name : split(modelList, ' ')) {
        if (auto path = name.empty() ? std::nullopt : game.stock.findFile(std::format("models/{}.mdl", name), files)) {
            return path;
        }
    }
    return std::nullopt;
}

Result<WeaponModel> loadWeaponModel(const GameAssets& game, const fs::path& path, const JobControl& job) {
    FileSource files;
    files.setTextureDirectories(game.stock.roots);
    Diagnostics ignored;
    ReadContext context{files, ignored, job};
    RT_TRY(DisplayModel display, loadDisplayModel(path, true, {}, context));
    return WeaponModel{path, {std::move(display.appearance.model.bones)}, std::move(display.model)};
}

}  // namespace rigtailor::source
